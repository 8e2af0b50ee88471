"""Listing and deleting datasets."""

from collections.abc import Iterable

from django.db import transaction
from django.db.models import Q, QuerySet, Sum

from common.db import dependents
from corpus import drafts
from corpus.models import Dataset
from jobs.actions import cancel_job, start_job
from jobs.models import ACTIVE, Job
from wherefrom.errors import Refusal


def sized_datasets() -> QuerySet[Dataset]:
    """Datasets with `topic_count`, `document_count` and `sentence_count`."""
    sizes = {
        f"{kind}_count": Sum(f"imports__{kind}s", filter=Q(imports__published=True), default=0)
        for kind in ("topic", "document", "sentence")
    }
    return Dataset.objects.annotate(**sizes).order_by("name")


def active_jobs(dataset: Dataset) -> QuerySet[Job]:
    about = Q(params__dataset=dataset.pk) | Q(params__into=dataset.name)
    return Job.objects.filter(about, state__in=ACTIVE).order_by("pk")


@transaction.atomic
def delete_datasets(datasets: Iterable[Dataset]) -> None:
    """Hide them all and free their names at once, or refuse. A job then removes their rows."""
    chosen = Dataset.objects.filter(pk__in=[dataset.pk for dataset in datasets])
    for dataset in chosen.select_for_update():
        if users := dependents(dataset):
            listing = ", ".join(f"{user._meta.verbose_name} “{user}”" for user in users[:5])
            raise Refusal(f"“{dataset}” cannot be deleted, because it is used by {listing}.")
        for job in active_jobs(dataset):
            cancel_job(job)
        # No name that a person gives holds a colon.
        chosen.filter(pk=dataset.pk).update(published=False, name=f"deleted:{dataset.pk}")
        start_job(drafts.__name__, f"Delete {dataset}", {"deleted": dataset.pk})
