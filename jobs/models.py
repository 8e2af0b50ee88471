from datetime import timedelta

from django.db import models
from django.db.models.functions import Now
from django.urls import get_script_prefix, reverse

QUEUES = ("default", "gpu")
# A worker that stays silent this long is taken for dead. It reports every two seconds.
SILENCE = timedelta(seconds=20)


class State(models.TextChoices):
    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"


ACTIVE = (State.QUEUED, State.RUNNING)


class Priority(models.IntegerChoices):
    BACKGROUND = 0
    # Someone is watching the results come in.
    WATCHED = 1
    # Someone cannot go on until it is done, and it takes seconds.
    AWAITED = 2


class WorkerQuerySet(models.QuerySet["Worker"]):
    # The database's clock is the one that all machines share.
    def alive(self) -> "WorkerQuerySet":
        return self.filter(seen_at__gte=Now() - SILENCE)

    def silent(self) -> "WorkerQuerySet":
        return self.filter(seen_at__lt=Now() - SILENCE)

    def serving(self, queue: str) -> "WorkerQuerySet":
        return self.alive().filter(queues__contains=queue)


class Worker(models.Model):
    """The heartbeat of a process that runs steps. A command that runs its own job serves no queue."""

    id = models.UUIDField(primary_key=True)
    name = models.CharField(max_length=300)
    queues = models.CharField(max_length=100, blank=True)
    trouble = models.TextField(blank=True)
    seen_at = models.DateTimeField()

    objects = WorkerQuerySet.as_manager()


class Job(models.Model):
    title = models.TextField()
    task = models.CharField(max_length=200)
    params = models.JSONField(default=dict)
    key = models.CharField(max_length=64)
    queue = models.CharField(max_length=20, default="default")
    priority = models.PositiveSmallIntegerField(choices=Priority, default=Priority.BACKGROUND)
    after = models.ForeignKey("self", models.SET_NULL, null=True, related_name="followers")
    reserved_by = models.ForeignKey(Worker, models.SET_NULL, null=True, related_name="+")
    # Whether it is cancelled when the process that reserved it dies. Otherwise a worker takes over.
    needs_starter = models.BooleanField(default=False)
    state = models.CharField(max_length=20, choices=State, default=State.QUEUED, db_index=True)
    message = models.TextField(blank=True)
    error = models.TextField(blank=True)
    result = models.JSONField(default=dict)
    next_label = models.CharField(max_length=200, blank=True)
    next_path = models.TextField(blank=True)
    created_at = models.DateTimeField("started", auto_now_add=True)
    ended_at = models.DateTimeField("ended", null=True)

    class Meta:
        ordering = ["-id"]
        constraints = [
            models.UniqueConstraint("key", condition=models.Q(state__in=ACTIVE), name="one_active_job_a_key")
        ]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("admin:jobs_job_change", args=[self.pk])

    @property
    def next_url(self) -> str:
        return get_script_prefix() + self.next_path

    @property
    def is_active(self) -> bool:
        return self.state in ACTIVE

    @property
    def percent(self) -> int:
        if self.state == State.DONE:
            return 100
        return int(100 * (self.steps.aggregate(mean=models.Avg("progress"))["mean"] or 0))

    @property
    def holdup(self) -> str:
        """Why an active job is not moving, if it is not."""
        if not self.is_active:
            return ""
        if self.after and self.after.is_active:
            return self.after.holdup or f"Waiting for: {self.after}."
        if (
            Worker.objects.alive()
            .filter(models.Q(step__job=self) | models.Q(pk=self.reserved_by_id))
            .exists()
        ):
            return ""
        troubles = list(Worker.objects.serving(self.queue).values_list("trouble", flat=True))
        if not troubles:
            return f"No worker is serving the {self.queue} queue. Start one with: wherefrom worker"
        return troubles[0] if all(troubles) else ""


class Step(models.Model):
    """The part of a job, often one topic, that one worker claims and commits."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="steps")
    number = models.PositiveIntegerField()
    part = models.JSONField(null=True)
    state = models.CharField(max_length=20, choices=State, default=State.QUEUED)
    worker = models.ForeignKey(Worker, models.SET_NULL, null=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    not_before = models.DateTimeField(null=True)
    progress = models.FloatField(default=0)

    class Meta:
        indexes = [models.Index(fields=["state", "number"]), models.Index(fields=["job", "state"])]
