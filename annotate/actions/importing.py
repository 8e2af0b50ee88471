"""Makes a study from ready-made items, with the judgments that they already have."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any, NamedTuple

from django.db import connection

from accounts.actions import add_user
from accounts.models import User
from annotate.actions.staging import building
from annotate.actions.studies import add_items, new_study
from annotate.items import store_items
from annotate.judgment_files import Contents, ImportedAnswer, read_judgments
from annotate.models import Assignment, Batch, Judgment, Study
from annotate.models.work import new_token
from annotate.sampling import Sample
from annotate.supplement import supplement
from common.db import insert_rows, turn
from jobs.steps import Report, report_nothing
from wherefrom.chunks import chunks
from wherefrom.errors import Refusal


class ImportedStudy(NamedTuple):
    study: Study
    message: str


def import_study(
    data: bytes, file_name: str, *, name: str, task: int, report: Report = report_nothing, **options: Any
) -> ImportedStudy:
    """`options` are those of `annotate.actions.studies.new_study`."""
    study = new_study(name, task, **options)
    contents = read_judgments(data, file_name, task)
    study.simulated |= contents.simulated
    if contents.answers:
        study.state = Study.State.OPEN
    with building(study):
        report(0.4, "Storing items.")
        ids = store_items(study, contents.items)
        report(0.6, "Storing judgments.")
        _store_answers(study, contents.answers, ids, file_name)
        report(1)
    judgments = sum(map(len, contents.answers.values()))
    message = f"Imported {len(ids):,} items and {judgments:,} judgments as {study}."
    return ImportedStudy(study, " ".join([message, *contents.notes]))


def import_items(study: Study, data: bytes, file_name: str, report: Report = report_nothing) -> str:
    """Add a file's items to a study that exists. Those that it already has are not added again."""
    contents = read_items(study, data, file_name)
    report(0.5, "Storing items.")
    return add_items(study, lambda: Sample(contents.items, notes=contents.notes))


def read_items(study: Study, data: bytes, file_name: str) -> Contents:
    contents = read_judgments(data, file_name, study.task)
    if contents.answers:
        raise Refusal(f"{file_name} holds judgments, which can only be imported as a new study.")
    return contents


def _store_answers(
    study: Study, answers: Mapping[str, Mapping[int, ImportedAnswer]], item_ids: list[int], file_name: str
) -> None:
    batches = _batches(study, answers, file_name)
    # Item by item, which is the order in which exports and results read them.
    rows = sorted(
        (item_ids[place], batches[name, answer.group, answer.pick], position, answer)
        for name, by_item in answers.items()
        for position, (place, answer) in enumerate(by_item.items())
    )
    done = Assignment.State.DONE.value
    insert_rows(
        Assignment,
        ("study", "item", "batch", "annotator", "position", "token", "state"),
        ((study.pk, item, *batch, position, new_token(), done) for item, batch, position, _ in rows),
    )
    ids = study.assignments.order_by("pk").values_list("pk", flat=True)
    judged = [(pk, row[-1]) for pk, row in zip(ids, rows, strict=True)]
    adapt = connection.ops.adapt_datetimefield_value
    insert_rows(
        Judgment,
        ("assignment", "support", "refute", "refuting", "comment", "seconds", "judged_at"),
        ((pk, a.support, a.refute, a.refuting, a.comment, a.seconds, adapt(a.judged_at)) for pk, a in judged),
    )
    supplement().store_codings((pk, answer.coding) for pk, answer in judged if answer.coding)


def _batches(
    study: Study, answers: Mapping[str, Mapping[int, ImportedAnswer]], file_name: str
) -> dict[tuple[str, str, str], tuple[int, int]]:
    """The ids of a batch and of its annotator, for each name, group and pick."""
    people = {user.username.lower(): user for user in User.objects.all()}
    batches, spellings = {}, defaultdict(list)
    for names in chunks(answers, 100):
        with turn():
            for name in names:
                key = User.normalize_username(name).lower()
                person = people[key] = people.get(key) or _add_outsider(name, file_name)
                spellings[person.pk].append(name)
                if len(spellings[person.pk]) > 1:
                    raise Refusal(f"{file_name}: {spellings[person.pk]} are one person. Use one spelling.")
                for group, pick in sorted({(answer.group, answer.pick) for answer in answers[name].values()}):
                    batch = Batch.objects.create(
                        study=study, annotator=person, group=group, pick=pick, published=False
                    )
                    batches[name, group, pick] = batch.pk, person.pk
    return batches


def _add_outsider(name: str, file_name: str) -> User:
    try:
        person = add_user(name)
    except Refusal as refusal:
        raise Refusal(f"{file_name}, column annotator: {refusal}") from None
    person.is_active = False
    person.save(update_fields=["is_active"])
    return person
