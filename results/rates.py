"""Support and refutation in each arm, and the differences between arms."""

from collections.abc import Iterable
from functools import cached_property
from itertools import combinations

import numpy as np

from results.answers import Answers, majority
from results.figures import (
    ArmFigures,
    AssistedRates,
    Difference,
    MajorityRates,
    Rate,
    Rates,
    ShownRates,
    Typology,
)
from wherefrom.stats import estimates
from wherefrom.stats.assisted import Scored, assisted_rate
from wherefrom.stats.estimates import Clustering, Denominator, Estimate

# With more arms than this, each is compared with the best one only.
MAX_ARMS_FOR_ALL_PAIRS = 6
UNDEFINED = Rate(0, None, None, None)


class ArmVotes:
    """The judged items of one arm. Each counts once, by the mean of its answers or by their majority.

    A measure is a support label, `any_support`, `no_majority` or `refute`.
    `assisted` rates also draw on the automatic verdicts of the items that nobody judged.
    """

    def __init__(
        self, answers: Answers, arm: str, *, by_majority: bool = False, assisted: bool = False
    ) -> None:
        self.placed = answers.arms[arm]
        self.is_judged = answers.sizes[self.placed] > 0
        self.items = self.placed[self.is_judged]
        self.name, self.answers, self.by_majority, self.assisted = arm, answers, by_majority, assisted
        self.cited = answers.cited.get(arm)
        self._estimates: dict[tuple[str, bool], tuple[int, Estimate | None]] = {}
        self._denominators: dict[tuple[bool, bool], tuple[np.ndarray, Denominator | None]] = {}

    @property
    def size(self) -> int:
        return len(self.items) if self.by_majority else int(self.answers.sizes[self.items].sum())

    @property
    def running(self) -> int:
        """The items so far, or 0 once the study has run to its end."""
        return 0 if self.answers.completion.is_complete else len(self.items)

    @property
    def verdicts(self) -> int:
        return int(self.answers.predictions.known[self.placed].sum())

    @cached_property
    def clustering(self) -> Clustering:
        return self._clustering(self.items)

    def judged(self, measure: str) -> Estimate | None:
        """Over the items as they were drawn, which gives each topic about the same say."""
        return self._counted(measure)[1]

    def overall(self, measure: str) -> Estimate | None:
        """Over all statements, with those that have no citation as no support.

        Refutation stays a share of the cited ones, or citing less would lower it.
        """
        if not self.cited:
            return self.judged(measure)
        if not self.cited.whole:
            return None
        found = self._counted(measure, self.name in self.answers.weights)[1]
        if not found or measure == "refute" or self.cited.share.value == 1:
            return found
        if measure == "no_support":
            return estimates.complement(estimates.product(self.cited.share, estimates.complement(found)))
        return estimates.product(self.cited.share, found)

    def estimate(self, measure: str) -> Estimate | None:
        """What arms are compared on."""
        return self.overall(measure) if self.answers.covers_all_statements else self.judged(measure)

    def rate(self, measure: str, estimate: Estimate | None) -> Rate:
        if not estimate:
            return UNDEFINED
        interval = estimate.among(1, self.running) if self.running else estimate.interval
        return Rate(self._counted(measure)[0], *interval)

    def rates(self) -> Rates:
        measures = [*self.answers.labels, "refute"]
        judged = {name: self.rate(name, self.judged(name)) for name in measures}
        overall = (
            {name: self.rate(name, self.overall(name)) for name in measures} if self.cited else {**judged}
        )
        refute, cited_refute = judged.pop("refute"), overall.pop("refute")
        return Rates(
            judged, self.rate("any_support", self.judged("any_support")), refute, overall, cited_refute
        )

    def shown(self) -> ShownRates:
        parts = self.answers.labels + ["no_majority"] * self.by_majority
        rates = {name: self.rate(name, self.estimate(name)) for name in (*parts, "any_support", "refute")}
        shares = {name: rates[name] for name in parts}
        share = self.cited.share.value if self.cited else None
        return ShownRates(self.size, share, shares, rates["any_support"], rates["refute"])

    def _counted(self, measure: str, by_chance: bool = False) -> tuple[int, Estimate | None]:
        if (measure, by_chance) not in self._estimates:
            hits, totals = self._votes(measure)
            weights = self.answers.weights[self.name] if by_chance else None
            found = self._assisted(measure, hits, totals, weights) if self.assisted else None
            if not found:
                if (question := (measure == "refute", by_chance)) not in self._denominators:
                    self._denominators[question] = self._denominator(totals, weights)
                asked, denominator = self._denominators[question]
                found = denominator.rate(hits[asked]) if denominator else None
            self._estimates[measure, by_chance] = int(hits.sum()), found
        return self._estimates[measure, by_chance]

    def _denominator(
        self, totals: np.ndarray, weights: np.ndarray | None
    ) -> tuple[np.ndarray, Denominator | None]:
        """The items on which a question was answered, and the answers."""
        if not len(asked := totals.nonzero()[0]):
            return asked, None
        clustering = (
            self.clustering if len(asked) == len(self.items) else self._clustering(self.placed[asked])
        )
        return asked, Denominator.of_items(totals[asked], clustering, self._evened(weights)[asked])

    def _assisted(
        self, measure: str, hits: np.ndarray, totals: np.ndarray, weights: np.ndarray | None
    ) -> Estimate | None:
        if (scores := self.answers.predictions.of(measure)) is None:
            return None
        items = Scored(scores[self.placed], hits, totals, weights, self._evened(weights))
        return assisted_rate(items, self._clustering_of_all)

    @cached_property
    def _clustering_of_all(self) -> Clustering:
        # As for the plain rate, judgments of a single topic cannot show how topics differ.
        if self.clustering.topics:
            return self._clustering(self.placed)
        return Clustering(self.answers.sentences[self.placed])

    def _evened(self, weights: np.ndarray | None) -> np.ndarray:
        """Assigning some of the items gives each set of arms an equal part. These weights undo that."""
        weights = np.ones(len(self.placed)) if weights is None else weights
        if len(self.items) == len(self.placed):
            return weights
        strata = np.unique(self.answers.strata[self.placed], return_inverse=True)[1]
        return weights * (np.bincount(strata) / np.maximum(np.bincount(strata, self.is_judged), 1))[strata]

    def _votes(self, measure: str) -> tuple[np.ndarray, np.ndarray]:
        """For each item: the answers that count towards the measure, and all answers to its question."""
        answers, items = self.answers, self.placed
        totals = answers.sizes[items]
        if measure == "no_majority":
            return self.is_judged - majority(answers.support[items]).sum(axis=1), np.minimum(totals, 1)
        if measure == "refute":
            hits = answers.refute[items, 1]
            totals = hits + answers.refute[items, 0]
        elif measure == "any_support":
            # Both schemes end in No support and Unclear. What comes before is what Task 1 calls Support.
            hits = answers.support[items, :-2].sum(axis=1)
        else:
            hits = answers.support[items, answers.labels.index(measure)]
        return (2 * hits > totals, np.minimum(totals, 1)) if self.by_majority else (hits, totals)

    def _clustering(self, items: np.ndarray) -> Clustering:
        topics = self.answers.topics
        return Clustering(self.answers.sentences[items], None if topics is None else topics[items])


def arm_figures(each: ArmVotes, voted: ArmVotes, assisted: ArmVotes | None, kinds: Typology) -> ArmFigures:
    """From one arm's votes: by judgment, by majority, and with the automatic verdicts if there are any."""
    topics = each.answers.topics
    return ArmFigures(
        **vars(each.rates()),
        **vars(kinds),
        judgments=each.size,
        items=voted.size,
        sentences=len(each.clustering.sentences[0]),
        topics=0 if topics is None else len(set(topics[each.items].tolist())),
        cited_share=each.cited.share.value if each.cited else None,
        majority=MajorityRates(
            **vars(voted.rates()), no_majority=voted.rate("no_majority", voted.judged("no_majority"))
        ),
        assisted=AssistedRates(**vars(assisted.rates()), verdicts=assisted.verdicts) if assisted else None,
    )


def differences(votes: Iterable[ArmVotes], best: str, others: int = 0) -> list[Difference]:
    """For the strongest support label, `best`, and for refutation. The two best supported arms come first.

    The intervals also allow for this many `others`, arms that are not given.
    """
    arms = [arm for arm in votes if len(arm.items)]
    found = {
        measure: {arm.name: estimate for arm in arms if (estimate := arm.estimate(measure))}
        for measure in (best, "refute")
    }
    arms.sort(key=lambda arm: -found[best][arm.name].value)
    comparisons = estimates.comparisons_among(
        len(arms) + others, sum(len(rates) > 1 for rates in found.values())
    )
    few = len(arms) + others <= MAX_ARMS_FOR_ALL_PAIRS
    pairs = combinations(arms, 2) if few else [(arms[0], other) for other in arms[1:]]
    return [
        _difference(first, second, measure, rates, comparisons)
        for first, second in pairs
        for measure, rates in found.items()
        if first.name in rates and second.name in rates
    ]


def _difference(
    first: ArmVotes, second: ArmVotes, measure: str, rates: dict[str, Estimate], comparisons: int
) -> Difference:
    one, other = rates[first.name], rates[second.name]
    estimate = estimates.difference(one, other)
    interval = final = estimate.among(comparisons)
    if first.running:
        interval = estimate.among(comparisons, min(first.running, second.running))
    shown = interval.leaves_out_zero
    # Arms of unequal size are as precise as two of their harmonic mean.
    size = 2 / (1 / len(first.items) + 1 / len(second.items))
    gap = _gap_to_look_for(final)
    needed = None if shown else estimates.sentences_needed(final, size, gap, comparisons)
    if needed and needed <= size:
        # A complete study of this size would do, so it is the running interval that needs more.
        needed = estimates.sentences_needed(interval, size, gap, comparisons)
    shared = np.intersect1d(first.clustering.sentences[0], second.clustering.sentences[0], assume_unique=True)
    return Difference(
        *(first.name, second.name, measure, one.value, other.value, *interval),
        comparisons=comparisons,
        shared_sentences=len(shared),
        shown=shown,
        gap_to_detect=None if shown else gap,
        items_needed=needed,
    )


def _gap_to_look_for(interval: estimates.Interval) -> float:
    """The gap seen, or if there is next to none, a round one that the study is still too small for."""
    if abs(interval.value) >= 0.01:
        return abs(interval.value)
    reach = (interval.high - interval.low) / 2
    return next((gap for gap in (0.05, 0.01, 0.001) if gap < reach), 0.0001)
