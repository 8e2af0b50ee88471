from django.db import models

from accounts.models import User
from annotate.models import Item


class Adjudication(models.Model):
    """The coordinator's label for an item. It stands beside the judgments, and changes no rate."""

    item = models.OneToOneField(Item, models.PROTECT, related_name="adjudication")
    support = models.CharField(max_length=20)
    refute = models.BooleanField()
    note = models.TextField(blank=True)
    decided_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    decided_at = models.DateTimeField(auto_now=True)
