"""Finding a row by the name that a person typed."""

from typing import TypeVar

from django.db import models

from wherefrom.errors import Refusal

M = TypeVar("M", bound=models.Model)


def find(candidates: models.QuerySet[M], name: str, field: str = "name") -> M:
    """Fetch by name, or refuse with the names that exist."""
    if name.isprintable() and (found := candidates.filter(**{field: name}).first()):
        return found
    known = list(candidates.order_by(field).values_list(field, flat=True)[:11])
    listing = ", ".join(known[:10]) + (", …" if len(known) > 10 else "")
    hint = f"Choose from: {listing}." if known else "There are none yet."
    raise Refusal(f"There is no {candidates.model._meta.verbose_name} named {name!r}. {hint}")
