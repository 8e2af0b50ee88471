from django.db import models
from django.db.models.functions import Cast, Coalesce
from django.urls import reverse

from corpus.models import Dataset, Document, Importable, Retrieval, Sentence, Topic
from corpus.sources import SourceSet
from wherefrom.text.names import NAME_LENGTH


class Method(models.TextChoices):
    EXTRACTIVE = "extractive"
    ABSTRACTIVE = "abstractive"
    HYBRID = "hybrid"
    IMPORTED = "imported"


MADE_HERE = ("extractive", "abstractive", "hybrid")


class System(Importable):
    """A set of summaries made one way, or imported under one name."""

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="systems")
    name = models.CharField(max_length=NAME_LENGTH)
    method = models.CharField(max_length=20, choices=Method)
    # How the summaries are made. Results quote it, so it never holds a secret.
    settings = models.JSONField(default=dict)
    # Nobody named a model, so until it has a summary it follows the operator's setting.
    default_model = models.BooleanField(default=False)
    created_at = models.DateTimeField("created", auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint("dataset", "name", name="one_system_a_name")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("admin:summaries_system_change", args=[self.pk])

    def missing_topics(self) -> models.QuerySet[Topic]:
        """A question that has only answers is none of them: it has no documents to summarize."""
        done = self.summaries.values("topic")
        shared = models.Exists(Document.objects.filter(topic=models.OuterRef("pk"), retrieval=None))
        topics = Topic.objects.filter(models.Q(question="") | shared, dataset=self.dataset_id)
        return topics.exclude(pk__in=done).order_by("pk")

    def open_failures(self) -> models.QuerySet["Failure"]:
        return self.failures.exclude(topic__in=self.summaries.values("topic")).order_by("topic_id")

    def usage(self) -> dict[str, int]:
        """Tokens read and written, failed tries included, and the number of topics that had to be reduced."""
        kinds = ("prompt_tokens", "reply_tokens")
        wasted = self.failures.aggregate(**{f"all_{kind}": models.Sum(kind, default=0) for kind in kinds})
        spent = self.summaries.aggregate(
            **{
                kind: models.Sum(Cast(f"details__{kind}", models.BigIntegerField()), default=0)
                for kind in kinds
            },
            reduced=models.Count("pk", filter=models.Q(details__has_key="left_out")),
        )
        return {key: int(value + wasted.get(f"all_{key}", 0)) for key, value in spent.items()}


class Summary(Importable):
    HIDDEN_BY = ("imported", "system__imported")

    system = models.ForeignKey(System, models.CASCADE, related_name="summaries")
    topic = models.ForeignKey(Topic, models.CASCADE, related_name="summaries")
    number = models.PositiveIntegerField(default=0)
    text = models.TextField()
    # Set on an answer to a question.
    retrieval = models.OneToOneField(Retrieval, models.CASCADE, null=True, related_name="+")
    # The source sentences that an extract consists of, or that a hybrid was rewritten from.
    extract = models.ManyToManyField(Sentence, related_name="+")
    # Token use, and what was left out to fit a model's context.
    details = models.JSONField(default=dict)
    # As a document's.
    file_digest = models.CharField(max_length=64, null=True, default="")  # noqa: DJ001

    class Meta:
        verbose_name_plural = "summaries"
        constraints = [models.UniqueConstraint("system", "topic", "number", name="one_summary_a_number")]

    def __str__(self) -> str:
        return f"Summary of {self.topic} by {self.system}"

    @property
    def dataset(self) -> Dataset:
        return self.system.dataset

    @property
    def source_set(self) -> SourceSet:
        return SourceSet(self.topic_id, self.retrieval_id)


class SummarySentence(models.Model):
    summary = models.ForeignKey(Summary, models.CASCADE, related_name="sentences", db_index=False)
    number = models.PositiveIntegerField()
    text = models.TextField(blank=True)
    # False where an answer declines or claims nothing. That gets no verdict, and is not drawn into a study.
    is_statement = models.BooleanField(default=True)

    class Meta:
        constraints = [models.UniqueConstraint("summary", "number", name="one_summary_sentence_a_number")]


class Failure(models.Model):
    """Why a topic got no summary when it was last tried, and the tokens that all such tries cost."""

    system = models.ForeignKey(System, models.CASCADE, related_name="failures", db_index=False)
    topic = models.ForeignKey(Topic, models.CASCADE, related_name="+")
    reason = models.TextField()
    prompt_tokens = models.BigIntegerField(default=0)
    reply_tokens = models.BigIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint("system", "topic", name="one_failure_a_topic")]


class Score(models.Model):
    """A summary's ROUGE and SMART, kept because comparing every pair of sentences is slow."""

    summary = models.ForeignKey(Summary, models.CASCADE, related_name="scores", db_index=False)
    reference = models.ForeignKey(System, models.CASCADE, related_name="+")
    # How many reference summaries the topic had. A later import may add more.
    references = models.PositiveIntegerField()
    values = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint("summary", "reference", name="one_score_a_reference")]


def listed_systems() -> models.QuerySet[System]:
    return System.objects.filter(dataset__published=True)


def counted_systems() -> models.QuerySet[System]:
    """With `summary_count`."""
    own = Summary.objects.filter(system=models.OuterRef("pk")).values("system")
    count = Coalesce(models.Subquery(own.annotate(count=models.Count("pk")).values("count")), 0)
    return (
        listed_systems().select_related("dataset").annotate(summary_count=count).order_by("-dataset_id", "pk")
    )
