"""SMART (Amplayo et al. 2023): ROUGE with softly matched sentences in place of words.

A match matrix has a row for each reference sentence and a column for each candidate sentence.
"""

from collections.abc import Hashable, Sequence

import numpy as np
from numpy.typing import NDArray

from wherefrom.summarizing.metrics.overlap import Overlap, occurrences

Matches = NDArray[np.float64]
Profile = list[set[Hashable]]


def profile(sentence: str) -> Profile:
    """Character n-grams of orders 1 to 6. Made once a sentence, not once a pair."""
    text = "".join(sentence.split())
    return [occurrences(text[start : start + n] for start in range(len(text) - n + 1)) for n in range(1, 7)]


def chrf(reference: Profile, candidate: Profile) -> float:
    """Sentence chrF as sacrebleu defines it, from 0 to 1."""
    orders = [
        (len(wanted & given), len(given), len(wanted))
        for wanted, given in zip(reference, candidate, strict=True)
        if wanted and given
    ]
    precision = sum(shared / given for shared, given, _ in orders)
    recall = sum(shared / wanted for shared, _, wanted in orders)
    return 5 * precision * recall / (4 * precision + recall) / len(orders) if recall else 0.0


def match(reference: Sequence[Profile], candidate: Sequence[Profile]) -> Matches:
    return np.array([[chrf(wanted, given) for given in candidate] for wanted in reference])


def smart_1(matches: Matches) -> Overlap:
    return Overlap(float(matches.max(axis=0).mean()), float(matches.max(axis=1).mean()))


def smart_2(matches: Matches) -> Overlap:
    bordered = np.pad(matches, 1)
    return smart_1((bordered[:-1, :-1] + bordered[1:, 1:]) / 2)


def smart_l(matches: Matches) -> Overlap:
    return Overlap(_soft_subsequence(matches.T), _soft_subsequence(matches))


def _soft_subsequence(matches: Matches) -> float:
    """Mean match of the rows when each takes a column no earlier than the row before took."""
    best = np.zeros(matches.shape[1])
    for row in matches:
        best = np.maximum.accumulate(best + row)
    return float(best[-1]) / len(matches)
