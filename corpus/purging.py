"""Deleting many rows in short transactions, without loading them as Django's `delete` would."""

from typing import Any

from django.db import models
from django.db.models.functions import Length

from common.db import turn
from corpus.turns import ROWS_A_TURN, batches


def purge(rows: models.QuerySet[Any]) -> None:
    """Delete `rows` and all that cascades from them. The database refuses to orphan a protected row."""
    everything = rows.model._base_manager
    fields = rows.model._meta.get_fields(include_hidden=True)
    links = [f.field for f in fields if isinstance(f, models.ManyToOneRel) and f.on_delete is models.CASCADE]
    # Deleting a long text takes as long as writing it.
    size = Length("text") if any(field.name == "text" for field in fields) else models.Value(0)
    while found := list(rows.order_by().values_list("pk", size)[:ROWS_A_TURN]):
        for batch in batches(found, lambda row: row[1]):
            ids = [pk for pk, _ in batch]
            # Later apps first, so that their lists lose these rows soonest.
            for link in reversed(links):
                purge(link.model._base_manager.filter(**{f"{link.name}__in": ids}))
            with turn():
                everything.filter(pk__in=ids)._raw_delete(rows.db)
