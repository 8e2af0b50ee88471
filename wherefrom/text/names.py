"""Names that people give to datasets, systems, runs and studies, and counts of things in messages."""

import re

from wherefrom.errors import Refusal

NAME_LENGTH = 100


def check_name(name: str, kind: str) -> str:
    """Names stand in URLs and in `SYSTEM:RUN`, so they hold no slash or colon."""
    name = name.strip()
    if not 0 < len(name) <= NAME_LENGTH:
        raise Refusal(f"A {kind} needs a name of 1 to {NAME_LENGTH} characters.")
    if re.search(r"[/\\:]", name) or not name.isprintable() or not name.strip("."):
        raise Refusal(f"{name!r} cannot name a {kind}: use printable characters other than / \\ and :.")
    return name
