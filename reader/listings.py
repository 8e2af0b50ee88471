"""The lists that lead to a topic."""

from django.db.models import Exists, F, Func, IntegerField, OuterRef, Q, QuerySet, Subquery

from accounts.models import User
from corpus.models import Dataset, Document, Topic
from reader.access import GRANTEES, listed_datasets, study_in_the_way
from summaries.models import Summary


def count(rows: QuerySet) -> Subquery:
    return Subquery(rows.order_by().values(n=Func(F("pk"), function="COUNT", output_field=IntegerField())))


def dataset_list(user: User) -> QuerySet[Dataset]:
    return listed_datasets(user).annotate(topic_count=count(Topic.objects.filter(dataset=OuterRef("pk"))))


def topic_list(dataset: Dataset, search: str = "") -> QuerySet[Topic]:
    topics = dataset.topics.filter(Q(name__icontains=search) | Q(title__icontains=search))
    return topics.order_by("pk").annotate(
        document_count=count(Document.objects.filter(topic=OuterRef("pk"))),
        summary_count=count(Summary.objects.filter(topic=OuterRef("pk"))),
    )


def people_list(dataset: Dataset) -> QuerySet[User]:
    """Everyone who can be given access, with whether they have it and what keeps them out all the same."""
    return GRANTEES.annotate(
        granted=Exists(dataset.grants.filter(user=OuterRef("pk"))),
        judging=study_in_the_way(OuterRef(OuterRef("pk")), dataset),
    )


def neighbours(topic: Topic, reach: int = 8) -> tuple[list[Topic], list[Topic]]:
    """The topics just before and just after this one, nearest first."""
    topics = topic.dataset.topics
    return (
        list(topics.filter(pk__lt=topic.pk).order_by("-pk")[:reach]),
        list(topics.filter(pk__gt=topic.pk).order_by("pk")[:reach]),
    )
