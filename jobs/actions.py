"""Starting, cancelling and retrying jobs.

A task is a module that is cheap to import and defines:

- `step(params, part, report)`: does one part and commits it. It may run twice, so it skips what is already
  stored. `report(fraction, message="")` records progress, and raises `Interrupted` after a cancel. It may
  return a message, or an `Outcome`. A `Refusal` or a `MemoryError` fails the job at once; any other error
  gets three attempts. Steps of a higher priority may run inside a call of `report`.
- `finish(params)`, optional: runs once, in the short transaction that ends the job, and may return a message.
- `abandon(params)`, optional: tidies up after a failure or a cancel.
- `retry(params)`, optional: runs in the process that asks for a retry, before the unfinished steps run again.
"""

import hashlib
import json
import threading
from collections.abc import Sequence
from contextlib import suppress
from contextvars import ContextVar
from importlib import import_module
from typing import Any
from uuid import UUID

from django.conf import settings
from django.db import IntegrityError, transaction
from django.db.models import Q
from django.urls import get_script_prefix
from django.utils import timezone

from jobs.broker import wake_workers
from jobs.models import ACTIVE, Job, Priority, State, Step, Worker
from wherefrom.errors import Refusal

STOPPED = (State.FAILED, State.CANCELLED)
# Set by a command, whose jobs need its own files and environment rather than a worker's.
reserving: ContextVar[UUID | None] = ContextVar("reserving", default=None)


def start_job(
    task: str,
    title: str,
    params: dict[str, Any],
    parts: Sequence[Any] = (None,),
    *,
    queue: str = "default",
    priority: Priority = Priority.BACKGROUND,
    after: Job | None = None,
    next_label: str = "",
    next_url: str = "",
    needs_starter: bool = False,
) -> Job:
    """Queue a task with one step for each part. If the same work is under way, return that job instead.

    `next_label` and `next_url` make the button that the job's page offers once it is done.
    """
    # A command that is run again after a kill need not wait until its forerunner is found dead.
    starter = [str(reserving.get())] if needs_starter else []
    key = hashlib.sha256(json.dumps([task, params, *starter], sort_keys=True).encode()).hexdigest()
    details = {
        "task": task,
        "title": title,
        "params": params,
        "queue": queue,
        "priority": priority,
        "after": after,
        "reserved_by_id": reserving.get(),
        "needs_starter": needs_starter,
        "next_label": next_label,
        "next_path": next_url.removeprefix(get_script_prefix()),
    }
    with transaction.atomic():
        job, created = Job.objects.filter(state__in=ACTIVE).get_or_create(key=key, defaults=details)
        if created:
            Step.objects.bulk_create(Step(job=job, number=n, part=part) for n, part in enumerate(parts))
            settle(job)
            _announce(job)
    return job


def cancel_job(job: Job) -> None:
    stop_job(job, State.CANCELLED)


@transaction.atomic
def retry_job(job: Job) -> None:
    """Also retries the stopped job that it waits for, and those that stopped because they waited for it."""
    job.refresh_from_db()
    if job.after and job.after.state in STOPPED:
        retry_job(job.after)
        job.refresh_from_db()
        if job.is_active:
            return
    with_it = Q(state=State.FAILED) | Q(state=State.CANCELLED, ended_at__gte=job.ended_at or timezone.now())
    followers = list(job.followers.filter(with_it))
    _requeue(job)
    for follower in followers:
        # One that has been started again since needs nothing more.
        with suppress(Refusal):
            retry_job(follower)


def _requeue(job: Job) -> None:
    stopped = Job.objects.filter(pk=job.pk, state__in=STOPPED)
    try:
        if not stopped.update(state=State.QUEUED, error="", message="", ended_at=None, reserved_by=None):
            raise Refusal("Only a failed or cancelled job can be retried.")
    except IntegrityError as error:
        raise Refusal("The same work has been started again since.") from error
    if hasattr(task := import_module(job.task), "retry"):
        task.retry(job.params)
    # If every step is done, it was `finish` that refused, and each step gets another go.
    again = (
        job.steps.filter(state=State.CANCELLED) if job.steps.exclude(state=State.DONE).exists() else job.steps
    )
    again.update(state=State.QUEUED, attempts=0, not_before=None, progress=0)
    settle(job)
    _announce(job)


@transaction.atomic
def stop_job(job: Job, state: State, error: str = "") -> None:
    Job.objects.filter(pk=job.pk, state__in=ACTIVE).update(state=state, error=error, message="")
    settle(job)


@transaction.atomic
def settle(job: Job) -> None:
    """End the job if nothing more will happen to it."""
    job.refresh_from_db(from_queryset=Job.objects.select_for_update(no_key=True))
    if job.ended_at:
        return
    if job.is_active and job.after and job.after.state in STOPPED:
        job.state, job.error = job.after.state, job.after.error
    if not job.is_active:
        job.steps.filter(state=State.QUEUED).update(state=State.CANCELLED)
    if not job.steps.filter(state__in=ACTIVE).exists():
        _end(job)
    job.save()
    if job.ended_at:
        for follower in job.followers.filter(state__in=ACTIVE):
            settle(follower)


def _end(job: Job) -> None:
    task = import_module(job.task)
    if job.is_active:
        try:
            with transaction.atomic():
                message = task.finish(job.params) if hasattr(task, "finish") else None
            job.state, job.message, job.error = State.DONE, message or job.message, ""
        except Refusal as refusal:
            job.state, job.error = State.FAILED, str(refusal)
    if job.state != State.DONE and hasattr(task, "abandon"):
        task.abandon(job.params)
    job.ended_at = timezone.now()


def _announce(job: Job) -> None:
    if settings.REDIS_URL and not job.reserved_by_id:
        # Nobody waits for a frozen Redis. Idle workers find the job anyway.
        workers = Worker.objects.serving(job.queue).count()
        waking = threading.Thread(target=wake_workers, args=[job.queue, workers], daemon=True)
        transaction.on_commit(waking.start)
