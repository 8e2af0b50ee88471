"""ROUGE (Lin 2004) over lists of stems."""

from collections import defaultdict
from collections.abc import Sequence

from wherefrom.summarizing.metrics.overlap import Overlap, occurrences


def rouge_n(reference: Sequence[str], candidate: Sequence[str], n: int) -> Overlap:
    wanted, given = (
        occurrences(zip(*(stems[skip:] for skip in range(n)), strict=False))
        for stems in (reference, candidate)
    )
    return Overlap.of(len(wanted & given), len(given), len(wanted))


def rouge_l(reference: Sequence[str], candidate: Sequence[str]) -> Overlap:
    return Overlap.of(_longest_common(reference, candidate), len(candidate), len(reference))


def _longest_common(first: Sequence[str], second: Sequence[str]) -> int:
    """Length of the longest common subsequence. One integer holds a whole row of the table."""
    places: defaultdict[str, int] = defaultdict(int)
    for place, stem in enumerate(first):
        places[stem] |= 1 << place
    row = full = (1 << len(first)) - 1
    for stem in second:
        matched = row & places[stem]
        row = ((row + matched) | (row - matched)) & full
    return len(first) - row.bit_count()
