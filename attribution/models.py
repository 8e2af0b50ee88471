from typing import ClassVar

from django.db import models
from django.urls import reverse

from common.staging import Publishable, Published
from corpus.models import Dataset, Sentence
from summaries.models import SummarySentence
from wherefrom.text.names import NAME_LENGTH

# Starts the names of the system and runs for summaries pasted in the reader. People's names hold no colon.
PASTED = "pasted:"


class Runs(Published["Run"]):
    def listed(self) -> models.QuerySet["Run"]:
        """The runs that lists, exports and studies may use."""
        return self.exclude(name__startswith=PASTED)


class Run(Publishable):
    """A set of citations made one way."""

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="runs")
    name = models.CharField(max_length=NAME_LENGTH)
    method = models.CharField(max_length=20)
    # How the citations are made. Results quote it, so it never holds a secret.
    settings = models.JSONField(default=dict)
    created_at = models.DateTimeField("created", auto_now_add=True)

    objects: ClassVar[Runs] = Runs()

    class Meta:
        constraints = [models.UniqueConstraint("dataset", "name", name="one_run_a_name")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("admin:attribution_run_change", args=[self.pk])


class Assessment(models.Model):
    """A run's view of one summary sentence. It is stored with the citations, and marks the sentence done."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="assessments", db_index=False)
    summary_sentence = models.ForeignKey(SummarySentence, models.CASCADE, related_name="assessments")
    # Whether the cited sentences leave much of the statement unaccounted for.
    weak = models.BooleanField(default=False)
    summac = models.FloatField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint("run", "summary_sentence", name="one_assessment_a_sentence")]


class Citation(models.Model):
    run = models.ForeignKey(Run, models.CASCADE, related_name="citations", db_index=False)
    summary_sentence = models.ForeignKey(SummarySentence, models.CASCADE, related_name="citations")
    rank = models.PositiveSmallIntegerField()
    source = models.ForeignKey(Sentence, models.CASCADE, related_name="+")
    score = models.FloatField(null=True)
    cited = models.BooleanField(default=True)

    class Meta:
        constraints = [models.UniqueConstraint("run", "summary_sentence", "rank", name="one_citation_a_rank")]
