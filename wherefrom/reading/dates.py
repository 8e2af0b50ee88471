"""Dates in one spelling where that takes no guessing."""

import re
from contextlib import suppress
from datetime import UTC, datetime, time

SPELLINGS = (
    *("%Y/%m/%d", "%Y.%m.%d", "%d.%m.%Y", "%d %B %Y", "%d %b %Y", "%d-%b-%Y"),
    *("%B %d, %Y", "%b %d, %Y", "%a, %d %b %Y %H:%M:%S %z", "%a %b %d %H:%M:%S %z %Y"),
)
UNIX_TIME = re.compile(r"([0-9]{9,10})(?:[0-9]{3}|\.[0-9]+)?")


def normal_date(text: str) -> str:
    """`2024-03-01` or `2024-03-01 14:05:00+00:00`; anything else, such as 01/03/2024, as it is."""
    moment = _parse(text)
    if moment is None:
        return text
    if moment.tzinfo is None and moment.time() == time():
        return moment.date().isoformat()
    return moment.isoformat(" ", "seconds")


def _parse(text: str) -> datetime | None:
    if found := UNIX_TIME.fullmatch(text):
        return datetime.fromtimestamp(int(found[1]), UTC)
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    # Checked first, since trying every spelling on a million rows is slow.
    if "/" in text[:3]:
        return None
    for spelling in SPELLINGS:
        with suppress(ValueError):
            return datetime.strptime(text, spelling)
    return None
