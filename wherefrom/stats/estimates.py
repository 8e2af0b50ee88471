"""Rates with 95% intervals, for answers that come in clusters, and what can be derived from them.

The answers about one sentence move together, and so do the sentences of one topic. Each is a level of
clustering with an interval of its own, and an estimate reports the wider. A rate's interval is Wilson's
at the number of independent answers that would be as precise, which keeps its width when hits are rare.

    sample = Clustering(sentences, topics)
    first, second = rate(hits, totals, sample), rate(other_hits, totals, sample)
    difference(first, second).interval
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

# The chance that an interval misses.
RISK = 0.05
POWER = 0.8
# A handful of hits cannot show how far answers move together. This fraction of an imagined cluster
# decides the matter when there are none, and fades as they add up.
PRIOR_CLUSTERS = 0.25
# How far the sentences of that imagined topic are alike. The answers about its sentences are unanimous.
PRIOR_LIKENESS = 0.15
# A running interval is at its tightest, against the ordinary one, at about eight times this many items.
RUNNING_SCALE = 15


class Interval(NamedTuple):
    value: float
    low: float
    high: float

    @property
    def leaves_out_zero(self) -> bool:
        return self.low > 0 or self.high < 0


class Level(NamedTuple):
    """An estimate's uncertainty at one level of clustering."""

    # In rising order. Two estimates are paired on the ids that they share.
    clusters: np.ndarray
    # How far each cluster pulls the estimate. They sum to zero.
    errors: np.ndarray
    # From a risk of missing to how far the interval reaches below and above the estimate.
    reach: Callable[[float], tuple[float, float]]


@dataclass(frozen=True)
class Estimate:
    value: float
    # Sentences, and then topics if there are several.
    levels: tuple[Level, ...]
    lowest: float = 0.0

    @cached_property
    def interval(self) -> Interval:
        return self.among(1)

    def among(self, comparisons: int, running: int = 0) -> Interval:
        """Widened, after Bonferroni, so that this many such intervals all hold 95% of the time.

        With `running`, the number of items so far, they hold at every look however long the study goes on.
        """
        risk = running_risk(running, RISK / comparisons) if running else RISK / comparisons
        below, above = map(max, zip(*(level.reach(risk) for level in self.levels), strict=True))
        return Interval(self.value, max(self.value - below, self.lowest), min(self.value + above, 1.0))


class Clustering:
    """The sentence and the topic of each row, as ids that mean the same in every estimate to be compared."""

    def __init__(self, sentences: np.ndarray, topics: np.ndarray | None = None) -> None:
        self.sentences = np.unique(sentences, return_inverse=True)
        found = None if topics is None else np.unique(topics, return_inverse=True)
        # A single topic cannot show how topics differ.
        self.topics = found if found and len(found[0]) > 1 else None


def rate(
    hits: np.ndarray, totals: np.ndarray, clustering: Clustering, weights: np.ndarray | None = None
) -> Estimate:
    """Each row has `totals` answers, of which `hits` count. A weight is 1 over its chance of being drawn."""
    counts = totals if weights is None else weights * totals
    whole = float(counts.sum())
    # Summed in the same way as the whole, so that a unanimous rate is exactly 1.
    value = float((hits if weights is None else weights * hits).sum()) / whole
    shares = counts / whole
    errors = (hits - value * totals) * ((1 if weights is None else weights) / whole)
    # Sizes are kept as their inverses: the variance for each unit of value * (1 - value).
    independent = 1 / whole if weights is None else float(weights @ shares) / whole
    return from_errors(value, errors, shares, clustering, independent)


def item_rate(
    hits: np.ndarray, totals: np.ndarray, clustering: Clustering, weights: np.ndarray | float = 1.0
) -> Estimate:
    """Each row counts once, however many answers it has. More answers make it surer, not heavier."""
    each = weights / totals
    return rate(hits, totals, clustering, None if each.min() == each.max() else each)


def from_errors(
    value: float,
    errors: np.ndarray,
    shares: np.ndarray,
    clustering: Clustering,
    least: float,
    unseen: float = 0.0,
) -> Estimate:
    """A rate, given how far each row pulls it and each row's share of the answers.

    Its inverse size is at `least` that much, and `unseen` is added for errors that the rows cannot show.
    """

    def level(
        found: tuple[np.ndarray, np.ndarray], finer: float, likeness: float
    ) -> tuple[np.ndarray, float, float]:
        """Each cluster's error, the inverse size, and what that would be if clusters were unanimous."""
        pulls, parts = np.bincount(found[1], errors), np.bincount(found[1], shares)
        unanimous = float(parts @ parts)
        if np.count_nonzero(parts) == 1:
            return pulls, unanimous, unanimous
        # A large cluster drags the rate towards itself, and so understates its own error.
        variance = float((pulls * pulls / (1 - parts)).sum())
        imagined = finer + likeness * (unanimous - finer)
        prior = PRIOR_CLUSTERS * unanimous
        spread = value * (1 - value)
        measured = max(
            (variance + prior * imagined) / (spread + prior), variance / spread if spread > 0 else 0
        )
        return pulls, max(measured, least) + unseen, unanimous

    pulls, inverse, by_sentence = level(clustering.sentences, least, 1)
    levels = [Level(clustering.sentences[0], pulls, _reach(value, inverse, by_sentence, math.inf))]
    if clustering.topics:
        pulls, inverse, by_topic = level(clustering.topics, by_sentence, PRIOR_LIKENESS)
        levels.append(Level(clustering.topics[0], pulls, _reach(value, inverse, by_topic, 1 / by_topic - 1)))
    return Estimate(value, tuple(levels))


def difference(first: Estimate, second: Estimate) -> Estimate:
    """First minus second, paired on the clusters that they share."""
    return Estimate(first.value - second.value, _combined(1, first, -1, second), lowest=-1.0)


def product(first: Estimate, second: Estimate) -> Estimate:
    return Estimate(first.value * second.value, _combined(second.value, first, first.value, second))


def complement(estimate: Estimate) -> Estimate:
    """One minus a rate."""

    def mirrored(level: Level) -> Level:
        return Level(level.clusters, -level.errors, lambda risk: level.reach(risk)[::-1])

    return Estimate(1 - estimate.value, tuple(map(mirrored, estimate.levels)))


def running_risk(items: int, risk: float = RISK) -> float:
    """The risk to take at one look so that all looks together take `risk`: Robbins's normal mixture."""
    growth = items / RUNNING_SCALE
    bar = math.sqrt((1 + 1 / growth) * (math.log1p(growth) - 2 * math.log(risk)))
    return math.erfc(bar / math.sqrt(2))


def comparisons_among(arms: int, measures: int) -> int:
    """How many comparisons to allow for. Every pair counts, even if only the best arm's are looked at."""
    return math.comb(arms, 2) * measures if arms > 2 else 1


def sentences_needed(found: Interval, sentences: float, gap: float, comparisons: int = 1) -> int:
    """How many sentences an arm would show a true `gap` four times in five, to two figures."""
    bar = quantile(RISK / comparisons)
    error = (found.high - found.low) / (2 * bar)
    needed = math.ceil(sentences * ((bar + NormalDist().inv_cdf(POWER)) * error / gap) ** 2)
    step = 10 ** max(len(str(needed)) - 2, 0)
    return math.ceil(needed / step) * step


def wilson(value: float, size: float, risk: float = RISK) -> Interval:
    spread = quantile(risk) ** 2 / size
    centre = (value + spread / 2) / (1 + spread)
    half = math.sqrt(spread * value * (1 - value) + spread * spread / 4) / (1 + spread)
    return Interval(value, 0.0 if value == 0 else centre - half, 1.0 if value == 1 else centre + half)


def _reach(
    value: float, inverse: float, unanimous: float, freedom: float
) -> Callable[[float], tuple[float, float]]:
    def reach(risk: float) -> tuple[float, float]:
        # Few clusters measure their variance poorly (Korn and Graubard), yet each is worth one answer.
        widened = inverse * (quantile(risk, round(max(freedom, 1), 1)) / quantile(risk)) ** 2
        _, low, high = wilson(value, 1 / min(widened, unanimous), risk)
        return max(value - low, 0), max(high - value, 0)

    return reach


@lru_cache(4096)
def quantile(risk: float, freedom: float = math.inf) -> float:
    """How many standard errors an interval reaches to each side."""
    if freedom == math.inf:
        return -NormalDist().inv_cdf(risk / 2)
    from scipy.special import stdtrit

    return -float(stdtrit(freedom, risk / 2))


def _combined(a: float, first: Estimate, b: float, second: Estimate) -> tuple[Level, ...]:
    """The levels of a * first + b * second, by Newcombe's method: each side's reach adds like an error."""

    def joined(one: Level, other: Level) -> Level:
        _, here, there = np.intersect1d(one.clusters, other.clusters, assume_unique=True, return_indices=True)
        scale = math.sqrt(float(one.errors @ one.errors) * float(other.errors @ other.errors))
        correlation = float(one.errors[here] @ other.errors[there]) / scale if scale > 1e-20 else 0.0
        # A few clusters can match perfectly by luck, which would leave the interval no width.
        correlation *= math.copysign(len(here) / (len(here) + 2), a * b)

        def reach(risk: float) -> tuple[float, float]:
            sides = zip(
                one.reach(risk)[:: 1 if a >= 0 else -1],
                other.reach(risk)[:: 1 if b >= 0 else -1],
                strict=True,
            )
            below, above = (
                math.sqrt((a * x) ** 2 + (b * y) ** 2 + 2 * correlation * abs(a * b) * x * y)
                for x, y in sides
            )
            return below, above

        clusters, places = np.unique(np.concatenate([one.clusters, other.clusters]), return_inverse=True)
        return Level(clusters, np.bincount(places, np.concatenate([a * one.errors, b * other.errors])), reach)

    depth = max(len(first.levels), len(second.levels))
    return tuple(map(joined, _levels(first, depth), _levels(second, depth)))


def _levels(estimate: Estimate, depth: int) -> tuple[Level, ...]:
    """An estimate without topics brings its sentences' uncertainty to that level, paired with nothing."""
    unpaired = Level(np.empty(0, int), np.empty(0), estimate.levels[0].reach)
    return (*estimate.levels, unpaired)[:depth]
