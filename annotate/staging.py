"""Long writes that never hold up judging, yet appear whole or not at all.

Rows go in under a hidden study or batch, a short transaction at a time. The writer holds a lock that dies
with its process, so whatever the next holder finds hidden was abandoned, and is removed.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from django.db import IntegrityError, connection, models, transaction

from accounts.models import User
from annotate.models import Batch, Coding, Judgment, Study
from common.db import exclusively, insert_rows
from corpus.purging import purge
from wherefrom.chunks import chunks
from wherefrom.errors import Refusal

ROWS_A_TURN = 2500
CHARACTERS_A_TURN = 20_000_000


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
    names = [*fields, *(field.name for field in rest)]
    for chunk in chunks(rows, ROWS_A_TURN):
        characters = sum(len(cell) for row in chunk for cell in row if isinstance(cell, str))
        for part in chunks(chunk, len(chunk) * CHARACTERS_A_TURN // max(characters, 1) or 1):
            insert_rows(model, names, [(*row, *defaults) for row in part])


def remove_hidden_studies() -> None:
    for study in Study.with_hidden.filter(published=False):
        # Only an import that never ended has judgments in hidden batches. It may have added accounts too.
        drafts = dict(Batch.with_hidden.filter(study=study, published=False).values_list("pk", "annotator"))
        for batch in drafts:
            purge(Coding.objects.filter(assignment__batch=batch))
            purge(Judgment.objects.filter(assignment__batch=batch))
        try:
            purge(study.assignments.all())
        except IntegrityError:
            # An answer arrived just as the study was being deleted, and the answer wins.
            Study.with_hidden.filter(pk=study.pk).update(published=True)
            continue
        purge(study.items.all())
        with transaction.atomic():
            study.delete()
            newcomers = User.objects.filter(is_active=False, created_at__gte=study.created_at, batches=None)
            newcomers.filter(pk__in=drafts.values()).delete()


def _remove_hidden_batches(study: Study) -> None:
    purge(Batch.with_hidden.filter(study=study, published=False))
