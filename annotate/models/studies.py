import secrets

from django.db import models
from django.urls import reverse

from accounts.models import User
from annotate.labels import Task
from annotate.models.guidelines import Guideline
from attribution.models import Run
from common.db import keys_to, purge
from common.staging import Publishable
from corpus.models import Dataset
from summaries.models import SummarySentence, System
from wherefrom.text.names import NAME_LENGTH


class Study(Publishable):
    class State(models.TextChoices):
        DRAFT = "draft"
        OPEN = "open"
        PAUSED = "paused"
        CLOSED = "closed"
        ARCHIVED = "archived"

    FINISHED = (State.CLOSED, State.ARCHIVED)

    name = models.CharField(max_length=NAME_LENGTH, unique=True)
    task = models.PositiveSmallIntegerField(choices=Task)
    # None for imported items.
    dataset = models.ForeignKey(Dataset, models.PROTECT, null=True, related_name="studies")
    state = models.CharField(max_length=20, choices=State, default=State.DRAFT)
    seed = models.BigIntegerField(default=0)
    sample = models.PositiveIntegerField(null=True)
    cited_only = models.BooleanField(default=False)
    highlight = models.BooleanField(default=False)
    practice = models.BooleanField(default=False)
    pass_mark = models.PositiveSmallIntegerField(default=80)
    # How many hidden check items each person gets.
    check_items = models.PositiveSmallIntegerField(default=0)
    # The smallest gap between arms that is worth finding, in points.
    gap = models.PositiveSmallIntegerField(null=True)
    # Planned for one judge an item, which the form for assigning then suggests.
    lean = models.BooleanField(default=False)
    guideline = models.ForeignKey(Guideline, models.PROTECT, related_name="studies")
    # Makes its pseudonyms. Unlike the secret key, it travels with a backup.
    salt = models.CharField(max_length=64, default=secrets.token_hex, editable=False)
    simulated = models.BooleanField(default=False)
    created_at = models.DateTimeField("created", auto_now_add=True)

    class Meta:
        verbose_name_plural = "studies"

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("admin:annotate_study_change", args=[self.pk])

    @property
    def is_finished(self) -> bool:
        return self.state in self.FINISHED

    def purge(self) -> None:
        # Only an import that never ended has judgments in hidden batches. It may have added accounts too.
        batches = self.batches(manager="with_hidden").filter(published=False)
        outsiders = User.objects.filter(is_active=False, created_at__gte=self.created_at)
        newcomers = list(outsiders.filter(pk__in=batches.values("annotator")).values_list("pk", flat=True))
        newcomers += User.objects.filter(participant__crowd__study=self).values_list("pk", flat=True)
        for key in keys_to(self.assignments.model, models.PROTECT):
            purge(models.QuerySet(key.model).filter(**{f"{key.name}__batch__in": batches}))
        super().purge()
        User.objects.filter(pk__in=newcomers, batches=None).delete()


class Arm(models.Model):
    """A system and a run. An imported arm is only a name."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="arms")
    name = models.CharField(max_length=2 * NAME_LENGTH + 1)
    system = models.ForeignKey(System, models.PROTECT, null=True, related_name="arms")
    run = models.ForeignKey(Run, models.PROTECT, null=True, related_name="arms")

    class Meta:
        constraints = [models.UniqueConstraint("study", "name", name="one_arm_a_name")]

    def __str__(self) -> str:
        return self.name

    @property
    def whole(self) -> Study:
        return self.study


class Item(models.Model):
    """What an analyst is shown, frozen."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="items", db_index=False)
    # The `item` column of a CSV. Versions of one summary sentence share it, and are paired by it.
    key = models.CharField(max_length=500)
    digest = models.CharField(max_length=32)
    topic = models.CharField(max_length=200, blank=True)
    summary = models.TextField()
    eval_1 = models.TextField()
    eval_2 = models.TextField(blank=True)
    eval_3 = models.TextField(blank=True)
    context_before = models.TextField(blank=True)
    context_after = models.TextField(blank=True)
    # What was asked, where the summary is part of an answer.
    question = models.TextField(blank=True)
    # The texts of a fourth cited source and those after it.
    more_evals = models.JSONField(default=list, blank=True)
    # Set on check items alone, which stand in no arm.
    expected_support = models.CharField(max_length=20, blank=True)
    expected_refute = models.BooleanField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint("study", "key", "digest", name="one_item_a_text")]
        indexes = [
            models.Index(fields=["study", "id"]),
            models.Index("study", condition=~models.Q(expected_support=""), name="check_items"),
        ]

    @property
    def evals(self) -> list[str]:
        return [text for text in (self.eval_1, self.eval_2, self.eval_3, *self.more_evals) if text]


class Placement(models.Model):
    """An item's place in an arm. An item that several arms yield is judged once and counts for each."""

    arm = models.ForeignKey(Arm, models.CASCADE, related_name="placements", db_index=False)
    item = models.ForeignKey(Item, models.CASCADE, related_name="placements")
    sentence = models.ForeignKey(SummarySentence, models.RESTRICT, null=True, related_name="placements")

    class Meta:
        constraints = [models.UniqueConstraint("arm", "item", name="one_placement_an_arm")]
