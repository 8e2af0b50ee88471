from django.db import models

from common.names import NAME_LENGTH
from corpus.models import Dataset, Sentence
from summaries.models import SummarySentence


class Run(models.Model):
    """A set of citations made one way."""

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="runs")
    name = models.CharField(max_length=NAME_LENGTH)
    method = models.CharField(max_length=20)
    # How the citations are made. Results quote it, so it never holds a secret.
    settings = models.JSONField(default=dict)
    created_at = models.DateTimeField("created", auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint("dataset", "name", name="one_run_a_name")]

    def __str__(self) -> str:
        return self.name


class Citation(models.Model):
    run = models.ForeignKey(Run, models.CASCADE, related_name="citations", db_index=False)
    summary_sentence = models.ForeignKey(SummarySentence, models.CASCADE, related_name="citations")
    rank = models.PositiveSmallIntegerField()
    source = models.ForeignKey(Sentence, models.CASCADE, related_name="+")
    score = models.FloatField(null=True)
    cited = models.BooleanField(default=True)

    class Meta:
        constraints = [models.UniqueConstraint("run", "summary_sentence", "rank", name="one_citation_a_rank")]
