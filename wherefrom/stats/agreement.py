"""Agreement coefficients. `votes` has a row for each item and a column for each label of the scheme."""

from typing import NamedTuple

import numpy as np


class Pair(NamedTuple):
    first: int
    second: int
    items: int
    observed: float
    kappa: float | None


def why_undefined(votes: np.ndarray) -> str | None:
    compared = comparable(votes)
    if not len(compared):
        return "No item has answers from two people."
    if np.count_nonzero(compared.sum(axis=0)) < 2:
        return "Everyone gave the same answer every time, so agreement cannot be told from chance."
    return None


def comparable(votes: np.ndarray) -> np.ndarray:
    return votes[votes.sum(axis=1) >= 2]


def observed_agreement(votes: np.ndarray) -> float | None:
    """The share of an item's pairs of answers that agree, averaged over items."""
    votes = comparable(votes)
    sizes = votes.sum(axis=1)
    return float(np.mean((votes * (votes - 1)).sum(axis=1) / (sizes * (sizes - 1)))) if len(votes) else None


def krippendorff_alpha(votes: np.ndarray, *, ordinal: bool = False) -> float | None:
    if why_undefined(votes):
        return None
    votes = comparable(votes)
    # The diagonal also pairs each answer with itself, which is harmless at a distance of zero.
    coincidences = (votes / (votes.sum(axis=1, keepdims=True) - 1)).T @ votes
    totals = votes.sum(axis=0).astype(float)
    midranks = totals.cumsum() - totals / 2
    distances = np.subtract.outer(midranks, midranks) ** 2 if ordinal else 1 - np.eye(len(totals))
    expected = (np.outer(totals, totals) * distances).sum() / (totals.sum() - 1)
    return float(1 - (coincidences * distances).sum() / expected)


def fleiss_kappa(votes: np.ndarray) -> float | None:
    """In Gwet's form, which allows items to have different numbers of answers."""
    if why_undefined(votes):
        return None
    return _beyond_chance(observed_agreement(votes), float(np.square(_prevalence(votes)).sum()))


def gwet_ac1(votes: np.ndarray) -> float | None:
    if why_undefined(votes):
        return None
    shares = _prevalence(votes)
    return _beyond_chance(observed_agreement(votes), float((shares * (1 - shares)).sum() / (len(shares) - 1)))


def cohen_kappas(labels: np.ndarray) -> list[Pair]:
    """Every two people who share items. `labels` is items by people, with -1 for no answer."""
    answered = (labels >= 0).astype(float)
    shared = answered.T @ answered
    agreed, by_chance = np.zeros_like(shared), np.zeros_like(shared)
    for label in range(labels.max(initial=-1) + 1):
        chose = (labels == label).astype(float)
        agreed += chose.T @ chose
        margins = chose.T @ answered
        by_chance += margins * margins.T
    pairs = []
    for a, b in np.argwhere(np.triu(shared, 1)).tolist():
        observed, chance = float(agreed[a, b] / shared[a, b]), float(by_chance[a, b] / shared[a, b] ** 2)
        pairs.append(Pair(a, b, int(shared[a, b]), observed, _beyond_chance(observed, chance)))
    return pairs


def _prevalence(votes: np.ndarray) -> np.ndarray:
    votes = votes[votes.any(axis=1)]
    return (votes / votes.sum(axis=1, keepdims=True)).mean(axis=0)


def _beyond_chance(observed: float | None, chance: float) -> float | None:
    return None if observed is None or chance >= 1 else (observed - chance) / (1 - chance)
