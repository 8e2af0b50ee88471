"""Sentence vectors, and the paper's embedding method: the three sentences nearest by cosine."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from wherefrom.evidence.base import RANKS, Link, Pool
from wherefrom.models.arrays import Floats, unit
from wherefrom.models.neural import Embedder
from wherefrom.progress import Progress, unobserved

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

    def of(self, texts: Sequence[str], progress: Progress = unobserved) -> Floats:
        """Unit vectors. An over-long text counts as the mean of its windows."""
        pieces = [unit(np.add.reduceat(vectors, starts)) for vectors, starts in self._pieces(texts, progress)]
        return np.vstack(pieces)

    def cosines(
        self, statements: Sequence[str], sources: Sequence[str], progress: Progress = unobserved
    ) -> Floats:
        """A row for each statement. An over-long source counts as its best window."""
        queries = self.of(statements)
        pieces = self._pieces(sources, progress)
        return np.hstack([np.maximum.reduceat(queries @ found.T, starts, axis=1) for found, starts in pieces])

    def _pieces(self, texts: Sequence[str], progress: Progress) -> Iterator[tuple[Floats, list[int]]]:
        for first in range(0, len(texts), PIECE):
            progress(first / len(texts))
            windows, starts = self.embedder.windows(texts[first : first + PIECE], self.embedder.limit)
            yield self._embed(windows), starts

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
