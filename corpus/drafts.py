"""Rows that nobody sees: those of an import under way, and those waiting to be deleted.

One process at a time writes them, under a lock that dies with it. So whatever is hidden when the
lock is taken has been abandoned. This module is also the task that removes it.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db import transaction

from common.db import exclusively
from corpus.models import Dataset, Import
from corpus.purging import purge
from jobs.steps import Report
from wherefrom.errors import Refusal

LOCK = "importing"


@contextmanager
def drafting(dataset_name: str, source: str) -> Iterator[Import]:
    """Rows that point at the draft appear together when the block ends, or are deleted if it fails."""
    with exclusively(LOCK):
        purge(Import.objects.filter(published=False))
        dataset, _ = Dataset.with_hidden.get_or_create(name=dataset_name, defaults={"published": False})
        draft = dataset.imports.create(source=source)
        try:
            yield draft
            _publish(draft)
        except BaseException:
            # Only its own rows: if the connection broke, the lock may have passed to another import.
            purge(Import.objects.filter(pk=draft.pk, published=False))
            purge(Dataset.with_hidden.filter(pk=dataset.pk, published=False, imports=None))
            raise


def step(params: dict[str, Any], part: None, report: Report) -> None:
    with exclusively(LOCK):
        purge(Import.objects.filter(published=False))
        purge(Dataset.with_hidden.filter(published=False))


@transaction.atomic
def _publish(draft: Import) -> None:
    dataset = draft.dataset
    if not Dataset.with_hidden.filter(pk=dataset.pk, name=dataset.name).update(published=True):
        raise Refusal(f"{dataset} was deleted during the import.")
    dataset.published = draft.published = True
    draft.save(force_update=True)
