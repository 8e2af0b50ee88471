"""What `fused` knows about a statement and each of its candidate sources."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import expit

from wherefrom.evidence.base import RANKS, Pool
from wherefrom.evidence.embedding import Vectors
from wherefrom.evidence.shortlist import Search, best, search
from wherefrom.models.arrays import Floats
from wherefrom.models.neural import Reranker
from wherefrom.progress import Progress, share, unobserved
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


@dataclass(frozen=True)
class Evidence:
    """Arrays have a row for each candidate. Those of matches have a column for each term of the statement."""

    places: list[int]
    passages: Floats
    # Each term's share of the statement. Rare terms weigh more.
    weights: Floats
    exact: Floats
    # How closely the reranker finds each term echoed, in the same word or another.
    soft: Floats
    # How much closer in meaning a candidate is than its few shared words would suggest.
    reworded: Floats
    # How nearly a candidate makes the same claim with another number or name.
    conflict: Floats
    # The features that do not depend on what has been chosen.
    features: dict[str, Floats]


def gather(
    statements: Sequence[str],
    pool: Pool,
    vectors: Vectors,
    reranker: Reranker,
    progress: Progress = unobserved,
) -> Iterator[Evidence]:
    found = search(statements, pool, vectors, share(progress, 0, 0.5))
    for done, (statement, results) in enumerate(zip(statements, found, strict=True)):
        progress(0.5 + 0.5 * done / len(statements))
        yield _weigh(statement, pool, results, reranker)


def _weigh(statement: str, pool: Pool, found: Search, reranker: Reranker) -> Evidence:
    wanted = list(dict.fromkeys(words.terms(statement)))
    holds = found.index.counts[:, found.columns].astype(bool).tocsr()
    weights = np.maximum(found.index.idf[found.columns], LEAST_IDF)
    weights /= weights.sum()
    places = _candidates(pool, found, holds, weights, set(wanted))
    texts = [pool.texts[place] for place in places]
    relevance, spans, echoes = reranker.read(statement, texts)
    exact = holds[places].toarray().astype(np.float32)
    soft = _soft_matches(statement, wanted, spans, echoes)
    overlap = exact.sum(axis=1) / max(len(wanted), 1)
    reworded = _reworded(statement, len(spans), overlap, found.cosine[places], relevance)
    conflict = _conflicts(statement, texts, wanted, exact, relevance > 0) * overlap**2
    around = np.array([holds[[place, *pool.neighbours(place)]].toarray().any(axis=0) for place in places])
    numbers = exact[:, [words.is_number(term) for term in wanted]]
    features = {
        "relevance": relevance / 5,
        "verbatim": np.array([text == statement for text in texts]),
        "bm25": found.bm25[places],
        "soft_cover": 3 * soft @ weights,
        "overlap": 3 * overlap,
        "context_cover": 3 * (around - exact) @ weights,
        "numbers": numbers.sum(axis=1) / max(numbers.shape[1], 1),
        "depth": np.log1p([pool.depth(place) for place in places]) / 3,
        # Chance overlap misleads most in a short statement.
        "reworded": 10 * reworded * 5 / max(len(wanted), 5),
    }
    passages = np.array([pool.passages[place] for place in places])
    return Evidence(places, passages, weights, exact, soft, reworded, conflict, features)


def _candidates(
    pool: Pool, found: Search, holds: sparse.csr_array, weights: Floats, wanted: set[str]
) -> list[int]:
    """The places to read closely. A sentence that was copied many times does not crowd out the rest."""
    listed: dict[int, set[str]] = {}

    def take(places: Sequence[int], count: int) -> None:
        for place in places:
            own = set(words.terms(pool.texts[place]))
            copies = sum(_alike(own, other, wanted) for at, other in listed.items() if at != place)
            if copies < RANKS and len(listed) < MAX_CANDIDATES:
                listed[place] = own
            if not copies and not (count := count - 1):
                return

    leaders = best(found.blend, 20 * BY_BLEND)
    take(leaders, BY_BLEND)
    take([near for place in list(listed)[:2] for near in pool.neighbours(place)], 4)
    take(best(found.cosine, 20 * BY_MEANING), BY_MEANING)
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


def _reworded(statement: str, tokens: int, overlap: Floats, cosine: Floats, relevance: Floats) -> Floats:
    # Text that the models can only spell out is not English, and all of it looks alike to them.
    if tokens > 1.7 * len(statement.split()) + 2:
        return np.zeros_like(cosine)
    # Where the reranker is sure of some sentence, there is no need to look for a rewording.
    doubt = expit((5 - relevance.max()) / 1.5)
    surplus = np.clip(overlap.max() - overlap - (cosine.max() - cosine) - 0.2, 0, 0.5)
    return doubt * surplus * np.clip((cosine - 0.25) / 0.15, 0, 1)
