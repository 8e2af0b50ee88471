"""Support and refutation in each arm, and the differences between arms."""

from collections.abc import Iterable
from functools import cached_property
from itertools import combinations

import numpy as np

from results.answers import Answers, majority
from results.figures import ArmFigures, Difference, MajorityRates, Rate, Rates, ShownRates, Typology
from wherefrom.stats import estimates
from wherefrom.stats.estimates import Clustering, Estimate

# With more arms than this, each is compared with the best one only.
MAX_ARMS_FOR_ALL_PAIRS = 6
UNDEFINED = Rate(0, None, None, None)


class ArmVotes:
    """The judged items of one arm, with a vote for each judgment or one for each item's majority.

    A measure is a support label, `any_support`, `no_majority` or `refute`.
    """

    def __init__(self, answers: Answers, arm: str, *, by_majority: bool = False) -> None:
        items = answers.arms[arm]
        self.items = items[answers.sizes[items] > 0]
        self.name, self.answers, self.by_majority = arm, answers, by_majority
        self.cited = answers.cited.get(arm)
        self._estimates: dict[str, tuple[int, Estimate | None]] = {}

    @property
    def size(self) -> int:
        return len(self.items) if self.by_majority else int(self.answers.sizes[self.items].sum())

    @cached_property
    def clustering(self) -> Clustering:
        return self._clustering(self.items)

    def judged(self, measure: str) -> Estimate | None:
        return self._counted(measure)[1]

    def overall(self, measure: str) -> Estimate | None:
        """Over all statements, with those that have no citation as no support.

        Refutation stays a share of what was judged, or citing less would lower it.
        """
        judged = self.judged(measure)
        if not judged or not self.cited or measure == "refute":
            return judged
        if not self.cited.whole:
            return None
        if self.cited.share.value == 1:
            return judged
        if measure == "no_support":
            return estimates.complement(estimates.product(self.cited.share, estimates.complement(judged)))
        return estimates.product(self.cited.share, judged)

    def estimate(self, measure: str) -> Estimate | None:
        """What arms are compared on."""
        return self.overall(measure) if self.answers.covers_all_statements else self.judged(measure)

    def rate(self, measure: str, estimate: Estimate | None) -> Rate:
        return Rate(self._counted(measure)[0], *estimate.interval) if estimate else UNDEFINED

    def rates(self) -> Rates:
        labels = self.answers.labels
        return Rates(
            {label: self.rate(label, self.judged(label)) for label in labels},
            self.rate("any_support", self.judged("any_support")),
            self.rate("refute", self.judged("refute")),
            {label: self.rate(label, self.overall(label)) for label in labels},
        )

    def shown(self) -> ShownRates:
        parts = self.answers.labels + ["no_majority"] * self.by_majority
        rates = {name: self.rate(name, self.estimate(name)) for name in (*parts, "any_support", "refute")}
        shares = {name: rates[name] for name in parts}
        share = self.cited.share.value if self.cited else None
        return ShownRates(self.size, share, shares, rates["any_support"], rates["refute"])

    def _counted(self, measure: str) -> tuple[int, Estimate | None]:
        if measure not in self._estimates:
            hits, totals = self._votes(measure)
            asked, found = totals > 0, None
            if len(asked) and asked.all():
                found = estimates.rate(hits, totals, self.clustering)
            elif asked.any():
                found = estimates.rate(hits[asked], totals[asked], self._clustering(self.items[asked]))
            self._estimates[measure] = int(hits.sum()), found
        return self._estimates[measure]

    def _votes(self, measure: str) -> tuple[np.ndarray, np.ndarray]:
        """For each item: the answers that count towards the measure, and all answers to its question."""
        answers, items = self.answers, self.items
        totals = answers.sizes[items]
        if measure == "no_majority":
            return 1 - majority(answers.support[items]).sum(axis=1), np.ones_like(totals)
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


def arm_figures(each: ArmVotes, voted: ArmVotes, kinds: Typology) -> ArmFigures:
    """From one arm's votes, by judgment and by majority."""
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
    )


def differences(votes: Iterable[ArmVotes], best: str) -> list[Difference]:
    """For the strongest support label, `best`, and for refutation. The two best supported arms come first."""
    arms = [arm for arm in votes if len(arm.items)]
    found = {
        measure: {arm.name: estimate for arm in arms if (estimate := arm.estimate(measure))}
        for measure in (best, "refute")
    }
    arms.sort(key=lambda arm: -found[best][arm.name].value)
    comparisons = estimates.comparisons_among(len(arms), sum(len(rates) > 1 for rates in found.values()))
    few = len(arms) <= MAX_ARMS_FOR_ALL_PAIRS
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
    interval = estimates.difference(one, other).among(comparisons)
    shown = interval.leaves_out_zero
    # Arms of unequal size are as precise as two of their harmonic mean.
    size = 2 / (1 / len(first.items) + 1 / len(second.items))
    gap = _gap_to_look_for(interval)
    shared = np.intersect1d(first.clustering.sentences[0], second.clustering.sentences[0], assume_unique=True)
    return Difference(
        *(first.name, second.name, measure, one.value, other.value, *interval),
        comparisons=comparisons,
        shared_sentences=len(shared),
        shown=shown,
        gap_to_detect=None if shown else gap,
        items_needed=None if shown else estimates.sentences_needed(interval, size, gap, comparisons),
    )


def _gap_to_look_for(interval: estimates.Interval) -> float:
    """The gap seen, or if there is next to none, a round one that the study is still too small for."""
    if abs(interval.value) >= 0.01:
        return abs(interval.value)
    reach = (interval.high - interval.low) / 2
    return next((gap for gap in (0.05, 0.01, 0.001) if gap < reach), 0.0001)
