from django.db import models

from accounts.models import User
from corpus.models import Dataset
from jobs.models import Job
from summaries.models import Summary


class Grant(models.Model):
    """Lets someone who is not a coordinator read a dataset."""

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="grants", db_index=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="grants")

    class Meta:
        constraints = [models.UniqueConstraint("dataset", "user", name="one_grant_a_person")]


class Paste(models.Model):
    """Whose a pasted summary is, and the job that finds its sources."""

    summary = models.OneToOneField(Summary, models.CASCADE, related_name="paste")
    author = models.ForeignKey(User, models.SET_NULL, null=True, related_name="pastes")
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
