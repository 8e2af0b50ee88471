"""Deleting many rows in short transactions, without loading them as Django's `delete` would."""

from collections.abc import Callable
from typing import Any

from django.db import models

from common.db import turn

ROWS_A_TURN = 2000


def purge(rows: models.QuerySet[Any], pulse: Callable[[], None] = lambda: None) -> None:
    """Delete `rows` and all that cascades from them. The database itself refuses to orphan a protected row."""
    model = rows.model
    dependents = [
        link.remote_field
        for link in model._meta.get_fields(include_hidden=True)
        if isinstance(link, models.ManyToOneRel) and link.on_delete is models.CASCADE
    ]
    while ids := list(rows.order_by().values_list("pk", flat=True)[:ROWS_A_TURN]):
        # Later apps first, so that their lists lose these rows soonest.
        for field in reversed(dependents):
            purge(field.model._base_manager.filter(**{f"{field.name}__in": ids}), pulse)
        with turn():
            model._base_manager.filter(pk__in=ids)._raw_delete(rows.db)
        pulse()
