"""Sharing a dataset, and pasting a summary."""

from collections.abc import Iterable

from django.db import transaction

from accounts.models import User
from attribution.actions import attribute_pasted
from corpus.models import Dataset, Topic
from jobs.actions import cancel_job, retry_job
from jobs.models import ACTIVE
from reader.models import Grant, Paste
from wherefrom.errors import Refusal

MAX_WAITING_PASTES = 5


@transaction.atomic
def share_dataset(dataset: Dataset, people: Iterable[User]) -> None:
    """Let exactly these people read the dataset, besides the coordinators."""
    people = list(people)
    dataset.grants.exclude(user__in=people).delete()
    Grant.objects.bulk_create((Grant(dataset=dataset, user=user) for user in people), ignore_conflicts=True)


@transaction.atomic
def paste_summary(author: User, topic: Topic, text: str) -> Paste:
    if author.pastes.filter(job__state__in=ACTIVE).count() >= MAX_WAITING_PASTES:
        raise Refusal(f"{MAX_WAITING_PASTES} of your summaries are still waiting. Let one finish first.")
    summary, job = attribute_pasted(topic, text)
    return Paste.objects.create(summary=summary, author=author, job=job)


def retry_paste(paste: Paste) -> None:
    if paste.job is None:
        raise Refusal("The job of this summary has been deleted. Paste the summary again.")
    retry_job(paste.job)


@transaction.atomic
def delete_paste(paste: Paste) -> None:
    if paste.job and paste.job.is_active:
        cancel_job(paste.job)
    paste.summary.delete()
