"""All six scores of a summary."""

from collections.abc import Sequence

from wherefrom.summarizing.metrics import rouge, smart
from wherefrom.text.words import stems


class PreparedSummary:
    """A summary, prepared once for all of its comparisons."""

    def __init__(self, sentences: Sequence[str]) -> None:
        self.stems = [stem for sentence in sentences for stem in stems(sentence)]
        self.profiles = [smart.profile(sentence) for sentence in sentences if sentence.strip()]


def best_scores(references: Sequence[PreparedSummary], candidate: PreparedSummary) -> list[float]:
    """F1 of ROUGE-1, -2, -L and SMART-1, -2, -L, each against the reference that suits it best."""
    return [max(column) for column in zip(*(_scores(one, candidate) for one in references), strict=True)]


def _scores(reference: PreparedSummary, candidate: PreparedSummary) -> list[float]:
    if not (reference.profiles and candidate.profiles):
        return [0.0] * 6
    matches = smart.match(reference.profiles, candidate.profiles)
    overlaps = [
        rouge.rouge_n(reference.stems, candidate.stems, 1),
        rouge.rouge_n(reference.stems, candidate.stems, 2),
        rouge.rouge_l(reference.stems, candidate.stems),
        *(measure(matches) for measure in (smart.smart_1, smart.smart_2, smart.smart_l)),
    ]
    return [overlap.f1 for overlap in overlaps]
