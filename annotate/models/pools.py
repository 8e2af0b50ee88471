from django.db import models

from annotate.models.studies import Arm


class Pool(models.Model):
    """An arm's statements on one topic, counted when its sample was drawn. Ready-made items have none."""

    arm = models.ForeignKey(Arm, models.CASCADE, related_name="pools", db_index=False)
    topic = models.CharField(max_length=200)
    statements = models.PositiveIntegerField()
    cited = models.PositiveIntegerField()
    # Each statement's chance of being drawn. Topics take turns, so it is lower in a large one.
    chance = models.FloatField(default=1)
    # False in a study of the first release whose sample stands for other statements than the cited ones.
    whole = models.BooleanField(default=True)

    class Meta:
        constraints = [models.UniqueConstraint("arm", "topic", name="one_pool_a_topic")]
