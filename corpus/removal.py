"""Taking an import, a document or a summary out of a dataset, with what was made from it.

Later apps list, in their `removal` module, `USERS` that name what must keep the rows, and `CLEANERS` that
take out what they made from them.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

from django.db import transaction
from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce

from common.parts import supplied
from common.staging import hold
from corpus.actions import active_jobs
from corpus.models import Document, Import, Importable, Retrieval, Sentence, Topic
from jobs.models import Job
from jobs.tasks import delete_in_background
from wherefrom.errors import Refusal
from wherefrom.text.counts import listing

M = TypeVar("M", bound=Importable)

TOPIC_PARTS: tuple[type[Any], ...] = (Document, Retrieval)


@dataclass(frozen=True)
class Removal:
    """Some rows of one model that are to go. Its queries give the same before and after they are hidden."""

    dataset_id: int
    model: type[Import | Importable]
    ids: Sequence[int] | QuerySet[Any, Any]

    def rows(self, model: type[M]) -> QuerySet[M]:
        """The rows of `model` that were chosen, or that the chosen import brought."""
        if self.model is Import:
            return model.with_hidden.filter(imported__in=self.ids)
        if self.model is Retrieval and model is Document:
            return model.with_hidden.filter(retrieval__in=self.ids)
        return model.with_hidden.filter(pk__in=self.ids if model is self.model else ())

    @cached_property
    def sentences(self) -> QuerySet[Sentence]:
        return Sentence.with_hidden.filter(document__in=self.rows(Document))

    @cached_property
    def topics(self) -> QuerySet[Topic]:
        """Those that lose their last document or answer."""
        losing, staying = Q(), []
        for model in TOPIC_PARTS:
            going = self.rows(model)
            losing |= Q(pk__in=going.values("topic"))
            staying.append(model.objects.filter(topic=OuterRef("pk")).exclude(pk__in=going))
        return Topic.with_hidden.filter(losing, *(~Exists(parts) for parts in staying))

    def users(self) -> str:
        return listing(sorted({user for find in supplied("removal", "USERS") for user in find(self)}), most=5)

    def check(self) -> None:
        if users := self.users():
            what = "answers" if self.model is Retrieval else self.model._meta.verbose_name_plural
            raise Refusal(f"Stored {what} cannot be replaced: {users} uses them.")


def why_kept(row: Any) -> str:
    if isinstance(row, Document) and row.retrieval_id:
        return "it is a passage of an answer, and goes only with that answer"
    if users := _removal_of(row).users():
        return f"it is used by {users}"
    job = active_jobs(row.dataset).first()
    return f"the job “{job}” is working on {row.dataset}. Wait for it, or cancel it" if job else ""


@transaction.atomic
def delete_from_dataset(row: Import | Importable) -> Job:
    """Undo an import, or delete a document or summary. It vanishes at once, and a job purges it."""
    removal = _removal_of(row)
    hold(row.dataset)  # type: ignore[union-attr]
    job = delete_in_background([row], why_kept)
    if isinstance(row, Document) and row.imported_id:
        size = removal.sentences.count()
        first = Import.objects.filter(pk=row.imported_id)
        first.update(documents=F("documents") - 1, sentences=F("sentences") - size)
    _clear(removal)
    return job


@transaction.atomic
def take_out(removal: Removal) -> None:
    """For a writer that holds the dataset, and whose staging purges what this hides."""
    removal.check()
    _clear(removal)


def hand_over(parents: QuerySet[Any], children: QuerySet[Any], link: str) -> None:
    """What one import made and a later one has added to belongs to the later one from now on."""
    own = children.filter(**{link: OuterRef("pk")}).order_by("pk")
    parents.filter(Exists(own)).update(imported=Subquery(own.values("imported")[:1]))


def _removal_of(row: Any) -> Removal:
    """An answer and its passages go together."""
    if retrieval := getattr(row, "retrieval_id", None):
        return Removal(row.dataset.pk, Retrieval, [retrieval])
    return Removal(row.dataset.pk, type(row), [row.pk])


def _hide_retrievals(removal: Removal, unseen: Import) -> None:
    passages = removal.rows(Document)
    sizes = passages.values_list("imported").annotate(Count("pk", distinct=True), Count("sentences"))
    for first, documents, sentences in list(sizes):
        Import.objects.filter(pk=first).update(
            documents=F("documents") - documents, sentences=F("sentences") - sentences
        )
    passages.update(imported=unseen)
    removal.rows(Retrieval).update(imported=unseen)


def _clear(removal: Removal) -> None:
    unseen = Import.with_hidden.create(dataset_id=removal.dataset_id)
    for clean in reversed(supplied("removal", "CLEANERS")):
        clean(removal, unseen)
    if removal.model is Retrieval:
        _hide_retrievals(removal, unseen)
    for model in TOPIC_PARTS:
        hand_over(removal.rows(Topic), model.objects.all(), "topic")
    removal.topics.filter(imported__published=True).update(imported=unseen)
    own = Topic.with_hidden.filter(imported=OuterRef("pk")).values("imported").annotate(count=Count("pk"))
    Import.objects.filter(dataset=removal.dataset_id).update(
        topics=Coalesce(Subquery(own.values("count")), 0)
    )
