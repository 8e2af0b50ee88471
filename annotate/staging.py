"""Long writes that never hold up judging, yet appear whole or not at all.

Rows go in under a hidden study or batch, a short transaction at a time. The writer holds a lock that dies
with its process, so whatever the next holder finds hidden was abandoned, and is removed.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from django.db import connection, models, transaction

from accounts.models import User
from annotate.models import Assignment, Batch, Coding, Judgment, Study
from common.db import chunks, exclusively, insert_rows, turn
from common.errors import Refusal

ROWS_A_TURN = 2500


@contextmanager
def building(study: Study) -> Iterator[None]:
    """Save a new study hidden, and publish it once the block has filled it."""
    with exclusively("studies"):
        remove_hidden_studies()
        refuse_taken_name(study.name)
        study.published = False
        study.save()
        try:
            yield
            with transaction.atomic():
                Batch.with_hidden.filter(study=study).update(published=True)
                study.published = True
                study.save()
        finally:
            remove_hidden_studies()


@contextmanager
def changing(study: Study) -> Iterator[None]:
    """Coordinators take turns at a study, and each sees what the last one did."""
    with exclusively(f"study-{study.pk}"):
        if not Study.objects.filter(pk=study.pk).exists():
            raise Refusal(f"The study {study} has just been deleted.")
        study.refresh_from_db()
        _remove_hidden_batches(study)
        try:
            yield
        finally:
            _remove_hidden_batches(study)


def refuse_taken_name(name: str) -> None:
    if Study.objects.filter(name=name).exists():
        raise Refusal(f"There is already a study named {name!r}. Choose another name.")


def insert(model: type[models.Model], fields: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Insert in short turns. The fields that are not named get their defaults."""
    rest = [f for f in model._meta.concrete_fields if not f.primary_key and f.name not in fields]
    defaults = [field.get_db_prep_save(field.get_default(), connection) for field in rest]
    for chunk in chunks(rows, ROWS_A_TURN):
        insert_rows(model, [*fields, *(field.name for field in rest)], [(*row, *defaults) for row in chunk])


def remove_hidden_studies() -> None:
    for study in Study.with_hidden.filter(published=False):
        # Only an import that never ended has judgments in hidden batches.
        drafts = Batch.with_hidden.filter(study=study, published=False)
        newcomers = User.objects.filter(
            pk__in=drafts.values("annotator"), is_active=False, created_at__gte=study.created_at
        )
        newcomer_ids = list(newcomers.values_list("pk", flat=True))
        for model in (Coding, Judgment):
            _delete_in_turns(model.objects.filter(assignment__batch__in=drafts))
        _delete_in_turns(study.assignments.all())
        _delete_in_turns(study.items.all())
        with transaction.atomic():
            study.delete()
            User.objects.filter(pk__in=newcomer_ids, batches=None).delete()


def _remove_hidden_batches(study: Study) -> None:
    for batch in Batch.with_hidden.filter(study=study, published=False):
        _delete_in_turns(Assignment.objects.filter(batch=batch))
        batch.delete()


def _delete_in_turns(rows: models.QuerySet[Any]) -> None:
    for ids in chunks(list(rows.values_list("pk", flat=True)), 900):
        with turn():
            rows.model.objects.filter(pk__in=ids).only("pk").delete()
