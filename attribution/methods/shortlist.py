"""The few sentences worth a slow model's time, found by their words and by their meaning."""

from collections.abc import Sequence

import numpy as np

from attribution.methods.base import Pool, Progress
from attribution.methods.embedding import Vectors
from attribution.methods.lexical import WordIndex


def shortlists(
    statements: Sequence[str], pool: Pool, vectors: Vectors, size: int, progress: Progress
) -> list[list[int]]:
    index = WordIndex(pool.texts)
    lists = []
    for statement, cosines in zip(statements, vectors.cosines(statements, pool.texts, progress), strict=True):
        rankings = [np.argsort(-s, kind="stable")[:size] for s in (index.bm25(statement), cosines)]
        lists.append(list(dict.fromkeys(np.column_stack(rankings).ravel().tolist()))[:size])
    return lists
