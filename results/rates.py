"""Support and refutation in each arm, and the differences between arms."""

from itertools import combinations
from typing import Any

import numpy as np

from results.answers import Answers, majority
from wherefrom.stats.intervals import (
    Interval,
    Tally,
    difference_interval,
    rate_interval,
    sentences_needed,
    shared_sentences,
)

# With more arms than this, each is compared with the best one only.
MAX_ARMS_FOR_ALL_PAIRS = 6


class ArmVotes:
    """The judged items of one arm, with a vote for each judgment or one for each item's majority."""

    def __init__(self, answers: Answers, arm: str, seed: int, *, by_majority: bool = False) -> None:
        items = answers.arms[arm]
        self.items = items[answers.refute[items].any(axis=1)]
        self.name, self.labels, self.seed = arm, answers.labels, seed
        self.support, self.refute = answers.support[self.items], answers.refute[self.items]
        self.totals = self.refute.sum(axis=1)
        if by_majority:
            self.support, self.refute = majority(self.support), majority(self.refute)
            self.totals = np.ones_like(self.totals)
        self.sentences, self._cluster = np.unique(answers.sentences[self.items], return_inverse=True)

    def hits(self, measure: str) -> np.ndarray:
        return self.refute[:, 1] if measure == "refute" else self.support[:, self.labels.index(measure)]

    def tally(self, hits: np.ndarray) -> Tally:
        by_sentence = (np.bincount(self._cluster, counts).astype(int) for counts in (hits, self.totals))
        return Tally(self.sentences, *by_sentence)

    def rate(self, hits: np.ndarray) -> dict[str, Any]:
        interval = rate_interval(self.tally(hits), self.seed) if len(hits) else (None, None, None)
        return {"count": int(hits.sum()), **dict(zip(("rate", "low", "high"), interval, strict=True))}

    def rates(self) -> dict[str, Any]:
        return {
            "support": {label: self.rate(self.hits(label)) for label in self.labels},
            "refute": self.rate(self.hits("refute")),
        }


def arm_figures(answers: Answers, arm: str, seed: int) -> dict[str, Any]:
    each, voted = ArmVotes(answers, arm, seed), ArmVotes(answers, arm, seed, by_majority=True)
    # Both schemes end in No support and Unclear. What comes before is what Task 1 calls Support.
    supported = each.support[:, :-2].sum(axis=1)
    return {
        "judgments": int(each.totals.sum()),
        "items": len(each.items),
        "sentences": len(each.sentences),
        **each.rates(),
        "any_support": each.rate(supported),
        "majority": {
            **voted.rates(),
            "any_support": voted.rate((2 * supported > each.totals).astype(int)),
            "no_majority": voted.rate(1 - voted.support.sum(axis=1)),
        },
    }


def differences(answers: Answers, seed: int, *, by_majority: bool = False) -> list[dict[str, Any]]:
    """For the strongest support label and for refutation. The two best supported arms come first."""
    measures = answers.labels[0], "refute"
    arms = [ArmVotes(answers, name, seed, by_majority=by_majority) for name in answers.arms]
    arms = [arm for arm in arms if len(arm.items)]
    arms.sort(key=lambda arm: -arm.hits(measures[0]).sum() / arm.totals.sum())
    few = len(arms) <= MAX_ARMS_FOR_ALL_PAIRS
    pairs = combinations(arms, 2) if few else [(arms[0], other) for other in arms[1:]]
    return [_difference(first, second, measure) for first, second in pairs for measure in measures]


def _difference(first: ArmVotes, second: ArmVotes, measure: str) -> dict[str, Any]:
    one, other = first.tally(first.hits(measure)), second.tally(second.hits(measure))
    interval = difference_interval(one, other, first.seed)
    shown = interval.low > 0 or interval.high < 0
    # Arms of unequal size are as precise as two of their harmonic mean.
    size = 2 / (1 / len(first.items) + 1 / len(second.items))
    gap = _gap_to_look_for(interval)
    return {
        "first": first.name,
        "second": second.name,
        "measure": measure,
        "first_rate": float(one.hits.sum() / one.totals.sum()),
        "second_rate": float(other.hits.sum() / other.totals.sum()),
        "difference": interval.value,
        "low": interval.low,
        "high": interval.high,
        "shared_sentences": shared_sentences(one, other),
        "shown": shown,
        "gap_to_detect": None if shown else gap,
        "items_needed": None if shown else sentences_needed(interval, size, gap),
    }


def _gap_to_look_for(interval: Interval) -> float:
    """The gap seen, or if there is next to none, a round one that the study is still too small for."""
    if abs(interval.value) >= 0.01:
        return abs(interval.value)
    reach = (interval.high - interval.low) / 2
    return next((gap for gap in (0.05, 0.01, 0.001) if gap < reach), 0.0001)
