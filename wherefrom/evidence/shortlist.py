"""The few sentences worth a slow model's time, found by their words and by their meaning."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from wherefrom.evidence.base import Citable
from wherefrom.evidence.embedding import Vectors
from wherefrom.evidence.lexical import WordIndex
from wherefrom.models.arrays import Floats, unit
from wherefrom.progress import Progress, unobserved
from wherefrom.text.terms import is_number

# Up to this many sentences are all embedded. In a larger pool, each statement has only the
# sentences embedded that come first by BM25 or by the mean of their words' vectors.
EMBED_ALL = 5000
BY_WORDS = 50
BY_WORD_VECTORS = 150
MAX_VOCABULARY = 30_000


@dataclass(frozen=True)
class Search:
    """How every sentence of a pool compares with one statement."""

    index: WordIndex
    columns: list[int]
    bm25: Floats
    # -1 for a sentence that was not embedded.
    cosine: Floats

    @property
    def blend(self) -> Floats:
        return self.bm25 + 1.5 * self.cosine


def best(scores: Floats, count: int) -> list[int]:
    """The places of the highest scores. Of equal ones, the earliest comes first."""
    contenders = np.flatnonzero(scores >= np.sort(scores)[-min(count, len(scores))])
    return contenders[np.argsort(-scores[contenders], kind="stable")[:count]].tolist()


def search(
    statements: Sequence[str], pool: Citable, vectors: Vectors, progress: Progress = unobserved
) -> Iterator[Search]:
    index = WordIndex(pool.texts)
    whole = len(pool.texts) <= EMBED_ALL
    if whole:
        cosines = vectors.cosines(statements, pool.texts, progress)
    else:
        cosines = _rough_cosines(statements, index, vectors, progress)
    for statement, cosine in zip(statements, cosines, strict=True):
        columns = index.find(statement)
        bm25 = index.bm25(columns)
        if not whole:
            near = sorted({*best(bm25, BY_WORDS), *best(cosine, BY_WORD_VECTORS)})
            cosine.fill(-1)
            cosine[near] = vectors.cosines([statement], [pool.texts[i] for i in near])[0]
        yield Search(index, columns, bm25, cosine)


def shortlists(
    statements: Sequence[str], pool: Citable, vectors: Vectors, size: int, progress: Progress = unobserved
) -> list[list[int]]:
    """The best by both measures, with a third of the places kept for the nearest in meaning."""
    return [
        list(dict.fromkeys(best(found.cosine, size // 3) + best(found.blend, size)))[:size]
        for found in search(statements, pool, vectors, progress)
    ]


def _rough_cosines(
    statements: Sequence[str], index: WordIndex, vectors: Vectors, progress: Progress
) -> Floats:
    """Compare with the mean of each sentence's word vectors, which cost far less than its own."""
    commonest = np.argsort(index.idf[:-1], kind="stable")
    columns = [column for column in commonest if not is_number(index.spellings[column])][:MAX_VOCABULARY]
    if not columns:
        return np.zeros((len(statements), len(index.lengths)), np.float32)
    words = vectors.of([index.spellings[column] for column in columns], progress)
    # Single words all lean one way, which says nothing about them.
    centre = words.mean(axis=0)
    words = unit(words - centre) * index.idf[columns, None]
    queries = vectors.of_statements(statements)
    counts = index.counts[:, columns].tocsr().sign()
    blocks = (unit(counts[first : first + 8192] @ words) for first in range(0, counts.shape[0], 8192))
    return np.hstack([queries @ block.T for block in blocks])
