"""Names that people give to datasets, systems, runs and studies."""

import re
from typing import TypeVar

from django.db import models

from common.errors import Refusal

M = TypeVar("M", bound=models.Model)

NAME_LENGTH = 100


def check_name(name: str, kind: str) -> str:
    """Names stand in URLs and in `SYSTEM:RUN`, so they hold no slash or colon."""
    name = name.strip()
    if not 0 < len(name) <= NAME_LENGTH:
        raise Refusal(f"A {kind} needs a name of 1 to {NAME_LENGTH} characters.")
    if re.search(r"[/\\:]", name) or not name.isprintable() or not name.strip("."):
        raise Refusal(f"{name!r} cannot name a {kind}: use printable characters other than / \\ and :.")
    return name


def find(candidates: models.QuerySet[M], name: str, field: str = "name") -> M:
    """Fetch by name, or refuse with the names that exist."""
    if name.isprintable() and (found := candidates.filter(**{field: name}).first()):
        return found
    known = list(candidates.order_by(field).values_list(field, flat=True)[:11])
    listing = ", ".join(known[:10]) + (", …" if len(known) > 10 else "")
    hint = f"Choose from: {listing}." if known else "There are none yet."
    raise Refusal(f"There is no {candidates.model._meta.verbose_name} named {name!r}. {hint}")
