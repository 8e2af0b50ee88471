from django.db import models

from annotate.models.work import Assignment


class Coding(models.Model):
    """The coordinator's account of why an analyst saw a refutation."""

    assignment = models.OneToOneField(Assignment, models.PROTECT, related_name="coding")
    # Each of these three holds values separated by spaces.
    codes = models.CharField(max_length=100)
    tags = models.CharField(max_length=100, blank=True)
    evals = models.CharField(max_length=5, blank=True)
    note = models.TextField(blank=True)
