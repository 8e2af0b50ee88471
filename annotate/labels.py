"""The answers that an analyst can give."""

from django.db import models


class Task(models.IntegerChoices):
    ONE = 1, "Task 1: one sentence in context"
    TWO = 2, "Task 2: three ranked sentences"


SUPPORT_LABELS: dict[int, dict[str, str]] = {
    Task.ONE: {"support": "Support", "no_support": "No support", "unclear": "Unclear"},
    Task.TWO: {
        "full_support": "Full support",
        "partial_support": "Partial support",
        "no_support": "No support",
        "unclear": "Unclear",
    },
}
REFUTE_LABELS = {"no": False, "yes": True}
# A question that was not asked leaves its cell empty.
REFUTE_CELLS = {False: "no", True: "yes", None: ""}


class Pick(models.TextChoices):
    """How a batch's items were chosen."""

    RANDOM = "random"
    LIKELY_REFUTED = "likely-refuted"
    # Picked as likely refuted, and later drawn at random as well.
    BOTH = "both"
