from django.db import models
from django.db.models.functions import Lower
from django.urls import reverse

from accounts.models import User
from annotate.models.studies import Item, Study
from annotate.models.work import Assignment, Team


class Crowd(models.Model):
    """A study's public link. Its columns are explained by `CrowdOptions`."""

    study = models.OneToOneField(Study, models.CASCADE, related_name="crowd")
    # Holds the overlap. It has no members, and its batches are the participants' work.
    team = models.OneToOneField(Team, models.CASCADE, related_name="crowd")
    # Empty until the first seats are stored.
    token = models.CharField(max_length=64, db_index=True)
    is_revoked = models.BooleanField(default=False)
    # The fewest people who can fill every seat.
    people_needed = models.PositiveIntegerField(default=0)
    items_each = models.PositiveIntegerField()
    completion_code = models.CharField(max_length=100)
    declined_code = models.CharField(max_length=100, blank=True)
    failed_code = models.CharField(max_length=100, blank=True)
    return_url = models.TextField(blank=True)
    id_parameter = models.CharField(max_length=50)
    consent = models.TextField()
    minutes = models.PositiveIntegerField()
    practice_tries = models.PositiveSmallIntegerField()
    max_participants = models.PositiveIntegerField(null=True)
    group = models.CharField(max_length=100)

    def get_absolute_url(self) -> str:
        return reverse("join", args=[self.token])

    @property
    def cap(self) -> int:
        """By default there is room for two to drop out for each who finishes."""
        return self.max_participants or 3 * self.people_needed + 10


class Seat(models.Model):
    """One judgment that the crowd owes an item. A seat holds one assignment, so the overlap is exact."""

    crowd = models.ForeignKey(Crowd, models.CASCADE, related_name="seats")
    item = models.ForeignKey(Item, models.CASCADE, related_name="+", db_index=False)
    number = models.PositiveIntegerField()
    # Seats go out from the highest turn down.
    turn = models.PositiveIntegerField()
    assignment = models.ForeignKey(Assignment, models.CASCADE, null=True, related_name="+", db_index=False)

    class Meta:
        constraints = [
            models.UniqueConstraint("item", "number", name="one_seat_a_number"),
            # Without the condition, SQLite would look for free seats here, and then sort them all.
            models.UniqueConstraint(
                "assignment", condition=models.Q(assignment__isnull=False), name="one_seat_an_assignment"
            ),
        ]
        indexes = [
            models.Index(
                fields=["crowd", "-turn", "id"], condition=models.Q(assignment=None), name="free_seats"
            )
        ]


class Participant(models.Model):
    """The only row that holds a platform's id. Everything else knows the person by a random name."""

    crowd = models.ForeignKey(Crowd, models.CASCADE, related_name="participants", db_index=False)
    user = models.OneToOneField(User, models.CASCADE, related_name="participant")
    platform_id = models.CharField(max_length=100)
    # The digest of the cookie with which they resume.
    browser = models.CharField(max_length=64)
    # The text that they agreed to.
    consent = models.TextField()
    joined_at = models.DateTimeField(auto_now_add=True)
    # The time allowed runs from here, or from their latest answer.
    started_at = models.DateTimeField()
    # Their unfinished items have gone back to the pool.
    is_released = models.BooleanField(default=False)
    # So have their finished ones, and they get no more.
    is_dismissed = models.BooleanField(default=False)
    resume_digest = models.CharField(max_length=64, blank=True, db_index=True)
    # None once the link has been used.
    resume_until = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint("crowd", Lower("platform_id"), name="one_participant_an_id"),
            models.UniqueConstraint("crowd", "browser", name="one_participant_a_browser"),
        ]

    def __str__(self) -> str:
        return self.platform_id
