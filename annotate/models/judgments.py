from django.db import models

from annotate.models.guidelines import Guideline
from annotate.models.work import Assignment


class Judgment(models.Model):
    """One answer. A change adds a row, and only the current one counts."""

    class Status(models.TextChoices):
        CURRENT = "current"
        SUPERSEDED = "superseded"
        LATE = "late"

    assignment = models.ForeignKey(Assignment, models.PROTECT, related_name="judgments", db_index=False)
    revision = models.PositiveIntegerField(default=1)
    status = models.CharField(max_length=20, choices=Status, default=Status.CURRENT)
    support = models.CharField(max_length=20)
    # None where an imported file shows that the question was not asked.
    refute = models.BooleanField(default=False, null=True)
    # The EVAL sentences that the analyst says refute, such as "1 3".
    refuting = models.TextField(blank=True)
    comment = models.TextField(blank=True)
    seconds = models.FloatField(null=True)
    judged_at = models.DateTimeField(null=True)
    # Chosen by the sender, so that an answer sent twice is stored once.
    submission = models.CharField(max_length=64, blank=True)
    guideline = models.ForeignKey(Guideline, models.PROTECT, null=True, related_name="+", db_index=False)

    class Meta:
        constraints = [
            models.UniqueConstraint("assignment", "revision", name="one_judgment_a_revision"),
            models.UniqueConstraint(
                "assignment", condition=models.Q(status="current"), name="one_current_judgment"
            ),
        ]
