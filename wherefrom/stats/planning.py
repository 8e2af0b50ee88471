"""How many judgments a study needs to find a gap, or what gap a number of judgments can find."""

import math
from bisect import bisect_left
from typing import NamedTuple

from wherefrom.stats.estimates import POWER, PRIOR_CLUSTERS, PRIOR_LIKENESS, RISK, comparisons_among, quantile

# How far two people's answers about one item correlate. The raters of QAGS reach 0.34.
LIKENESS = 0.35
# That of a rate of 50%, which is the hardest to pin down.
VARIANCE = 0.25
MOST_SENTENCES = 10**6


class Design(NamedTuple):
    overlap: int
    # The percentage of items, chosen at random, that one more person judges.
    extra: int = 0

    def judgments(self, items: int) -> int:
        return items * self.overlap + extra_items(items, self.extra)

    @property
    def variance(self) -> float:
        """Of an item's mean answer."""
        more = self.extra / 100
        return VARIANCE * (
            LIKENESS + (1 - LIKENESS) * ((1 - more) / self.overlap + more / (self.overlap + 1))
        )


LEAN, PAPER = Design(1, 20), Design(3)


class Size(NamedTuple):
    sentences: int
    judgments: int
    # Found four times in five. For a single arm, how far its interval reaches to each side.
    gap: float


def extra_items(items: int, percent: int) -> int:
    return -(-items * percent // 100)


def size_of(design: Design, arms: int, topics: int, sentences: int) -> Size:
    """`sentences` are of each arm, spread over at most `topics`."""
    spanned = min(topics, sentences)
    freedom = spanned - 1 if spanned > 1 else math.inf
    errors = quantile(RISK / comparisons_among(arms, 2), freedom)
    if arms > 1:
        errors = (errors + quantile(2 * (1 - POWER), freedom)) * math.sqrt(2)
    variance = design.variance / sentences
    if spanned > 1:
        # What the intervals allow for likeness that few topics cannot show. No number of items lessens it.
        variance += (
            VARIANCE * PRIOR_LIKENESS / spanned * PRIOR_CLUSTERS / (VARIANCE * spanned + PRIOR_CLUSTERS)
        )
    gap = min(errors * math.sqrt(variance), 1)
    return Size(sentences, design.judgments(arms * sentences), gap)


def for_gap(design: Design, arms: int, topics: int, gap: float) -> Size | None:
    """None if no study of so few topics finds it."""
    sizes = range(2, MOST_SENTENCES)
    place = bisect_left(sizes, True, key=lambda size: size_of(design, arms, topics, size).gap <= gap)
    return size_of(design, arms, topics, sizes[place]) if place < len(sizes) else None


def for_budget(design: Design, arms: int, topics: int, judgments: int) -> Size | None:
    """None if that does not pay for one sentence an arm."""
    sentences = judgments * 100 // (arms * (100 * design.overlap + design.extra))
    return size_of(design, arms, topics, sentences) if sentences else None
