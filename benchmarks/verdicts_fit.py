"""Fits the weights of a verdict's score, and shows how they do on a set that was left out of the fit.

python -m benchmarks.verdicts_fit DATA [--quick] [--size N] [--fast] [--cache FOLDER]
"""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from benchmarks.attribution_data import print_header, print_row
from benchmarks.verdicts_data import Labelled, balanced_accuracy, labelled_sets, setting_up, shelf_of
from wherefrom.evidence.verdicts import conflicts
from wherefrom.evidence.verdicts.cases import WEIGHTS, Case
from wherefrom.evidence.verdicts.checker import Checker
from wherefrom.evidence.verdicts.claims import claims_something, standalone
from wherefrom.evidence.verdicts.local import REFUTED
from wherefrom.models.arrays import Floats

BANDS = (0, 0.2, 0.35, 0.5, 0.65, 0.8, 1)


class Measured:
    """A summary's features, with a row for each statement. Its score is that of its weakest statement."""

    def __init__(self, checker: Checker, summary: Labelled) -> None:
        shelf = shelf_of(checker, summary.documents)
        statements = [standalone(claim) for claim in summary.claims if claims_something(claim)]
        cases = [Case(text, shelf.search(text), checker.judge.readings) for text in statements]
        self.supported = summary.supported
        self.rows = np.array([list(case.features().values()) for case in cases if not case.is_copied])
        self.misstated = any(conflicts.misstated(case) for case in cases)

    def log_odds(self, weights: Floats) -> float:
        return float((self.rows @ weights).min()) if len(self.rows) else 4

    def score(self, weights: Floats) -> float:
        return min(float(expit(self.log_odds(weights))), REFUTED if self.misstated else 1)


def fit(summaries: Sequence[Measured]) -> Floats:
    def loss(weights: Floats) -> float:
        margins = [one.log_odds(weights) * (1 if one.supported else -1) for one in summaries]
        return np.logaddexp(0, np.negative(margins)).sum() + (weights[1:] ** 2).sum() / 2

    return minimize(loss, np.array(list(WEIGHTS.values()))).x


def main() -> None:
    data, size, checker = setting_up(__doc__)
    sets = {
        name: list(checker.in_order(partial(Measured, checker), summaries))
        for name, summaries in labelled_sets(data, size).items()
    }
    print_header("Left out of the fit", "Summaries", "Balanced accuracy", "Standard error")
    rows, scores, truth = [], [], []
    for name, own in sets.items():
        weights = fit([one for other in sets if other != name for one in sets[other]])
        scores += [one.score(weights) for one in own]
        truth += [one.supported for one in own]
        rows.append(balanced_accuracy(truth[-len(own) :], [score >= 0.5 for score in scores[-len(own) :]]))
        print_row(name, len(own), *rows[-1])
    accuracies, errors = np.transpose(rows)
    print_row("mean", "", accuracies.mean(), np.linalg.norm(errors) / len(errors))
    print_header("Score", "Summaries", "Mean score", "Share supported")
    for low, high in pairwise(BANDS):
        if inside := [pair for pair in zip(scores, truth, strict=True) if low < pair[0] <= high]:
            print_row(f"{low} to {high}", len(inside), *np.mean(inside, axis=0))
    weights = fit([one for own in sets.values() for one in own])
    print("\nWEIGHTS =", dict(zip(WEIGHTS, weights.round(3).tolist(), strict=True)))


if __name__ == "__main__":
    main()
