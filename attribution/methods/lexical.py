"""Word matching over a pool of sentences."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from scipy import sparse

from attribution.methods.base import Floats
from attribution.methods.words import terms

# BM25's usual constants: how fast repeats stop counting, and how much length counts against a sentence.
SATURATION = 1.2
LENGTH_PENALTY = 0.75


class WordIndex:
    def __init__(self, texts: Sequence[str]) -> None:
        self.columns: dict[str, int] = {}
        rows, columns, counts = [], [], []
        for row, text in enumerate(texts):
            for term, count in Counter(terms(text)).items():
                rows.append(row)
                columns.append(self.columns.setdefault(term, len(self.columns)))
                counts.append(count)
        # The last column stays empty, and stands for every term that no sentence has.
        shape = len(texts), len(self.columns) + 1
        self.counts = sparse.csc_array((counts, (rows, columns)), shape=shape, dtype=np.float32)
        self.lengths = self.counts.sum(axis=1)
        holders = np.diff(self.counts.indptr)
        self.idf = np.log1p((len(texts) - holders + 0.5) / (holders + 0.5)).astype(np.float32)

    def find(self, wanted: Sequence[str]) -> list[int]:
        return [self.columns.get(term, len(self.columns)) for term in wanted]

    def bm25(self, statement: str) -> Floats:
        columns = self.find(list(dict.fromkeys(terms(statement))))
        hits = self.counts[:, columns].tocoo()
        relative = self.lengths[hits.row] / max(self.lengths.mean(), 1e-9)
        damping = SATURATION * (1 - LENGTH_PENALTY + LENGTH_PENALTY * relative)
        gains = self.idf[columns][hits.col] * hits.data * (SATURATION + 1) / (hits.data + damping)
        return np.bincount(hits.row, gains, len(self.lengths)).astype(np.float32)
