from typing import ClassVar, Self, TypeVar

from django.db import models
from django.urls import reverse

from common.staging import DELETED, Publishable
from wherefrom.text.names import NAME_LENGTH

M = TypeVar("M", bound=models.Model)

IMPORTING = "importing"
# The source of a date that a coordinator set.
CORRECTED = "corrected"


class Dataset(Publishable):
    """Hidden until its first import ends."""

    lock = IMPORTING

    name = models.CharField(max_length=NAME_LENGTH, unique=True)
    created_at = models.DateTimeField("created", auto_now_add=True)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("admin:corpus_dataset_change", args=[self.pk])


class Import(Publishable):
    """One delivery of rows. They are written in many transactions, and one change here shows them all."""

    lock = IMPORTING

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="imports")
    published = models.BooleanField(default=False, db_index=True)
    source = models.TextField()
    # What it added. Summing these is quick however large the dataset is.
    topics = models.PositiveIntegerField(default=0)
    documents = models.PositiveIntegerField(default=0)
    sentences = models.PositiveBigIntegerField(default=0)
    message = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"Import of {self.source}"


class Imported(models.Manager[M]):
    """Leaves out the rows of hidden imports, to which the model's `HIDDEN_BY` leads."""

    def get_queryset(self) -> models.QuerySet[M]:
        rows = super().get_queryset()
        for path in self.model.HIDDEN_BY:  # type: ignore[attr-defined]
            rows = rows.exclude(**{f"{path}__in": Import.with_hidden.filter(published=False)})
        return rows


class Importable(models.Model):
    HIDDEN_BY: ClassVar[tuple[str, ...]] = ("imported",)

    imported = models.ForeignKey(Import, models.CASCADE, null=True, editable=False, related_name="+")

    objects: ClassVar[Imported[Self]] = Imported()
    with_hidden: ClassVar[models.Manager[Self]] = models.Manager()

    class Meta:
        abstract = True

    def hide(self) -> None:
        """The first half of deleting: the row moves to an import that is never published."""
        unseen = Import.with_hidden.create(dataset=self.dataset)  # type: ignore[attr-defined]
        freed = {"name": f"{DELETED}{self.pk}"} if hasattr(self, "name") else {}
        type(self).with_hidden.filter(pk=self.pk).update(imported=unseen, **freed)


class Topic(Importable):
    """The documents that one summary is about, or a question that systems have answered."""

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="topics")
    name = models.CharField(max_length=200)
    title = models.TextField(blank=True)
    question = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint("dataset", "name", name="one_topic_a_name")]

    def __str__(self) -> str:
        return self.title or self.name


class Retrieval(Importable):
    """The passages that one answer was given, which may be none. Nothing else is checked against them."""

    topic = models.ForeignKey(Topic, models.CASCADE, related_name="retrievals")


class Document(Importable):
    """A text that never changes. Its `name` is the id given at import."""

    topic = models.ForeignKey(Topic, models.CASCADE, related_name="documents")
    # Null for a document that all of the topic's summaries share.
    retrieval = models.ForeignKey(
        Retrieval, models.CASCADE, null=True, related_name="passages", db_index=False
    )
    name = models.CharField(max_length=200)
    title = models.TextField(blank=True)
    date = models.CharField(max_length=200, blank=True)
    # CORRECTED, or a `DateSource` of the readers.
    date_source = models.CharField(max_length=20, blank=True)
    stream = models.CharField(max_length=200, blank=True)
    url = models.TextField(blank=True)
    text = models.TextField()
    # A post or stream item: it is shown without context.
    is_snippet = models.BooleanField(default=False)
    # Where in the text each page or slide starts.
    pages = models.JSONField(default=list)
    digest = models.CharField(max_length=64)
    # Of the file that it is the whole text of, or empty. Null if it was stored before files had digests.
    file_digest = models.CharField(max_length=64, null=True, default="")  # noqa: DJ001

    class Meta:
        constraints = [
            models.UniqueConstraint(
                "topic", "name", condition=models.Q(retrieval=None), name="one_document_a_name"
            )
        ]
        # With the nulls in it, SQLite would read every shared document to find those of one topic.
        indexes = [models.Index("retrieval", condition=models.Q(retrieval__isnull=False), name="passages")]

    def __str__(self) -> str:
        return self.title or self.name

    def get_absolute_url(self) -> str:
        return reverse("admin:corpus_document", args=[self.pk])

    @property
    def dataset(self) -> Dataset:
        return self.topic.dataset

    def sentences_in_order(self) -> models.QuerySet["Sentence"]:
        return self.sentences.order_by("number")


class Sentence(models.Model):
    """A stretch of its document's text."""

    HIDDEN_BY = ("document__imported",)

    document = models.ForeignKey(Document, models.CASCADE, related_name="sentences", db_index=False)
    number = models.PositiveIntegerField()
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()
    kind = models.CharField(max_length=20)

    objects = Imported["Sentence"]()
    with_hidden = models.Manager["Sentence"]()

    class Meta:
        constraints = [models.UniqueConstraint("document", "number", name="one_sentence_a_number")]

    @property
    def text(self) -> str:
        return self.document.text[self.start : self.end]
