from django.db import models

from annotate.labels import Task


class Flavour(models.TextChoices):
    NEWS = "news", "News and reports"
    SOCIAL = "social", "Social posts"


class Guideline(models.Model):
    """One version of the instructions for a task. An edit makes a new version."""

    task = models.PositiveSmallIntegerField(choices=Task)
    flavour = models.CharField(max_length=20, choices=Flavour)
    version = models.PositiveIntegerField()
    # Markdown: the instructions, the meaning of each support label and of `refute`, and common questions.
    body = models.TextField()
    definitions = models.JSONField(default=dict)
    questions = models.TextField(blank=True)
    contact = models.CharField(max_length=300, blank=True)
    # Each holds the fields of `annotate.guidelines.examples.Example`.
    examples = models.JSONField(default=list)
    note = models.CharField("what changed", max_length=200, blank=True)
    created_at = models.DateTimeField("saved", auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint("task", "flavour", "version", name="one_guideline_a_version")]

    def __str__(self) -> str:
        return f"Task {self.task}, {self.flavour}, version {self.version}"
