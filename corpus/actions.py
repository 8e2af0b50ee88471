"""Listing and deleting datasets."""

from collections.abc import Sequence

from django.db.models import Q, QuerySet, Sum

from corpus.models import Dataset
from jobs.actions import cancel_job
from jobs.models import ACTIVE, Job
from jobs.tasks import delete_in_background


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


def delete_datasets(datasets: Sequence[Dataset]) -> Job:
    working = [job for dataset in datasets for job in active_jobs(dataset)]
    deletion = delete_in_background(datasets)
    for job in working:
        cancel_job(job)
    return deletion
