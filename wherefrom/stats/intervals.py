"""95% intervals for rates whose judgments come in clusters, one for each summary sentence.

Percentiles of a bootstrap collapse to a point at a count of zero, and are too narrow for rare answers.
So the resampling only measures how much the clustering costs, and Wilson's formula makes the interval.
"""

import math
from functools import reduce
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

RESAMPLES = 2000
Z = NormalDist().inv_cdf(0.975)
POWER = 0.8
# A handful of hits cannot show how far annotators move together. This fraction of an imagined unanimous
# sentence decides the matter when there are none, and fades as they add up.
PRIOR_SENTENCES = 0.25


class Tally(NamedTuple):
    """For each sentence: its number, how many answers were hits, and how many answers it has."""

    sentences: np.ndarray
    hits: np.ndarray
    totals: np.ndarray


class Interval(NamedTuple):
    value: float
    low: float
    high: float


def wilson(rate: float, size: float) -> Interval:
    spread = Z * Z / size
    centre = (rate + spread / 2) / (1 + spread)
    half = math.sqrt(spread * rate * (1 - rate) + spread * spread / 4) / (1 + spread)
    return Interval(rate, 0.0 if rate == 0 else centre - half, 1.0 if rate == 1 else centre + half)


def rate_interval(tally: Tally, seed: int) -> Interval:
    total, sentences = int(tally.totals.sum()), len(tally.totals)
    rate = int(tally.hits.sum()) / total
    hits, totals = _resampled_sums([tally.hits, tally.totals], seed)
    clustered = float(np.var(hits / totals)) * total**2 * sentences / max(sentences - 1, 1)
    independent = total * rate * (1 - rate)
    # The size of the cluster that a typical judgment is in, which is also the most that clustering can cost.
    size = float(np.square(tally.totals).sum()) / total
    design_effect = (clustered + PRIOR_SENTENCES * size**2) / (independent + PRIOR_SENTENCES * size)
    return wilson(rate, total / (min(max(design_effect, 1.0), size) if sentences > 1 else size))


def difference_interval(first: Tally, second: Tally, seed: int) -> Interval:
    """First minus second, by Newcombe's method, with the correlation that shared sentences bring."""
    one, other = rate_interval(first, seed), rate_interval(second, seed)
    correlation = _correlation(first, second, seed)

    def reach(a: float, b: float) -> float:
        return math.sqrt(a * a + b * b - 2 * correlation * a * b)

    gap = one.value - other.value
    below = reach(one.value - one.low, other.high - other.value)
    above = reach(one.high - one.value, other.value - other.low)
    return Interval(gap, max(gap - below, -1.0), min(gap + above, 1.0))


def shared_sentences(first: Tally, second: Tally) -> int:
    return int(np.isin(first.sentences, second.sentences).sum())


def sentences_needed(difference: Interval, sentences: float, gap: float) -> int:
    """How many sentences an arm would show a true `gap` four times in five, to two figures."""
    error = (difference.high - difference.low) / (2 * Z)
    needed = math.ceil(sentences * ((Z + NormalDist().inv_cdf(POWER)) * error / gap) ** 2)
    step = 10 ** max(len(str(needed)) - 2, 0)
    return math.ceil(needed / step) * step


def _correlation(first: Tally, second: Tally, seed: int) -> float:
    shared = shared_sentences(first, second)
    if not shared:
        return 0.0
    sentences = np.union1d(first.sentences, second.sentences)
    columns = np.zeros((4, len(sentences)), np.int64)
    for row, tally in ((0, first), (2, second)):
        columns[row : row + 2, np.searchsorted(sentences, tally.sentences)] = tally.hits, tally.totals
    sums = _resampled_sums(list(columns), seed)
    sums = sums[:, (sums[1] > 0) & (sums[3] > 0)]
    rates = np.array([sums[0] / sums[1], sums[2] / sums[3]])
    if not np.ptp(rates, axis=1).all():
        return 0.0
    # A few sentences can match perfectly by luck, which would leave the interval no width.
    return float(np.corrcoef(rates)[0, 1]) * shared / (shared + 2)


def _resampled_sums(columns: list[np.ndarray], seed: int) -> np.ndarray:
    """Each column's sum in each resample of the sentences.

    Sentences with the same counts are interchangeable, so it is enough to draw how many of each kind are
    taken. The cost then follows the few kinds, however many sentences there are.
    """
    counts = np.array(columns)
    # One number for each kind, since finding distinct rows is much slower.
    codes = reduce(lambda code, column: code * (column.max() + 1) + column, columns)
    _, examples, sizes = np.unique(codes, return_index=True, return_counts=True)
    draws = np.random.default_rng(seed % 2**64).multinomial(sizes.sum(), sizes / sizes.sum(), RESAMPLES)
    return counts[:, examples] @ draws.T
