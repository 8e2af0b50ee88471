"""Sentence vectors, and the paper's embedding method: the three sentences nearest by cosine."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from attribution.methods.base import RANKS, Floats, Link, Pool, Progress, unobserved
from attribution.methods.neural import Embedder, unit

# Vectors are stored this many at a time, so that an interrupted run keeps what it has paid for.
PIECE = 512


class Store(Protocol):
    """Keeps one model's vectors by text."""

    def get(self, texts: Sequence[str]) -> Mapping[str, Floats]: ...

    def put(self, vectors: Mapping[str, Floats]) -> None: ...


@dataclass(frozen=True)
class Vectors:
    """An embedding model that computes only what its store lacks."""

    embedder: Embedder
    store: Store

    def cosines(
        self, statements: Sequence[str], sources: Sequence[str], progress: Progress = unobserved
    ) -> Floats:
        """A row per statement. An over-long source counts as its best window, a statement as their mean."""
        windows, starts = self.embedder.windows(statements, self.embedder.limit)
        queries = unit(np.add.reduceat(self._embed(windows), starts))
        cosines = np.empty((len(statements), len(sources)), np.float32)
        by_length = np.argsort([len(source) for source in sources], kind="stable")
        for first in range(0, len(sources), PIECE):
            progress(first / len(sources))
            piece = by_length[first : first + PIECE]
            windows, starts = self.embedder.windows([sources[i] for i in piece], self.embedder.limit)
            cosines[:, piece] = np.maximum.reduceat(queries @ self._embed(windows).T, starts, axis=1)
        return cosines

    def _embed(self, texts: Sequence[str]) -> Floats:
        vectors = dict(self.store.get(texts))
        if missing := [text for text in dict.fromkeys(texts) if text not in vectors]:
            fresh = dict(zip(missing, self.embedder.embed(missing), strict=True))
            self.store.put(fresh)
            vectors |= fresh
        return np.stack([vectors[text] for text in texts])


def attribute(
    statements: Sequence[str], pool: Pool, vectors: Vectors, progress: Progress = unobserved
) -> list[list[Link]]:
    return [
        [Link(int(i), float(row[i])) for i in np.argsort(-row, kind="stable")[:RANKS]]
        for row in vectors.cosines(statements, pool.texts, progress)
    ]
