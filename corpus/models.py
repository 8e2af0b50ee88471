from typing import ClassVar, Self, TypeVar

from django.db import models
from django.urls import reverse

from wherefrom.text.names import NAME_LENGTH

M = TypeVar("M", bound=models.Model)


class PublishedDatasets(models.Manager["Dataset"]):
    def get_queryset(self) -> models.QuerySet["Dataset"]:
        return super().get_queryset().filter(published=True)


class Dataset(models.Model):
    name = models.CharField(max_length=NAME_LENGTH, unique=True)
    created_at = models.DateTimeField("created", auto_now_add=True)
    # False until its first import ends, and while it is being deleted.
    published = models.BooleanField(default=True)

    objects = PublishedDatasets()
    with_hidden = models.Manager["Dataset"]()

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("admin:corpus_dataset_change", args=[self.pk])


class Import(models.Model):
    """One delivery of rows. They are written in many transactions, and one change here shows them all."""

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="imports")
    published = models.BooleanField(default=False, db_index=True)
    source = models.TextField()
    # What it added. Summing these is quick however large the dataset is.
    topics = models.PositiveIntegerField(default=0)
    documents = models.PositiveIntegerField(default=0)
    sentences = models.PositiveBigIntegerField(default=0)
    message = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)


class Published(models.Manager[M]):
    """Leaves out the rows of unfinished imports. Related managers inherit this."""

    path = "imported"

    def get_queryset(self) -> models.QuerySet[M]:
        return super().get_queryset().exclude(**{f"{self.path}__in": Import.objects.filter(published=False)})


class PublishedSentences(Published["Sentence"]):
    path = "document__imported"


class Importable(models.Model):
    imported = models.ForeignKey(Import, models.CASCADE, null=True, editable=False, related_name="+")

    objects: ClassVar[Published[Self]] = Published()
    with_hidden: ClassVar[models.Manager[Self]] = models.Manager()

    class Meta:
        abstract = True


class Topic(Importable):
    """The documents that one summary is about."""

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="topics")
    name = models.CharField(max_length=200)
    title = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint("dataset", "name", name="one_topic_a_name")]

    def __str__(self) -> str:
        return self.title or self.name


class Document(Importable):
    """A text that never changes. Its `name` is the id given at import."""

    topic = models.ForeignKey(Topic, models.CASCADE, related_name="documents")
    name = models.CharField(max_length=200)
    title = models.TextField(blank=True)
    date = models.CharField(max_length=200, blank=True)
    stream = models.CharField(max_length=200, blank=True)
    url = models.TextField(blank=True)
    text = models.TextField()
    # A post or stream item: it is shown without context.
    is_snippet = models.BooleanField(default=False)
    digest = models.CharField(max_length=64)

    class Meta:
        constraints = [models.UniqueConstraint("topic", "name", name="one_document_a_name")]

    def __str__(self) -> str:
        return self.title or self.name

    def sentences_in_order(self) -> models.QuerySet["Sentence"]:
        return self.sentences.order_by("number")


class Sentence(models.Model):
    """A stretch of its document's text."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="sentences", db_index=False)
    number = models.PositiveIntegerField()
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()
    kind = models.CharField(max_length=20)

    objects = PublishedSentences()
    with_hidden = models.Manager["Sentence"]()

    class Meta:
        constraints = [models.UniqueConstraint("document", "number", name="one_sentence_a_number")]

    @property
    def text(self) -> str:
        return self.document.text[self.start : self.end]
