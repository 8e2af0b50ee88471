"""Sentence vectors, and the paper's embedding method: the three sentences nearest by cosine."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from wherefrom.evidence.base import RANKS, Citable, Link
from wherefrom.models.arrays import Floats, unit
from wherefrom.models.neural import Embedder
from wherefrom.models.vectors import Store
from wherefrom.progress import Progress, unobserved

# Vectors are stored this many at a time, so that an interrupted run keeps what it has paid for.
PIECE = 512


@dataclass(frozen=True)
class Vectors:
    """An embedding model that computes only what its store lacks."""

    embedder: Embedder
    store: Store

    def of(self, texts: Sequence[str], progress: Progress = unobserved) -> Floats:
        """Unit vectors of sources. An over-long text counts as the mean of its windows."""
        return self._means(texts, self.embedder.prompts.document, progress)

    def of_statements(self, texts: Sequence[str]) -> Floats:
        return self._means(texts, self.embedder.prompts.query, unobserved)

    def cosines(
        self, statements: Sequence[str], sources: Sequence[str], progress: Progress = unobserved
    ) -> Floats:
        """A row for each statement. An over-long source counts as its best window."""
        queries = self.of_statements(statements)
        pieces = self._pieces(sources, self.embedder.prompts.document, progress)
        return np.hstack([np.maximum.reduceat(queries @ found.T, starts, axis=1) for found, starts in pieces])

    def _means(self, texts: Sequence[str], prompt: str, progress: Progress) -> Floats:
        pieces = self._pieces(texts, prompt, progress)
        return np.vstack([unit(np.add.reduceat(vectors, starts)) for vectors, starts in pieces])

    def _pieces(
        self, texts: Sequence[str], prompt: str, progress: Progress
    ) -> Iterator[tuple[Floats, list[int]]]:
        size = self.embedder.limit - self.embedder.count_tokens([prompt])[0]
        for first in range(0, len(texts), PIECE):
            progress(first / len(texts))
            windows, starts = self.embedder.windows(texts[first : first + PIECE], size)
            yield self._embed(windows, prompt), starts

    def _embed(self, texts: Sequence[str], prompt: str) -> Floats:
        keys = [prompt + text for text in texts]
        vectors = dict(self.store.get(keys))
        if missing := {key: text for key, text in zip(keys, texts, strict=True) if key not in vectors}:
            fresh = dict(zip(missing, self.embedder.embed(list(missing.values()), prompt), strict=True))
            self.store.put(fresh)
            vectors |= fresh
        return np.stack([vectors[key] for key in keys])


def attribute(
    statements: Sequence[str], pool: Citable, vectors: Vectors, progress: Progress = unobserved
) -> list[list[Link]]:
    return [
        [Link(int(i), float(row[i])) for i in np.argsort(-row, kind="stable")[:RANKS]]
        for row in vectors.cosines(statements, pool.texts, progress)
    ]
