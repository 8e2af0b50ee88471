from django.db import models

from annotate.models.studies import Item
from attribution.models import StoredRuling


class ItemVerdict(StoredRuling):
    """An automatic verdict on the sources that an item shows. It never reaches those who judge."""

    item = models.OneToOneField(Item, models.CASCADE, related_name="automatic_verdict")
    # Ranks items by how likely people are to find them refuted. Null where nothing was checked.
    refutation = models.FloatField(null=True)
