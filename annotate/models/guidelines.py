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
    body = models.TextField()
    contact = models.CharField(max_length=300, blank=True)
    examples = models.JSONField(default=list)
    created_at = models.DateTimeField("saved", auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint("task", "flavour", "version", name="one_guideline_a_version")]

    def __str__(self) -> str:
        return f"Task {self.task}, {self.flavour}, version {self.version}"
