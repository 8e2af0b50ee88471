"""The rates that systems are compared on."""

from collections.abc import Callable
from typing import NamedTuple

from wherefrom.answers.scores import AnswerCounts


class AnswerMeasure(NamedTuple):
    label: str
    meaning: str
    # From an answer to how many count, and out of how many.
    share: Callable[[AnswerCounts], tuple[int, int]]
    more_is_better: bool = True
    # Whether a change for the worse fails the gate.
    gates: bool = True


def _whole(answer: AnswerCounts) -> tuple[int, int]:
    """A refusal counts against it. An answer is left out if an unchecked statement would decide it."""
    flawless = answer.supported == answer.statements
    return (0, 0) if flawless and answer.unchecked else (int(flawless and answer.statements > 0), 1)


MEASURES = {
    "supported": AnswerMeasure(
        "Supported",
        "Statements that the answer's passages support, whatever they cite",
        lambda answer: (answer.supported, answer.statements),
    ),
    "contradicted": AnswerMeasure(
        "Contradicted",
        "Statements that the passages contradict, or show to be outdated",
        lambda answer: (answer.contradicted, answer.statements),
        more_is_better=False,
        gates=False,
    ),
    "citation_recall": AnswerMeasure(
        "Citation recall",
        "Statements that the passages they cite support",
        lambda answer: (answer.backed, answer.statements),
    ),
    "citation_precision": AnswerMeasure(
        "Citation precision",
        "Citations that help to support their statement",
        lambda answer: (answer.earned, answer.citations),
    ),
    "wholly_supported": AnswerMeasure(
        "Wholly supported", "Answers that make statements, all of them supported", _whole
    ),
    "refusals": AnswerMeasure(
        "Refusals",
        "Answers that say “I don't know”, are empty or claim nothing",
        lambda answer: (int(answer.is_refusal), 1),
        more_is_better=False,
    ),
}
OF_CITATIONS = ("citation_recall", "citation_precision")
