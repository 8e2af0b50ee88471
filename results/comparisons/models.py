from django.db import models
from django.urls import reverse

from annotate.models import Study
from summaries.models import Summary
from wherefrom.text.names import NAME_LENGTH


class StudyComparison(models.Model):
    """Studies whose figures share tables. It stores no figure, so it follows their judgments."""

    name = models.CharField(max_length=NAME_LENGTH, unique=True)
    created_at = models.DateTimeField("created", auto_now_add=True)

    class Meta:
        verbose_name = "comparison"

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("admin:results_studycomparison_change", args=[self.pk])

    def members(self) -> list["ComparedStudy"]:
        shown = self.compared.filter(study__published=True)
        return list(shown.select_related("study__dataset").order_by("pk"))


class ComparedStudy(models.Model):
    comparison = models.ForeignKey(StudyComparison, models.CASCADE, related_name="compared", db_index=False)
    study = models.ForeignKey(Study, models.CASCADE, related_name="+")
    # What the tables call its dataset. Imported items have no other way to say.
    label = models.CharField(max_length=NAME_LENGTH, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint("comparison", "study", name="one_place_in_a_comparison")]

    def __str__(self) -> str:
        return f"{self.study}:{self.label}" if self.label else self.study.name

    @property
    def dataset_label(self) -> str:
        return self.label or (self.study.dataset or self.study).name


class StoredCurve(models.Model):
    """One summary in the reduction experiment."""

    summary = models.ForeignKey(Summary, models.CASCADE, related_name="+", db_index=False)
    model = models.TextField()
    revision = models.CharField(max_length=64)
    # The digest of the summary's documents. Once they differ, the curve no longer counts.
    sources = models.CharField(max_length=32)
    # The fields of a `Curve`.
    statements = models.PositiveIntegerField()
    summac = models.JSONField()
    entailment = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint("summary", "model", name="one_curve_a_model")]
