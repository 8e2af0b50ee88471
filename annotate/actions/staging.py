"""Coordinators take turns at making and changing studies, whose rows stay hidden until they are whole."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import count

from django.db import transaction

from annotate.models import Arm, Batch, Study
from common.staging import hold, staging
from corpus.models import Dataset
from wherefrom.errors import Refusal


@contextmanager
def building(study: Study, arms: Sequence[Arm] = ()) -> Iterator[None]:
    """Save a new study hidden, and publish it once the block has filled it."""
    with staging(study.lock):
        refuse_taken_name(study.name)
        # From here on, the study keeps what it is drawn from.
        with transaction.atomic():
            hold(*filter(None, [study.dataset, *(row for arm in arms for row in (arm.system, arm.run))]))
            study.published = False
            study.save()
            Arm.objects.bulk_create(arms)
        yield
        with transaction.atomic():
            Batch.with_hidden.filter(study=study).update(published=True)
            study.publish()


@contextmanager
def changing(study: Study) -> Iterator[None]:
    """Each coordinator sees what the last one did. Batches that the block leaves hidden are purged."""
    with staging(f"study-{study.pk}"):
        if not Study.objects.filter(pk=study.pk).exists():
            raise Refusal(f"The study {study} has just been deleted.")
        study.refresh_from_db()
        yield


def refuse_taken_name(name: str) -> None:
    if Study.objects.filter(name=name).exists():
        raise Refusal(f"There is already a study named {name!r}. Choose another name.")


def free_study_name(dataset: Dataset) -> str:
    taken = set(Study.objects.values_list("name", flat=True))
    return next(name for n in count(1) if (name := f"{dataset.name[:80]}-{n}") not in taken)
