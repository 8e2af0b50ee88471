"""Dates and times as spreadsheets save them. A column shows what one cell cannot: whether days come first."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from functools import cached_property, lru_cache

from wherefrom.reading.dates import MONTHS, spelled, standard_moment, whole_date

# Days since the end of 1899. Five digits reach from 1927 on, and fewer may be a year.
SERIAL = re.compile(r"[1-6][0-9]{4}(?:[.,][0-9]{1,20})?")
DAY_ZERO = datetime(1899, 12, 30)
CLOCK = re.compile(
    r"(?:,?\s+(?:at )?|T)(\d\d?):(\d\d)(?::(\d\d)(?:[.,]\d+)?)?"
    r"\s*(?:([ap])\.?m\.?)?\s*(UTC|GMT|Z|[+-]\d\d:?\d\d)?$",
    re.IGNORECASE,
)
# With dashes and a short year, the year may come first too.
NUMERIC = re.compile(r"(\d\d?)([/.]|-(?=\d\d?-\d{4})) ?(\d\d?)\2 ?(\d{4}|\d\d)")
SHORT = re.compile(r"(\d\d?)[- ]([^\W\d_]{3,9})\.?[- ](\d\d)")
LONGEST = 100


class DateColumn:
    """`cells` gives the whole column, and is called only if a cell is ambiguous."""

    def __init__(self, cells: Callable[[], Iterable[str]]) -> None:
        self._cells = cells

    def moments(self, cell: str) -> list[datetime]:
        """What the cell may mean: nothing, one time, or two."""
        found = _readings(cell.strip()[:LONGEST])
        if len(set(found.values())) > 1 and self._order:
            return [found[self._order]]
        return list(set(found.values()))

    def spelled(self, cell: str) -> str:
        """In ISO form if it has one meaning, and otherwise as it is."""
        if cell[4:5] == "-" and cell[7:8] == "-" and cell[-1].isdigit():
            return cell
        found = self.moments(cell)
        return spelled(found[0]) if len(found) == 1 else cell

    @cached_property
    def _order(self) -> str:
        readings = (_readings(cell.strip()[:LONGEST]) for cell in self._cells())
        orders = {order for found in readings if len(found) == 1 for order in found} - {""}
        return orders.pop() if len(orders) == 1 else ""


@lru_cache(1000)
def _readings(text: str) -> dict[str, datetime]:
    """By what comes first: "day", "month", or "" where the spelling leaves no choice."""
    if SERIAL.fullmatch(text):
        return {"": DAY_ZERO + timedelta(seconds=round(float(text.replace(",", ".")) * 86_400))}
    if moment := standard_moment(text):
        return {"": moment}
    clock = CLOCK.search(text)
    try:
        hour = _time(clock) if clock else time()
    except ValueError:
        return {}
    days = _days(text[: clock.start()] if clock else text)
    return {order: datetime.combine(day, hour) for order, day in days.items()}


def _time(clock: re.Match[str]) -> time:
    hour, minute, second = (int(part or 0) for part in clock.groups()[:3])
    if clock[4] and hour <= 12:
        hour = hour % 12 + 12 * (clock[4].lower() == "p")
    zone = "Z" if clock[5] and clock[5].isalpha() else clock[5] or ""
    return time.fromisoformat(f"{hour:02}:{minute:02}:{second:02}{zone}")


def _days(text: str) -> dict[str, date]:
    if found := NUMERIC.fullmatch(text):
        first, second, year = int(found[1]), int(found[3]), found[4]
        orders = (
            {"": (second, first)} if found[2] == "." else {"day": (second, first), "month": (first, second)}
        )
    elif found := SHORT.fullmatch(text):
        orders, year = {"": (MONTHS.get(found[2].lower(), 0), int(found[1]))}, found[3]
    else:
        return {"": date.fromisoformat(iso)} if (iso := whole_date(text)) else {}
    # A short year is read as POSIX reads it: 69 is 1969, and 68 is 2068.
    century = 0 if len(year) == 4 else 1900 if int(year) > 68 else 2000
    days = {}
    for order, (month, day) in orders.items():
        with suppress(ValueError):
            days[order] = date(century + int(year), month, day)
    return days
