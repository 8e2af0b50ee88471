"""Word matching over a pool of sentences."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
from scipy import sparse

from wherefrom.chunks import chunks
from wherefrom.models.arrays import Floats, unit
from wherefrom.models.neural import Reranker
from wherefrom.text.terms import term, terms
from wherefrom.text.words import tokens

# How fast repeats stop counting, and how much length counts against a sentence. The usual 0.75 is meant
# for documents; among sentences it favours headings and fragments.
SATURATION = 1.2
LENGTH_PENALTY = 0.2
# Sentences that are turned into tokens at a time, which bounds the memory.
BLOCK = 4096


class WordIndex:
    """Counts of terms, with a row for each sentence and a column for each term."""

    def __init__(self, texts: Sequence[str]) -> None:
        self.columns: dict[str, int] = {}
        # Each term as it was first written. A stem would mean little to a model.
        self.spellings: list[str] = []
        rows, columns = [], []
        for row, text in enumerate(texts):
            for token in tokens(text):
                if not (found := term(token)):
                    continue
                if found not in self.columns:
                    self.columns[found] = len(self.columns)
                    self.spellings.append(token.lower())
                rows.append(row)
                columns.append(self.columns[found])
        # The last column stays empty, and stands for every term that no sentence has.
        shape = len(texts), len(self.columns) + 1
        self.counts = sparse.csc_array((np.ones(len(rows), np.float32), (rows, columns)), shape=shape)
        self.lengths = self.counts.sum(axis=1)
        self.idf = _idf(self.counts)

    def find(self, statement: str) -> list[int]:
        """The column of each distinct term of the statement."""
        return [self.columns.get(found, len(self.columns)) for found in dict.fromkeys(terms(statement))]

    def bm25(self, columns: Sequence[int]) -> Floats:
        """Each sentence's score, as a share of the best."""
        hits = self.counts[:, columns].tocoo()
        relative = self.lengths[hits.row] / max(self.lengths.mean(), 1e-9)
        damping = SATURATION * (1 - LENGTH_PENALTY + LENGTH_PENALTY * relative)
        gains = self.idf[columns][hits.col] * hits.data / (hits.data + damping)
        scores = np.bincount(hits.row, gains, len(self.lengths)).astype(np.float32)
        return scores / max(scores.max(), 1e-9)


class TokenIndex:
    """Each sentence as the sum of its tokens' vectors: a rough meaning, for which no network runs."""

    def __init__(self, texts: Sequence[str], model: Reranker) -> None:
        self.model = model
        blocks = [self._count(piece) for piece in chunks(texts, BLOCK)]
        counts = sparse.vstack(blocks, format="csc")
        self.idf = _idf(counts)
        sums = (block.multiply(self.idf) @ model.token_vectors for block in blocks)
        self.lengths = np.maximum(np.concatenate([np.linalg.norm(each, axis=1) for each in sums]), 1e-9)
        used = np.flatnonzero(np.diff(counts.indptr))
        self.counts, self.vectors = counts[:, used], model.token_vectors[used] * self.idf[used, None]

    def cosines(self, statement: str) -> Floats:
        (ids,) = self.model.token_ids([statement])
        own = unit(self.idf[ids] @ self.model.token_vectors[ids])
        return self.counts @ (self.vectors @ own) / self.lengths

    def _count(self, texts: Sequence[str]) -> sparse.csr_array:
        ids = self.model.token_ids(texts)
        rows = np.repeat(np.arange(len(ids)), [len(own) for own in ids])
        columns = np.fromiter(chain.from_iterable(ids), int)
        shape = len(ids), len(self.model.token_vectors)
        return sparse.csr_array((np.ones(len(rows), np.float32), (rows, columns)), shape=shape)


def _idf(counts: sparse.csc_array) -> Floats:
    holders = np.diff(counts.indptr)
    return np.log1p((counts.shape[0] - holders + 0.5) / (holders + 0.5)).astype(np.float32)
