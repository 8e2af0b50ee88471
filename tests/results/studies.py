"""Studies written as grids of answers."""

from annotate.actions.importing import import_study
from tests.annotate.factories import csv_of

SUPPORT = {"f": "full_support", "p": "partial_support", "n": "no_support", "u": "unclear", "s": "support"}


def study_of(arms, *, name="pilot", task=2, people=("ann", "bob", "cy"), groups=(), paired=False, **options):
    """Each word is an item and each letter a person's answer: a capital refutes, and a dot is missing."""
    rows = []
    for place, (arm, grid) in enumerate(arms.items()):
        for number, word in enumerate(grid.split()):
            key = f"s{number}" if paired else f"s{place}-{number}"
            item = {"item": key, "arm": arm, "summary": f"Statement {key}.", "eval_1": f"Source {place}."}
            rows += [
                {
                    **item,
                    "annotator": people[person],
                    "group": groups[person] if groups else "",
                    "support": SUPPORT[letter.lower()],
                    "refute": "yes" if letter.isupper() else "no",
                }
                for person, letter in enumerate(word)
                if letter != "."
            ]
    return import_study(csv_of(rows), "grid.csv", name=name, task=task, **options).study


def item(study, key):
    return study.items.get(key=key)
