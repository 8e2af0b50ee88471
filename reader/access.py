"""Who may read what. Every page and API route of the reader starts at `open_dataset`."""

from django.core.exceptions import PermissionDenied
from django.db.models import Exists, OuterRef, QuerySet, Subquery
from django.shortcuts import get_object_or_404

from accounts.models import Role, User
from annotate.models import Assignment, Study
from corpus.models import Dataset, Topic

GRANTEES = User.objects.filter(role=Role.ANALYST, is_active=True)


def study_in_the_way(user: User | OuterRef, dataset: Dataset | OuterRef) -> Subquery:
    """The name of an unfinished study of the dataset in which the person has work, done or not."""
    work = Assignment.objects.filter(study=OuterRef("pk"), annotator=user)
    studies = Study.objects.filter(Exists(work.exclude(state=Assignment.State.WITHDRAWN)), dataset=dataset)
    return Subquery(studies.exclude(state__in=Study.FINISHED).order_by("pk").values("name")[:1])


def listed_datasets(user: User) -> QuerySet[Dataset]:
    """The datasets that the person may know of. `judging` names a study that keeps them out of one."""
    datasets = Dataset.objects.all() if user.is_coordinator else Dataset.objects.filter(grants__user=user)
    return datasets.annotate(judging=study_in_the_way(user, OuterRef("pk")))


def open_dataset(user: User, name: str, *, to_share: bool = False) -> Dataset:
    dataset = get_object_or_404(listed_datasets(user), name=name)
    if study := dataset.judging:  # type: ignore[attr-defined]
        raise PermissionDenied(
            f"You are judging the study “{study}”, and the reader would show you which system wrote what. "
            "This dataset opens to you when the study is closed."
        )
    if to_share and not user.is_coordinator:
        raise PermissionDenied("Only a coordinator can give access.")
    return dataset


def open_topic(user: User, dataset: str, topic: int) -> Topic:
    return get_object_or_404(open_dataset(user, dataset).topics, pk=topic)
