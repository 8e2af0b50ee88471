"""What `fused` knows about a statement and each of its candidate sources."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import expit

from wherefrom.evidence.base import RANKS, Citable
from wherefrom.evidence.embedding import Vectors
from wherefrom.evidence.lexical import TokenIndex, WordIndex
from wherefrom.evidence.shortlist import best, search
from wherefrom.models.arrays import Floats
from wherefrom.models.neural import Reranker
from wherefrom.models.vectors import MemoryStore
from wherefrom.progress import Progress
from wherefrom.text import terms as words

# How many candidates come from words and meaning together, from meaning alone, and from the
# words that the best sentence lacks. The neighbours of the best two join them.
BY_BLEND, BY_MEANING, BY_REMAINDER = 8, 4, 3
MAX_CANDIDATES = 40
# Sentences that share this much of their terms, and the same terms of the statement, are near-duplicates.
ALIKE = 0.8
# A fact still needs a source when half of the pool repeats it.
LEAST_IDF = 1.5
# Token cosines between these two count as partly matching.
UNRELATED, SAME = 0.3, 0.9
# The search for a rewording embeds this many sentences, and more in a large pool, up to the second number.
FEWEST_EMBEDDED, MOST_EMBEDDED = 50, 300
# Below this much doubt, a rewording would not outrank what has been found, so none is looked for.
LEAST_DOUBT = 0.1
# One is looked for all the same if the reranker scores every candidate below this.
IRRELEVANT = 0
# Some embedding models call all texts similar. The cosine of these two shows by how much.
UNRELATED_TEXTS = "The kettle boiled over twice.", "Parliament will debate the budget in spring."


@dataclass(frozen=True)
class Evidence:
    """Arrays have a row for each candidate. Those of matches have a column for each term of the statement."""

    places: list[int]
    passages: Floats
    # Each term's share of the statement. Rare terms weigh more.
    weights: Floats
    exact: Floats
    # How closely each term is echoed, in the same word or another.
    soft: Floats
    # How much closer in meaning a candidate is than its few shared words would suggest.
    reworded: Floats
    # How nearly a candidate makes the same claim with another number or name.
    conflict: Floats
    # The features that do not depend on what has been chosen.
    features: dict[str, Floats]


class Finder:
    """A pool, ready to be searched."""

    def __init__(self, pool: Citable, vectors: Vectors, reranker: Reranker) -> None:
        self.pool, self.reranker = pool, reranker
        # Statements share many of their candidates, and the caller's store may keep nothing.
        self.vectors = Vectors(vectors.embedder, MemoryStore(vectors.store))
        self.words, self.tokens = WordIndex(pool.texts), TokenIndex(pool.texts, reranker)

    def cosines(self, statement: str, places: Sequence[int]) -> Floats:
        return self.vectors.cosines([statement], [self.pool.texts[place] for place in places])[0]

    def all_cosines(self, statements: Sequence[str], progress: Progress) -> Iterator[Floats]:
        """Each statement against the whole pool, on the scale of the default embedding model."""
        one, other = UNRELATED_TEXTS
        floor = np.clip(self.vectors.cosines([one], [other]).item(), 0, 0.95)
        for found in search(statements, self.pool, self.vectors, progress):
            yield (found.cosine - floor) / (1 - floor)


class Candidates:
    """One statement's possible sources, first at a glance and then, for a few, read by the models."""

    def __init__(self, statement: str, finder: Finder) -> None:
        self.statement, self.finder, self.pool = statement, finder, finder.pool
        self.wanted = list(dict.fromkeys(words.terms(statement)))
        columns = finder.words.find(statement)
        self.holds = finder.words.counts[:, columns].astype(bool).tocsr()
        self.weights = np.maximum(finder.words.idf[columns], LEAST_IDF)
        self.weights /= self.weights.sum()
        self.bm25, self.rough = finder.words.bm25(columns), finder.tokens.cosines(statement)
        self.places = _listed(self.pool, self.bm25, self.rough, self.holds, self.weights, set(self.wanted))

    def glance(self) -> Evidence:
        """What can be known of every candidate without running a network."""
        spans, echoes = self.finder.reranker.glance(self.statement, self._texts(self.places))
        nothing = np.zeros(len(self.places), np.float32)
        return self._evidence(self.places, spans, echoes, nothing, nothing)

    def read(self, places: list[int], cosine: Floats | None = None) -> Evidence:
        """These candidates and the nearest in meaning, which are sought if none convinces the reranker."""
        statement, reranker = self.statement, self.finder.reranker
        relevance, spans, echoes = reranker.read(statement, self._texts(places))
        reworded = np.zeros_like(relevance)
        # Text that the models can only spell out is not English, and all of it looks alike to them.
        english = len(spans) <= 1.7 * len(statement.split()) + 2
        doubt = _doubt(relevance) * min(1, 5 / max(len(self.wanted), 1)) ** 2
        if cosine is None and english and (doubt > LEAST_DOUBT or relevance.max() < IRRELEVANT):
            cosine = self._cosines(places)
        if cosine is not None:
            if more := self._promising(cosine, places, relevance):
                also, _, their_echoes = reranker.read(statement, self._texts(more))
                places, relevance, echoes = places + more, np.r_[relevance, also], np.r_[echoes, their_echoes]
            reworded = english * _reworded(self._overlap(places), cosine[places], relevance)
        return self._evidence(places, spans, echoes, relevance, reworded)

    def _cosines(self, places: list[int]) -> Floats:
        """Only sentences roughly like the statement are embedded. The others come last."""
        size = len(self.rough)
        count = int(np.clip(size // 10, FEWEST_EMBEDDED, MOST_EMBEDDED))
        near = sorted({*places, *best(self.rough, count)})
        cosine = np.full(size, -np.inf, np.float32)
        cosine[near] = self.finder.cosines(self.statement, near)
        return cosine

    def _promising(self, cosine: Floats, read: list[int], relevance: Floats) -> list[int]:
        """Of the nearest in meaning, those nearer than all that were read, or that look like rewordings."""
        more = [place for place in best(cosine, BY_MEANING) if place not in read]
        reworded = _reworded(self._overlap(read + more), cosine[read + more], relevance)[len(read) :]
        return [p for p, looks in zip(more, reworded, strict=True) if looks or cosine[p] > cosine[read].max()]

    def _overlap(self, places: list[int]) -> Floats:
        return self.holds[places].sum(axis=1) / max(len(self.wanted), 1)

    def _texts(self, places: list[int]) -> list[str]:
        return [self.pool.texts[place] for place in places]

    def _evidence(
        self, places: list[int], spans: Floats, echoes: Floats, relevance: Floats, reworded: Floats
    ) -> Evidence:
        statement, pool, wanted, weights = self.statement, self.pool, self.wanted, self.weights
        texts = self._texts(places)
        exact = self.holds[places].toarray().astype(np.float32)
        soft = _soft_matches(statement, wanted, spans, echoes)
        overlap = self._overlap(places)
        conflict = np.zeros_like(overlap)
        if (related := relevance > 0).any():
            conflict = _conflicts(statement, texts, wanted, exact, related) * overlap**2
        sides = [[place, *pool.neighbours(place)] for place in places]
        starts = np.cumsum([0, *map(len, sides[:-1])])
        around = np.maximum.reduceat(self.holds[np.concatenate(sides)].toarray(), starts)
        numbers = exact[:, [words.is_number(term) for term in wanted]]
        features = {
            "relevance": relevance / 5,
            "verbatim": np.array([text == statement for text in texts]),
            "bm25": self.bm25[places],
            "rough": 3 * self.rough[places],
            "soft_cover": 3 * soft @ weights,
            "overlap": 3 * overlap,
            # Terms that few other candidates have.
            "unique": 3 * exact @ (weights / np.maximum(self.holds[self.places].sum(axis=0), 1)),
            "context_cover": 3 * (around - exact) @ weights,
            "numbers": numbers.sum(axis=1) / max(numbers.shape[1], 1),
            "depth": np.log1p([pool.depth(place) for place in places]) / 3,
            # Chance overlap misleads most in a short statement.
            "reworded": 10 * reworded * 5 / max(len(wanted), 5),
        }
        passages = np.array([pool.passages[place] for place in places])
        return Evidence(places, passages, weights, exact, soft, reworded, conflict, features)


def _listed(
    pool: Citable, bm25: Floats, rough: Floats, holds: sparse.csr_array, weights: Floats, wanted: set[str]
) -> list[int]:
    """The candidates' places. A sentence that was copied many times does not crowd out the rest."""
    listed: dict[int, set[str]] = {}

    def take(places: Sequence[int], count: int) -> None:
        for place in places:
            own = set(words.terms(pool.texts[place]))
            copies = sum(_alike(own, other, wanted) for at, other in listed.items() if at != place)
            if copies < RANKS and len(listed) < MAX_CANDIDATES:
                listed[place] = own
            if not copies and not (count := count - 1):
                return

    leaders = best(bm25 + 1.5 * rough, 20 * BY_BLEND)
    take(leaders, BY_BLEND)
    take([near for place in list(listed)[:2] for near in pool.neighbours(place)], 4)
    take(best(rough, 20 * BY_MEANING), BY_MEANING)
    remainder = holds @ (weights * ~holds[leaders[:1]].toarray()[0])
    take([place for place in best(remainder, 20 * BY_REMAINDER) if remainder[place]], BY_REMAINDER)
    return list(listed)


def _alike(one: set[str], other: set[str], wanted: set[str]) -> bool:
    return len(one & other) >= ALIKE * len(one | other) and one & wanted <= other


def _soft_matches(statement: str, wanted: list[str], spans: Floats, echoes: Floats) -> Floats:
    """From the reranker's tokens to the statement's terms."""
    matches = np.zeros((len(echoes), len(wanted)), np.float32)
    columns = {term: column for column, term in enumerate(wanted)}
    for term, start, end in words.placed_terms(statement):
        if (inside := (spans[:, 0] < end) & (spans[:, 1] > start)).any():
            matches[:, columns[term]] = np.maximum(matches[:, columns[term]], echoes[:, inside].mean(axis=1))
    return np.clip((matches - UNRELATED) / (SAME - UNRELATED), 0, 1)


def _conflicts(
    statement: str, texts: Sequence[str], wanted: list[str], exact: Floats, related: NDArray[np.bool_]
) -> Floats:
    """Marks a source that has "120 homes" where the statement and a related source have 300. Names too."""
    confirmed = exact[related].sum(axis=0)
    stated = [(wanted.index(term), slot) for term, slot in words.slots(statement)]
    marks = []
    for text, holds in zip(texts, exact, strict=True):
        taken = {slot for term, slot in words.slots(text) if term not in wanted}
        marks.append(any(slot in taken and confirmed[at] and not holds[at] for at, slot in stated))
    return np.array(marks)


def _doubt(relevance: Floats) -> float:
    """Near 0 where the reranker is sure of some sentence."""
    return float(expit((5 - relevance.max()) / 1.5))


def _reworded(overlap: Floats, cosine: Floats, relevance: Floats) -> Floats:
    surplus = np.clip(overlap.max() - overlap - (cosine.max() - cosine) - 0.2, 0, 0.5)
    return _doubt(relevance) * surplus * np.clip((cosine - 0.25) / 0.15, 0, 1)
