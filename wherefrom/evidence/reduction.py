"""The paper's reduction experiment: a summary's SummaC score as source sentences go, most neutral first.

SummaC takes maxima over source sentences, so one reading of each pair gives the score at every step.
"""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from wherefrom.errors import Refusal
from wherefrom.models.arrays import Floats
from wherefrom.progress import Progress, unobserved

if TYPE_CHECKING:
    from wherefrom.models.neural import Entailer

LABELS = ("entailment", "neutral", "contradiction")
# The sentences that are needed keep this share of a summary's entailment.
KEPT = 0.95
# Progress is reported, and a job can give way, after this many readings.
READINGS_A_REPORT = 32


class Curve(NamedTuple):
    """Entry k of each list is the figure with the k + 1 least neutral source sentences left."""

    statements: int
    # Zero-shot SummaC: entailment less contradiction.
    summac: list[float]
    entailment: list[float]

    @property
    def needed(self) -> int:
        """How many source sentences are left when the next removal would cost too much entailment."""
        return next(k for k, value in enumerate(self.entailment, 1) if value >= KEPT * self.entailment[-1])

    def place(self, ratio: float) -> int:
        """The entry with `ratio` source sentences left for each summary sentence, or else with all."""
        return min(math.ceil(ratio * self.statements), len(self.summac)) - 1


def reduce_sources(matrix: Floats) -> Curve:
    """From probabilities by source sentence, summary sentence and `LABELS`.

    A source sentence's neutrality is its mean over the summary's sentences.
    """
    order = np.argsort(matrix[:, :, 1].mean(axis=1), kind="stable")
    entailment, _, contradiction = np.maximum.accumulate(matrix[order]).mean(axis=1, dtype=float).T
    return Curve(matrix.shape[1], (entailment - contradiction).tolist(), entailment.tolist())


def entailment_matrix(
    statements: Sequence[str], sources: Sequence[str], scorer: "Entailer", progress: Progress = unobserved
) -> Floats:
    """Reads the source sentences that SummaC does. Neither list may be empty."""
    from wherefrom.evidence.nli import TOO_SHORT

    if missing := [label for label in LABELS if label not in scorer.labels]:
        raise Refusal(f"The experiment needs an NLI model with three labels. This one lacks {missing[0]}.")
    premises = [text for text in sources if len(text) > TOO_SHORT] or sources
    columns = [scorer.labels[label] for label in LABELS]
    matrix = np.empty((len(premises), len(statements), len(LABELS)), np.float32)
    # Sentences of like length are read together, which spares padding.
    by_length = sorted(range(len(premises)), key=lambda row: len(premises[row]))
    size = READINGS_A_REPORT * (1 if scorer.device == "cpu" else 32)
    for place, statement in enumerate(statements):
        for start in range(0, len(premises), size):
            progress((place + start / len(premises)) / len(statements))
            rows = by_length[start : start + size]
            matrix[rows, place] = scorer.probabilities(statement, [premises[row] for row in rows])[:, columns]
    return matrix
