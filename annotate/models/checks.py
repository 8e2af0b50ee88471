from django.db import models

from annotate.models.studies import Item, Study


class OwnCheck(models.Model):
    """A check item that a coordinator made, for as long as it is handed out. The item outlasts this row."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="own_checks")
    item = models.OneToOneField(Item, models.CASCADE, related_name="+")
