import secrets

from django.db import models

from accounts.models import User
from annotate.labels import Pick
from annotate.models.studies import Item, Study
from common.staging import Publishable
from wherefrom.text.names import NAME_LENGTH


def new_token() -> str:
    return secrets.token_hex(10)


class Team(models.Model):
    """People who share out items among themselves. Each team judges the items on top of any other."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="teams")
    name = models.CharField(max_length=NAME_LENGTH)
    overlap = models.PositiveSmallIntegerField()
    # The percentage of its items that get one person more, so that agreement can be measured.
    extra = models.PositiveSmallIntegerField(default=0)
    # None for every item of the study.
    item_limit = models.PositiveIntegerField(null=True)

    def __str__(self) -> str:
        return self.name


class Membership(models.Model):
    class Part(models.TextChoices):
        # Of at most one team in a study.
        MEMBER = "member"
        # Gets the team's new items only where its members are too few.
        STAND_IN = "stand-in"
        FORMER = "former"

    team = models.ForeignKey(Team, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    part = models.CharField(max_length=20, choices=Part, default=Part.MEMBER)

    class Meta:
        db_table = "annotate_team_people"
        unique_together = [("team", "user")]


class Batch(Publishable):
    """What one person was given at one time."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="batches")
    # Work that is moved stays with its team, and so still counts towards that team's overlap.
    team = models.ForeignKey(Team, models.SET_NULL, null=True, related_name="batches")
    annotator = models.ForeignKey(User, models.PROTECT, related_name="batches")
    # The person's group when the work was given, so that a later change rewrites no result.
    group = models.CharField(max_length=100, blank=True)
    pick = models.CharField(max_length=20, choices=Pick, default=Pick.RANDOM)
    due = models.DateField(null=True, blank=True)
    created_at = models.DateTimeField("assigned", auto_now_add=True)

    class Meta:
        verbose_name_plural = "batches"

    def __str__(self) -> str:
        return f"The work of {self.annotator} in the study {self.study}"

    @property
    def whole(self) -> Study:
        return self.study

    @property
    def lock(self) -> str:
        return f"study-{self.study_id}" if self.study.published else self.study.lock

    def purge(self) -> None:
        # A hidden study takes its batches with it.
        if self.study.published:
            super().purge()


class Assignment(models.Model):
    class State(models.TextChoices):
        PENDING = "pending"
        SKIPPED = "skipped"
        DONE = "done"
        # Moved to someone else. The row stays, so that a late answer has a place.
        WITHDRAWN = "withdrawn"

    UNFINISHED = (State.PENDING, State.SKIPPED)

    batch = models.ForeignKey(Batch, models.CASCADE, related_name="assignments", db_index=False)
    item = models.ForeignKey(Item, models.CASCADE, related_name="assignments", db_index=False)
    # Repeated from the batch, so that one index finds a person's next item.
    study = models.ForeignKey(Study, models.CASCADE, related_name="assignments", db_index=False)
    # The batch protects the person, without the admin listing every assignment in its refusal.
    annotator = models.ForeignKey(User, models.DO_NOTHING, related_name="assignments")
    # The only id that an analyst sees. It is random, so it says nothing of the item's arm.
    token = models.CharField(max_length=20, unique=True, default=new_token)
    # The order of one person's work in a study, across batches.
    position = models.PositiveIntegerField()
    state = models.CharField(max_length=20, choices=State, default=State.PENDING)

    class Meta:
        constraints = [models.UniqueConstraint("item", "annotator", name="one_assignment_a_person")]
        indexes = [
            models.Index(fields=["study", "annotator", "state", "position"]),
            models.Index(fields=["batch", "state"]),
        ]
