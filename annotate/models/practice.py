from django.db import models

from accounts.models import User
from annotate.models.guidelines import Guideline
from annotate.models.studies import Study


class PracticeRound(models.Model):
    """One person's try at the worked examples. It holds no judgment, so it reaches no result."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="practice_rounds", db_index=False)
    annotator = models.ForeignKey(User, models.CASCADE, related_name="practice_rounds")
    number = models.PositiveIntegerField()
    guideline = models.ForeignKey(Guideline, models.PROTECT, related_name="+", db_index=False)
    # A [support, refute] pair of labels for each example answered so far.
    answers = models.JSONField(default=list)
    # The percentage that were right. None until the round is over.
    score = models.PositiveSmallIntegerField(null=True)
    passed = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint("study", "annotator", "number", name="one_round_a_number")]
