from django.db import models

from common.names import NAME_LENGTH
from corpus.models import Dataset, Sentence, Topic


class Method(models.TextChoices):
    EXTRACTIVE = "extractive"
    ABSTRACTIVE = "abstractive"
    HYBRID = "hybrid"
    IMPORTED = "imported"
    PASTED = "pasted"


class System(models.Model):
    """A set of summaries made one way, or imported under one name."""

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="systems")
    name = models.CharField(max_length=NAME_LENGTH)
    method = models.CharField(max_length=20, choices=Method)
    # How the summaries are made. Results quote it, so it never holds a secret.
    settings = models.JSONField(default=dict)
    created_at = models.DateTimeField("created", auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint("dataset", "name", name="one_system_a_name")]

    def __str__(self) -> str:
        return self.name


class Summary(models.Model):
    system = models.ForeignKey(System, models.CASCADE, related_name="summaries")
    topic = models.ForeignKey(Topic, models.CASCADE, related_name="summaries")
    number = models.PositiveIntegerField(default=0)
    text = models.TextField()
    # The source sentences that an extract consists of, or that a hybrid was rewritten from.
    extract = models.ManyToManyField(Sentence, related_name="+")
    # Token use, and what was left out to fit a model's context.
    details = models.JSONField(default=dict)

    class Meta:
        verbose_name_plural = "summaries"
        constraints = [models.UniqueConstraint("system", "topic", "number", name="one_summary_a_number")]


class SummarySentence(models.Model):
    summary = models.ForeignKey(Summary, models.CASCADE, related_name="sentences", db_index=False)
    number = models.PositiveIntegerField()
    text = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint("summary", "number", name="one_summary_sentence_a_number")]
