"""Rank by words, meaning and a reranker together, and cite only what adds to the statement's cover."""

from collections.abc import Sequence

import numpy as np

from attribution.methods.base import RANKS, Link, Pool, Progress, unobserved
from attribution.methods.embedding import Vectors
from attribution.methods.neural import PairScorer
from attribution.methods.shortlist import shortlists
from attribution.methods.words import terms


def attribute(
    statements: Sequence[str],
    pool: Pool,
    vectors: Vectors,
    reranker: PairScorer,
    progress: Progress = unobserved,
) -> list[list[Link]]:
    results = []
    for statement, listed in zip(
        statements, shortlists(statements, pool, vectors, 12, progress), strict=True
    ):
        texts = [pool.texts[i] for i in listed]
        logits = reranker.logits(statement, texts, 0, source_first=False)[:, 0]
        wanted = set(terms(statement))
        missing, links = set(wanted), []
        for _ in range(min(RANKS, len(texts))):
            gains = np.array([len(missing.intersection(terms(t))) / max(len(wanted), 1) for t in texts])
            best = int(np.argmax(gains + logits / 20))
            cited = not links or (links[-1].cited and gains[best] > 0.12)
            links.append(Link(listed[best], float(1 / (1 + np.exp(-logits[best]))), bool(cited)))
            missing -= set(terms(texts[best]))
            logits[best] = -np.inf
        results.append(links)
    return results
