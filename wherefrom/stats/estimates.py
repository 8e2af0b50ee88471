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
RUNNING_SCALE = 30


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
        below = above = 0.0
        for level in self.levels:
            down, up = level.reach(risk)
            below, above = max(below, down), max(above, up)
        return Interval(self.value, max(self.value - below, self.lowest), min(self.value + above, 1.0))


class Clustering:
    """The sentence and the topic of each row, as ids that mean the same in every estimate to be compared."""

    def __init__(self, sentences: np.ndarray, topics: np.ndarray | None = None) -> None:
        self.sentences = np.unique(sentences, return_inverse=True)
        found = None if topics is None else np.unique(topics, return_inverse=True)
        # A single topic cannot show how topics differ.
        self.topics = found if found and len(found[0]) > 1 else None


class Grain(NamedTuple):
    """How the answers fall into the clusters of one level."""

    clusters: np.ndarray
    # Each row's place among them.
    places: np.ndarray
    # A large cluster drags the rate towards itself, and so understates its own error. None for a lone one.
    corrections: np.ndarray | None
    # The inverse size if every cluster were unanimous.
    unanimous: float

    @classmethod
    def of(cls, found: tuple[np.ndarray, np.ndarray], shares: np.ndarray) -> "Grain":
        parts = np.bincount(found[1], shares)
        return cls(*found, 1 / (1 - parts) if np.count_nonzero(parts) > 1 else None, float(parts @ parts))

    def measure(
        self, errors: np.ndarray, spread: float, finer: float, likeness: float
    ) -> tuple[np.ndarray, float]:
        """Each cluster's error, and the inverse size. `finer` is the unanimous one of the level below."""
        pulls = np.bincount(self.places, errors)
        if self.corrections is None:
            return pulls, self.unanimous
        variance = float((pulls * pulls).dot(self.corrections))
        imagined, prior = finer + likeness * (self.unanimous - finer), PRIOR_CLUSTERS * self.unanimous
        return pulls, max(
            (variance + prior * imagined) / (spread + prior), variance / spread if spread else 0
        )


class Denominator:
    """All the answers to one question, which its rates share. Each row has `totals` of them.

    A weight is 1 over a row's chance of being drawn. Sizes are kept as their inverses: the variance for each
    unit of rate * (1 - rate).
    """

    def __init__(self, totals: np.ndarray, clustering: Clustering, weights: np.ndarray | None = None) -> None:
        self.totals = totals.astype(float)
        self.weights = np.ones(len(totals)) if weights is None else weights
        self.whole = float(self.weights.dot(self.totals))
        self.each = self.weights / self.whole
        shares = self.each * self.totals
        self.independent = float(self.each.dot(shares))
        self.sentences = Grain.of(clustering.sentences, shares)
        self.topics = clustering.topics and Grain.of(clustering.topics, shares)

    @classmethod
    def of_items(
        cls, totals: np.ndarray, clustering: Clustering, weights: np.ndarray | float = 1.0
    ) -> "Denominator":
        """Each row counts once, however many answers it has. More answers make it surer, not heavier."""
        each = weights / np.maximum(totals, 1)
        return cls(totals, clustering, each / each.max())

    def rate(self, hits: np.ndarray) -> Estimate:
        hits = hits.astype(float)
        value = float(self.weights.dot(hits)) / self.whole
        return self.estimate(value, (hits - value * self.totals) * self.each)

    def estimate(self, value: float, errors: np.ndarray, kept: float = 1.0, unseen: float = 0.0) -> Estimate:
        """A rate, given how far each row pulls it.

        A model's help leaves the share `kept` of the variance, and adds an inverse size for `unseen` errors.
        """
        least, spread, sentences, topics = (
            kept * self.independent,
            value * (1 - value),
            self.sentences,
            self.topics,
        )

        def level(grain: Grain, finer: float, likeness: float, freedom: float) -> Level:
            pulls, inverse = grain.measure(errors, spread, finer, likeness)
            return Level(
                grain.clusters, pulls, _reach(value, max(inverse, least) + unseen, grain.unanimous, freedom)
            )

        levels = [level(sentences, least, 1, math.inf)]
        if topics:
            freedom = round(max(1 / topics.unanimous - 1, 1), 1)
            levels.append(level(topics, sentences.unanimous, PRIOR_LIKENESS, freedom))
        return Estimate(value, tuple(levels))


def rate(
    hits: np.ndarray, totals: np.ndarray, clustering: Clustering, weights: np.ndarray | None = None
) -> Estimate:
    """Each row has `totals` answers, of which `hits` count."""
    return Denominator(totals, clustering, weights).rate(hits)


def item_rate(hits: np.ndarray, totals: np.ndarray, clustering: Clustering) -> Estimate:
    """The mean of the rows' own rates."""
    return Denominator.of_items(totals, clustering).rate(hits)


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
    below, above = _wilson_reach(value, quantile(risk) ** 2 / size)
    return Interval(value, value - below, value + above)


def _wilson_reach(value: float, spread: float) -> tuple[float, float]:
    shift = spread * (0.5 - value) / (1 + spread)
    half = math.sqrt(spread * value * (1 - value) + spread * spread / 4) / (1 + spread)
    return half - shift if value > 0 else 0.0, half + shift if value < 1 else 0.0


def _reach(
    value: float, inverse: float, unanimous: float, freedom: float
) -> Callable[[float], tuple[float, float]]:
    def reach(risk: float) -> tuple[float, float]:
        # Few clusters measure their variance poorly (Korn and Graubard), yet each is worth one answer.
        spread = min(inverse * quantile(risk, freedom) ** 2, unanimous * quantile(risk) ** 2)
        return _wilson_reach(value, spread)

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
        if np.array_equal(one.clusters, other.clusters):
            clusters, shared, ours, theirs = one.clusters, len(one.clusters), one.errors, other.errors
        else:
            clusters = np.union1d(one.clusters, other.clusters)
            shared = len(one.clusters) + len(other.clusters) - len(clusters)
            ours, theirs = np.zeros((2, len(clusters)))
            ours[clusters.searchsorted(one.clusters)] = one.errors
            theirs[clusters.searchsorted(other.clusters)] = other.errors
        scale = math.sqrt(float(ours.dot(ours)) * float(theirs.dot(theirs)))
        correlation = float(ours.dot(theirs)) / scale if scale > 1e-20 else 0.0
        # A few clusters can match perfectly by luck, which would leave the interval no width.
        correlation *= math.copysign(shared / (shared + 2), a * b)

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

        return Level(clusters, a * ours + b * theirs, reach)

    depth = max(len(first.levels), len(second.levels))
    return tuple(map(joined, _levels(first, depth), _levels(second, depth)))


def _levels(estimate: Estimate, depth: int) -> tuple[Level, ...]:
    """An estimate without topics brings its sentences' uncertainty to that level, paired with nothing."""
    unpaired = Level(np.empty(0, int), np.empty(0), estimate.levels[0].reach)
    return (*estimate.levels, unpaired)[:depth]
