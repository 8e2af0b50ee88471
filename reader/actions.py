"""Sharing a dataset."""

from collections.abc import Iterable

from django.db import transaction

from accounts.models import User
from corpus.models import Dataset
from reader.models import Grant


@transaction.atomic
def share_dataset(dataset: Dataset, people: Iterable[User]) -> None:
    """Let exactly these people read the dataset, besides the coordinators."""
    people = list(people)
    dataset.grants.exclude(user__in=people).delete()
    Grant.objects.bulk_create((Grant(dataset=dataset, user=user) for user in people), ignore_conflicts=True)
