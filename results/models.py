from django.db import models

from accounts.models import User
from annotate.models import Assignment, Item, Judgment, Study


class Coding(models.Model):
    """The coordinator's account of why an analyst saw a refutation."""

    assignment = models.OneToOneField(Assignment, models.PROTECT, related_name="coding")
    # The revision of the answer that was coded.
    revision = models.PositiveIntegerField(default=1)
    # Each of these three holds values separated by spaces.
    codes = models.CharField(max_length=100)
    tags = models.CharField(max_length=100, blank=True)
    evals = models.TextField(blank=True)
    note = models.TextField(blank=True)

    class Meta:
        db_table = "annotate_coding"


class Adjudication(models.Model):
    """The coordinator's label for an item. It stands beside the judgments, and changes no rate."""

    item = models.OneToOneField(Item, models.PROTECT, related_name="adjudication")
    support = models.CharField(max_length=20)
    refute = models.BooleanField()
    note = models.TextField(blank=True)
    # The ids of the judgments that were weighed. The decision lapses once any other counts.
    seen = models.JSONField(default=list)
    decided_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    decided_at = models.DateTimeField(auto_now=True)


class Exclusion(models.Model):
    """Leaves one person's answers out of a study's results. The answers stay."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="+", db_index=False)
    person = models.ForeignKey(User, models.CASCADE, related_name="+")
    reason = models.TextField()
    # None if a command did it.
    excluded_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    excluded_at = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = [models.UniqueConstraint("study", "person", name="one_exclusion_a_person")]

    def __str__(self) -> str:
        return f"{self.person} in the study {self.study}"


def counted_judgments(study: Study | None = None) -> models.QuerySet[Judgment]:
    """Current answers to real items, by people who are not excluded from their study."""
    excluded = Exclusion.objects.filter(
        study=models.OuterRef("assignment__study"), person=models.OuterRef("assignment__annotator")
    )
    counted = Judgment.objects.filter(
        ~models.Exists(excluded), status=Judgment.Status.CURRENT, assignment__item__expected_support=""
    )
    return counted.filter(assignment__study=study) if study else counted
