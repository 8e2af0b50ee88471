"""An import under way: hidden until it is published, and removed if it never is."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.db import transaction
from django.db.models import Q
from django.db.models.functions import Now

from common.db import turn
from corpus.models import Dataset, Import
from corpus.purging import purge
from jobs.models import SILENCE


@contextmanager
def drafting(dataset_name: str, waiting: Callable[[], None]) -> Iterator[Import]:
    """Rows that point at the draft appear together when the block ends, or are deleted if it fails.

    Imports into one dataset take turns, so each sees all that the last one stored.
    """
    discard_abandoned(dataset_name)
    while (draft := _open(dataset_name)) is None:
        waiting()
        time.sleep(0.2)
        discard_abandoned(dataset_name)
    try:
        yield draft
        with writing(draft):
            Import.objects.filter(pk=draft.pk).update(published=True)
            Dataset.with_hidden.filter(pk=draft.dataset_id).update(published=True)
    except BaseException:
        Import.objects.filter(pk=draft.pk).update(seen_at=None)
        discard_abandoned(dataset_name)
        raise
    draft.dataset.published = True


@contextmanager
def writing(draft: Import) -> Iterator[None]:
    """One short transaction, which also tells others that the draft's writer is alive."""
    with turn():
        if not Import.objects.filter(pk=draft.pk, seen_at__isnull=False).update(seen_at=Now()):
            raise TimeoutError("The import stood still for so long that another one took its place.")
        yield


def discard_abandoned(dataset_name: str) -> None:
    drafts = Import.objects.filter(dataset__name=dataset_name, published=False)
    abandoned = drafts.filter(Q(seen_at=None) | Q(seen_at__lt=Now() - SILENCE))
    if abandoned.exists():
        # Should its writer wake up, it can now neither add to the draft nor publish it.
        drafts.filter(seen_at__lt=Now() - SILENCE).update(seen_at=None)
        purge(drafts.filter(seen_at=None))
        with transaction.atomic():
            unborn = (
                Dataset.with_hidden.select_for_update().filter(name=dataset_name, published=False).first()
            )
            if unborn and not unborn.imports.exists():
                unborn.delete()


@transaction.atomic
def _open(dataset_name: str) -> Import | None:
    datasets = Dataset.with_hidden.select_for_update(no_key=True)
    dataset, _ = datasets.get_or_create(name=dataset_name, defaults={"published": False})
    if dataset.imports.filter(published=False).exists():
        return None
    return dataset.imports.create(seen_at=Now())
