"""The job that purges hidden rows: those that were deleted, and those whose writer died."""

from collections.abc import Sequence
from typing import Any
from uuid import uuid4

from common.db import exclusively
from common.deletion import Objection, delete_rows
from common.staging import hidden_locks, sweep
from jobs.actions import start_job
from jobs.models import ACTIVE, Job
from jobs.steps import Report


def delete_in_background(rows: Sequence[Any], objection: Objection | None = None) -> Job:
    """The rows vanish at once, and their names are free."""
    title = f"Delete {', '.join(map(str, rows[:3]))}{' and more' * (len(rows) > 3)}"
    delete_rows(rows, objection)
    # A purge that is under way may have passed these rows, so this one must not be taken for the same work.
    return start_job(__name__, title, {"deletion": uuid4().hex})


def tidy_up() -> None:
    """Start a purge if anything is hidden that nobody is writing."""
    if (
        any(map(_is_free, hidden_locks()))
        and not Job.objects.filter(task=__name__, state__in=ACTIVE).exists()
    ):
        start_job(__name__, "Tidy up after interrupted work", {})


def step(params: object, part: None, report: Report) -> None:
    sweep(*hidden_locks(), wait=True)


def _is_free(lock: str) -> bool:
    with exclusively(lock, wait=False) as held:
        return held
