"""Studies written as grids of answers."""

import json

from annotate.actions.assigning import assign
from annotate.actions.importing import import_study
from annotate.models import ItemVerdict
from attribution.models import Verifier
from results.findings import Scope, find_results
from tests.annotate.factories import csv_of, judge, make_people
from tests.attribution.factories import make_run
from tests.corpus.factories import make_dataset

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


def figures(study, **scope):
    return json.loads(json.dumps(find_results(study, Scope(**scope)).as_json(), allow_nan=False))


def dataset_of(sizes):
    """A topic of each size, and the run `all`, which cites every statement."""
    topics = [
        {
            "topic": f"t{number}",
            "documents": [
                {"id": "d", "sentences": [f"Town {number} signed clause {n}." for n in range(size)]}
            ],
            "summaries": [
                {"system": "human", "sentences": [f"Town {number} has clause {n}." for n in range(size)]}
            ],
        }
        for number, size in enumerate(sizes)
    ]
    dataset = make_dataset("towns", topics)
    make_run(dataset, "all")
    return dataset


def answer(study, supported, refuted=lambda item: False, most=None, **filters):
    """Judge what is pending, in each person's order."""
    pending = study.assignments.filter(state="pending", **filters).select_related("study", "item")
    for each in pending.order_by("position", "pk")[:most]:
        judge(
            each, support="full_support" if supported(each.item) else "no_support", refute=refuted(each.item)
        )
    return study


def judge_all(study, supported):
    assign(study, make_people("ann"), 1)
    return answer(study, supported)


def verify(study, score, refutation):
    verifier = Verifier.objects.create(digest="d", request="r", settings={"model": "invented/model"})
    ItemVerdict.objects.bulk_create(
        ItemVerdict(
            item=item, verifier=verifier, verdict="supported", score=score(item), refutation=refutation(item)
        )
        for item in study.items.all()
    )
    return study
