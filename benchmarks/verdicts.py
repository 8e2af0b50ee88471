"""How often verdicts are right: on summaries that people labelled, and on planted statements.

python -m benchmarks.verdicts DATA [--quick] [--size N] [--fast] [--cache FOLDER]
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from benchmarks.attribution_data import print_header, print_row
from benchmarks.verdicts_data import (
    PLANTED,
    Labelled,
    Planted,
    balanced_accuracy,
    corpus,
    labelled_sets,
    planted_in,
    setting_up,
    shelf_of,
)
from wherefrom.evidence.verdicts.checker import Checker
from wherefrom.evidence.verdicts.records import PROBLEMS, Claim


def labelled(checker: Checker, sets: dict[str, list[Labelled]]) -> None:
    def passes(summary: Labelled) -> bool:
        shelf = shelf_of(checker, summary.documents)
        # A low score is always a problem, and which one is not asked here.
        scores = [checker.support(claim, shelf) for claim in summary.claims]
        if any(score is not None and score < 0.5 for score in scores):
            return False
        return not any(checker.check_one(claim, shelf).verdict in PROBLEMS for claim in summary.claims)

    print_header("Set", "Summaries", "Balanced accuracy", "Standard error")
    rows = []
    for name, summaries in sets.items():
        guesses = list(checker.in_order(passes, summaries))
        rows.append(balanced_accuracy([one.supported for one in summaries], guesses))
        print_row(name, len(summaries), *rows[-1])
    accuracies, errors = np.transpose(rows)
    print_row("mean", "", accuracies.mean(), np.linalg.norm(errors) / len(errors))


def planted(checker: Checker, data: Path, groups: dict[str, Sequence[Planted]]) -> None:
    names = {one.sources for group in groups.values() for one in group}
    shelves = {name: shelf_of(checker, corpus(data, name)) for name in names}

    def verdict(one: Planted) -> str:
        return checker.check_one(Claim(one.statement, tuple(one.before)), shelves[one.sources]).verdict

    print_header("Planted", "False or stale: caught", "Given the right verdict", "True: flagged")
    for name, group in groups.items():
        pairs = list(zip((one.expect for one in group), checker.in_order(verdict, group), strict=True))
        print_row(
            name,
            _share([given in PROBLEMS for expected, given in pairs if expected in PROBLEMS]),
            _share([given == expected for expected, given in pairs if expected in PROBLEMS]),
            _share([given in PROBLEMS for expected, given in pairs if expected == "supported"]),
        )


def _share(hits: list[bool]) -> str:
    return f"{sum(hits)} of {len(hits)}, {np.mean(hits):.0%}"


def main() -> None:
    data, size, checker = setting_up(__doc__)
    own = planted_in(PLANTED)
    groups = {
        "drafts/planted.jsonl": planted_in(data / "drafts" / "planted.jsonl"),
        "ours, used in design": [one for one in own if not one.unseen][: 3 * size],
        "ours, unseen": [one for one in own if one.unseen][: 3 * size],
    }
    planted(checker, data, groups)
    labelled(checker, labelled_sets(data, size))


if __name__ == "__main__":
    main()
