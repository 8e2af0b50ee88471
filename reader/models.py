from django.db import models

from accounts.models import User
from corpus.models import Dataset
from reader.drafts import models as draft_models  # noqa: F401 (Django finds an app's models here.)


class Grant(models.Model):
    """Lets someone who is not a coordinator read a dataset."""

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="grants", db_index=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="grants")

    class Meta:
        constraints = [models.UniqueConstraint("dataset", "user", name="one_grant_a_person")]
