from django.db import models

from common.names import NAME_LENGTH


class Dataset(models.Model):
    name = models.CharField(max_length=NAME_LENGTH, unique=True)
    created_at = models.DateTimeField("created", auto_now_add=True)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name


class Topic(models.Model):
    """The documents that one summary is about."""

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="topics")
    name = models.CharField(max_length=200)
    title = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint("dataset", "name", name="one_topic_a_name")]

    def __str__(self) -> str:
        return self.title or self.name


class Document(models.Model):
    topic = models.ForeignKey(Topic, models.CASCADE, related_name="documents")
    name = models.CharField(max_length=200)
    title = models.TextField(blank=True)
    date = models.CharField(max_length=200, blank=True)
    stream = models.CharField(max_length=200, blank=True)
    url = models.TextField(blank=True)
    text = models.TextField()
    is_snippet = models.BooleanField(default=False)
    digest = models.CharField(max_length=64)

    class Meta:
        constraints = [models.UniqueConstraint("topic", "name", name="one_document_a_name")]

    def __str__(self) -> str:
        return self.title or self.name


class Sentence(models.Model):
    """A stretch of its document's text."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="sentences", db_index=False)
    number = models.PositiveIntegerField()
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()
    kind = models.CharField(max_length=20)

    class Meta:
        constraints = [models.UniqueConstraint("document", "number", name="one_sentence_a_number")]

    @property
    def text(self) -> str:
        return self.document.text[self.start : self.end]
