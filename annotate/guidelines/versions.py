"""Guidelines never change. An edit is a new version, and each judgment names the one that it followed."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict

from django.db import transaction

from annotate.guidelines.defaults import default_content
from annotate.guidelines.examples import Example
from annotate.labels import SUPPORT_LABELS, Task
from annotate.models import Guideline, Study
from annotate.models.guidelines import Flavour
from wherefrom.errors import Refusal

MAX_TEXT = 50_000
MAX_SENTENCE = 2000
MAX_EXAMPLES = 100


def current_guideline(task: int, flavour: str) -> Guideline:
    """The newest version. The first is made from the built-in texts when it is first wanted."""
    versions = Guideline.objects.filter(task=task, flavour=flavour)
    if newest := versions.order_by("version").last():
        return newest
    content = {**default_content(task, flavour), "note": "Built-in text"}
    return versions.get_or_create(task=task, flavour=flavour, version=1, defaults=content)[0]


def current_guidelines() -> list[Guideline]:
    return [current_guideline(task, flavour) for task in Task.values for flavour in Flavour.values]


def defined_terms(task: int) -> dict[str, str]:
    return SUPPORT_LABELS[task] | {"refute": "Refute"}


@transaction.atomic
def revise_guideline(
    old: Guideline,
    *,
    body: str,
    definitions: dict[str, str],
    examples: Sequence[Example],
    questions: str = "",
    contact: str = "",
    note: str = "",
    studies: Iterable[Study] = (),
) -> Guideline:
    """Save a new version, unless nothing changed, and move `studies` to it."""
    studies = list(studies)
    _check(old.task, definitions, examples, studies)
    content = {
        "body": body,
        "definitions": definitions,
        "examples": [asdict(example) for example in examples],
        "questions": questions,
        "contact": contact,
    }
    # Editors take turns on the first version's row, so that two cannot choose one number.
    Guideline.objects.select_for_update(no_key=True).get(task=old.task, flavour=old.flavour, version=1)
    new = current_guideline(old.task, old.flavour)
    if any(getattr(new, name) != value for name, value in content.items()):
        new = Guideline.objects.create(
            task=old.task, flavour=old.flavour, version=new.version + 1, note=note, **content
        )
    Study.objects.filter(pk__in=[study.pk for study in studies]).update(guideline=new)
    return new


def _check(task: int, definitions: dict[str, str], examples: Sequence[Example], studies: list[Study]) -> None:
    if definitions.keys() != defined_terms(task).keys():
        raise Refusal(f"Give one definition for each of: {', '.join(defined_terms(task))}.")
    if not 1 <= len(examples) <= MAX_EXAMPLES:
        raise Refusal(f"Guidelines hold 1 to {MAX_EXAMPLES} examples.")
    for example in examples:
        example.check(task)
    if other := [study.name for study in studies if study.task != task]:
        raise Refusal(f"These guidelines are for Task {task}, and {other[0]} is not.")
