"""Word matching over a pool of sentences."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from wherefrom.models.arrays import Floats
from wherefrom.text.terms import term, terms
from wherefrom.text.words import tokens

# How fast repeats stop counting, and how much length counts against a sentence. The usual 0.75 is meant
# for documents; among sentences it favours headings and fragments.
SATURATION = 1.2
LENGTH_PENALTY = 0.2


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
        holders = np.diff(self.counts.indptr)
        self.idf = np.log1p((len(texts) - holders + 0.5) / (holders + 0.5)).astype(np.float32)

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
