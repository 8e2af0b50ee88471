"""Dates in one spelling where that takes no guessing."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, time
from functools import lru_cache
from typing import NamedTuple

# English, German, French, Spanish, Italian, Portuguese, Dutch, Polish and Russian.
MONTH_NAMES = (
    "january jan januar jänner janvier janv enero ene gennaio janeiro januari stycznia января",
    "february feb februar février févr febrero febbraio fevereiro februari lutego февраля",
    "march mar märz mars marzo março maart marca марта",
    "april apr avril avr abril abr aprile kwietnia апреля",
    "may mai mayo maggio maio mei maja мая",
    "june jun juni juin junio giugno junho czerwca июня",
    "july jul juli juillet juil julio luglio julho lipca июля",
    "august aug août agosto augustus sierpnia августа",
    "september sep sept septembre septiembre settembre setembro września сентября",
    "october oct oktober okt octobre octubre ottobre outubro października октября",
    "november nov novembre noviembre novembro listopada ноября",
    "december dec dezember dez décembre déc diciembre dic dicembre dezembro grudnia декабря",
)
MONTHS = {name: number for number, names in enumerate(MONTH_NAMES, 1) for name in names.split()}
YEAR = r"(?P<year>(?:1[89]|20)\d\d)(?!\d)"
DAY = r"(?P<day>\d{1,2})(?:st|nd|rd|th|er|º|\.)?"
MONTH = r"(?P<month>[^\W\d_]{3,12})\.?"
SPELLINGS = tuple(
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"(?<!\d)(?<!\d\.){YEAR}(?P<gap>[-/._])(?P<month>\d\d?)(?P=gap)(?P<day>\d\d?)(?!\d)",
        rf"(?<!\d){YEAR} ?[年년] ?(?P<month>\d\d?) ?[月월] ?(?P<day>\d\d?) ?[日일]",
        rf"(?<!\d)(?<!\d[-–]){DAY}[ _-]?(?:of |de )?{MONTH},?[ _-]?(?:de )?{YEAR}",
        rf"(?<![^\W\d_]){MONTH}[ _-]{DAY}(?:, ?|[ _-]){YEAR}",
        rf"(?<![\w.]){YEAR}[ -]{MONTH}[ -](?P<day>\d\d?)(?![\w:]|[.,-]\d|,? \d{{4}})",
        rf"(?<![\d.])(?P<day>\d\d?)(?P<gap>[-/._]) ?(?P<either>\d\d?)(?P=gap) ?{YEAR}",
    )
)
TIMED_SPELLINGS = ("%a, %d %b %Y %H:%M:%S %z", "%a %b %d %H:%M:%S %z %Y")
# Python also takes a week for its Monday, and any character at all for the T.
ISO = re.compile(r"(?:[0-9]{4}-[0-9]{2}-|(?:1[89]|20)[0-9]{4})[0-9]{2}(?:[Tt _][0-9].*)?")
UNIX_TIME = re.compile(r"([0-9]{9,10})(?:[0-9]{3}|\.[0-9]+)?")


class WrittenDate(NamedTuple):
    start: int
    end: int
    # Empty if day and month could be either way round.
    iso: str


def first_date(text: str, dots_put_day_first: bool = False) -> WrittenDate | None:
    """The first whole date in a short text."""
    found = []
    for spelling in SPELLINGS:
        for match in spelling.finditer(text):
            if days := _meanings(match, dots_put_day_first):
                found.append(WrittenDate(*match.span(), days.pop().isoformat() if len(days) == 1 else ""))
                break
    return min(found, default=None)


def iso_date(text: str) -> str:
    """The day of a stored or typed date as `2024-03-01`, or nothing if it is ambiguous or no date."""
    found = first_date(normal_date(text.strip()))
    return found.iso if found else ""


@lru_cache(1000)
def normal_date(text: str) -> str:
    """`2024-03-01` or `2024-03-01 14:05:00+00:00`; anything else, such as 01/03/2024, as it is."""
    moment = standard_moment(text)
    if moment is None:
        # With a time of day it stays as typed, since the day alone would say less.
        return (":" not in text and whole_date(text)) or text
    return spelled(moment)


def whole_date(text: str) -> str:
    """The day, if the text is one date with at most some words before it."""
    found = first_date(text, dots_put_day_first=True)
    if found is None or found.end < len(text):
        return ""
    before = text[: found.start]
    return "" if before[-1:].isalpha() or any(map(str.isdigit, before)) else found.iso


def spelled(moment: datetime) -> str:
    if moment.tzinfo is None and moment.time() == time():
        return moment.date().isoformat()
    return moment.isoformat(" ", "seconds")


def standard_moment(text: str) -> datetime | None:
    if found := UNIX_TIME.fullmatch(text):
        return datetime.fromtimestamp(int(found[1]), UTC)
    if ISO.fullmatch(text):
        with suppress(ValueError):
            return datetime.fromisoformat(text)
    for spelling in TIMED_SPELLINGS if text[:3].isalpha() and ":" in text else ():
        with suppress(ValueError):
            return datetime.strptime(text, spelling)
    return None


def _meanings(match: re.Match[str], dots_put_day_first: bool) -> set[date]:
    parts = match.groupdict()
    month, day = parts.get("month") or parts["either"], int(parts["day"])
    number = int(month) if month.isdecimal() else MONTHS.get(month.lower(), 0)
    orders = [(number, day)]
    if "either" in parts and not (dots_put_day_first and parts["gap"] == "."):
        orders.append((day, number))
    days = set()
    for order in orders:
        with suppress(ValueError):
            days.add(date(int(parts["year"]), *order))
    return days
