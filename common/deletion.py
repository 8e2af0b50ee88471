"""Deleting: lock the rows, see what depends on them, and hide them. `jobs.tasks` then purges them."""

from collections.abc import Callable, Sequence
from typing import Any

from django.db import models, transaction

from common.db import dependents
from common.staging import Publishable, hold, sweep
from wherefrom.errors import Refusal

# Says why a row must stay, to follow "cannot be deleted, because", or else "".
Objection = Callable[[Any], str]


def objections(rows: Sequence[models.Model], objection: Objection | None = None) -> list[str]:
    """Why these rows cannot be deleted now. What is itself deleted or abandoned keeps nothing."""
    users = [user for row in rows for user in dependents(row)]
    sweep(*{user.lock for user in users if isinstance(user, Publishable) and not user.published})
    return _objections(rows, objection)


def delete_rows(rows: Sequence[Any], objection: Objection | None = None) -> None:
    """Hide all of these rows, or refuse and change nothing. A row with nothing under it goes at once."""
    _refuse(objections(rows, objection))
    with transaction.atomic():
        hold(*sorted(rows, key=lambda row: row.pk))
        _refuse(_objections(rows, objection))
        for row in rows:
            row.hide() if hasattr(row, "hide") else row.delete()


def _objections(rows: Sequence[models.Model], objection: Objection | None) -> list[str]:
    reasons = ((row, _used_by(row) or (objection and objection(row))) for row in rows)
    return [f"“{row}” cannot be deleted, because {reason}." for row, reason in reasons if reason]


def _used_by(row: models.Model) -> str:
    listing = ", ".join(f"{user._meta.verbose_name} “{user}”" for user in dependents(row)[:5])
    return listing and f"it is used by {listing}"


def _refuse(reasons: list[str]) -> None:
    if reasons:
        raise Refusal(" ".join(reasons[:5]))
