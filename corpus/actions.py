"""Listing and deleting datasets, and correcting a document's date."""

from collections.abc import Sequence

from django.db.models import Q, QuerySet, Sum

from corpus.models import CORRECTED, Dataset, Document
from jobs.actions import cancel_job
from jobs.models import ACTIVE, Job
from jobs.tasks import delete_in_background
from wherefrom.errors import Refusal
from wherefrom.reading.dates import iso_date, normal_date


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


def typed_date(typed: str) -> str:
    date = normal_date(typed.strip())
    if date and iso_date(date) != date[:10]:
        raise Refusal(f"“{typed}” is not a date that can be read only one way. Write it like 2024-03-01.")
    return date


def correct_date(document: Document, typed: str) -> None:
    """Later imports leave such a date alone."""
    date = typed_date(typed)
    document.date, document.date_source = date, CORRECTED
    Document.objects.filter(pk=document.pk).update(date=date, date_source=CORRECTED)
