"""Counts and lists as a message puts them."""

from collections.abc import Sequence


def counted(count: int, singular: str, plural: str = "") -> str:
    return f"{count:,} {singular if count == 1 else plural or f'{singular}s'}"


def listing(parts: Sequence[str], most: int | None = None) -> str:
    """`a, b and c`, or `a, b and 7 more`."""
    if most and len(parts) > most:
        parts = [*parts[:most], f"{len(parts) - most:,} more"]
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))
