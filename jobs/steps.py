"""Claiming and running steps. Every kind of worker does it through these functions."""

import logging
import os
import threading
import time
from collections.abc import Callable
from datetime import timedelta
from importlib import import_module
from typing import Any, NamedTuple
from uuid import UUID

from django.db import connection, transaction
from django.db.models import F, Q, QuerySet
from django.db.models.functions import Now
from django.urls import get_script_prefix

from jobs.actions import cancel_job, settle, stop_job
from jobs.models import ACTIVE, Job, State, Step, Worker
from wherefrom.errors import Refusal

logger = logging.getLogger(__name__)

MAX_ATTEMPTS = 3
Report = Callable[..., None]


def report_nothing(fraction: float, message: str = "") -> None:
    """The `Report` of work that is done without a job."""


class Outcome(NamedTuple):
    """What a step may return in place of a message: the button that the job then offers, and data."""

    message: str
    next_label: str = ""
    next_url: str = ""
    result: dict[str, Any] | None = None


class Interrupted(BaseException):
    """The job was stopped, or its step went to another worker. Like Ctrl-C, no task may swallow it."""


def ready_steps(scope: Q, worker: UUID) -> QuerySet[Step]:
    due = Q(not_before=None) | Q(not_before__lte=Now())
    return Step.objects.filter(due, state=State.QUEUED, job__in=_ready_jobs(scope, worker))


def _ready_jobs(scope: Q, worker: UUID) -> QuerySet[Job]:
    return Job.objects.filter(
        scope,
        Q(reserved_by=None) | Q(reserved_by=worker),
        Q(after=None) | Q(after__state=State.DONE),
        state__in=ACTIVE,
    )


def _next_step(scope: Q, worker: UUID) -> Step | None:
    # A priority at a time: no index serves an order over two tables, so each claim would sort every step.
    for priority in sorted(set(_ready_jobs(scope, worker).values_list("priority", flat=True)), reverse=True):
        # Going by number makes jobs take turns, so a short one never waits out a long one.
        if step := ready_steps(scope & Q(priority=priority), worker).order_by("number", "pk").first():
            return step
    return None


def claim_step(scope: Q, worker: UUID) -> Step | None:
    while step := _next_step(scope, worker):
        unclaimed = Step.objects.filter(pk=step.pk, state=State.QUEUED)
        if unclaimed.update(state=State.RUNNING, worker=worker, attempts=F("attempts") + 1):
            Job.objects.filter(pk=step.job_id, state=State.QUEUED).update(state=State.RUNNING)
            return Step.objects.select_related("job").get(pk=step.pk)
    return None


def run_step(step: Step, scope: Q | None = None) -> None:
    """Whenever the step reports, it gives way to steps within `scope` that have a higher priority."""
    logger.info("Job %s, step %s: %r", step.job_id, step.number + 1, step.job.title)
    try:
        outcome = import_module(step.job.task).step(step.job.params, step.part, _reporter(step, scope))
        with transaction.atomic():
            _lock(step.job)
            if _held(step).update(state=State.DONE, progress=1, worker=None):
                _record(step.job, outcome)
                settle(step.job)
    except Interrupted:
        release_step(step)
    except Refusal as refusal:
        stop_job(step.job, State.FAILED, _without_secrets(str(refusal)))
        release_step(step)
    except MemoryError:
        stop_job(step.job, State.FAILED, "There is not enough memory for this. Try it in smaller parts.")
        release_step(step)
    except Exception as error:
        logger.info("Job %s, attempt %s", step.job_id, step.attempts, exc_info=True)
        release_step(step, _without_secrets(f"{type(error).__name__}: {error}"))


@transaction.atomic
def release_step(step: Step, error: str = "") -> None:
    """Put a step back in the queue. Only an error uses up an attempt."""
    _lock(step.job)
    pause = timedelta(seconds=step.attempts**2 if error else 0)
    attempts = step.attempts if error else step.attempts - 1
    if not _held(step).update(state=State.QUEUED, worker=None, attempts=attempts, not_before=Now() + pause):
        return
    if error and attempts >= MAX_ATTEMPTS:
        stop_job(step.job, State.FAILED, f"Stopped after {attempts} attempts. {error}")
    else:
        if error:
            Job.objects.filter(pk=step.job_id, state__in=ACTIVE).update(error=f"Trying again after: {error}")
        settle(step.job)


def recover_lost_steps() -> None:
    if Worker.objects.silent().exists():
        for job in Job.objects.filter(needs_starter=True, reserved_by__in=Worker.objects.silent()):
            cancel_job(job)
        Worker.objects.silent().delete()
    for step in Step.objects.filter(state=State.RUNNING, worker=None).select_related("job"):
        release_step(step, "Its worker died. It may have run out of memory.")


def _record(job: Job, outcome: Outcome | str | None) -> None:
    message, label, url, result = outcome if isinstance(outcome, Outcome) else Outcome(outcome or "")
    path = url.removeprefix(get_script_prefix())
    told = {"message": message, "next_label": label, "next_path": path, "result": result}
    if told := {name: value for name, value in told.items() if value}:
        Job.objects.filter(pk=job.pk).update(**told)


def _lock(job: Job) -> None:
    """Always the job before its steps, so that two workers cannot deadlock."""
    Job.objects.select_for_update(no_key=True).filter(pk=job.pk).first()


def _held(step: Step) -> QuerySet[Step]:
    return Step.objects.filter(pk=step.pk, state=State.RUNNING, worker=step.worker_id, attempts=step.attempts)


def _reporter(step: Step, scope: Q | None) -> Report:
    last_written, own_thread = 0.0, threading.current_thread()

    def report(fraction: float, message: str = "") -> None:
        nonlocal last_written
        if time.monotonic() - last_written < 0.3:
            return
        last_written = time.monotonic()
        if not _held(step).filter(job__state__in=ACTIVE).update(progress=min(max(fraction, 0), 1)):
            raise Interrupted
        if message:
            Job.objects.filter(pk=step.job_id).update(message=message)
        if scope and threading.current_thread() is own_thread and not connection.in_atomic_block:
            _give_way(step, scope)

    return report


def _give_way(step: Step, scope: Q) -> None:
    """One step of a dataset job can take minutes, and only this process has the models loaded."""
    ahead = scope & Q(priority__gt=step.job.priority)
    while step.worker_id and (other := claim_step(ahead, step.worker_id)):
        run_step(other, scope)


def _without_secrets(text: str) -> str:
    # A placeholder such as "x" is no secret, and hiding it would garble every message.
    if len(key := os.environ.get("OPENAI_API_KEY", "")) > 8:
        text = text.replace(key, "[API key]")
    return text.replace("\0", "").encode(errors="replace").decode()[:2000]
