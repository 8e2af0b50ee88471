"""Documents' dates, which are free text, as moments where they can be read without guessing."""

from datetime import UTC, datetime
from typing import NamedTuple

from django.db.models import Max, Min, QuerySet

from corpus.models import Document


def moment(date: str) -> datetime | None:
    try:
        parsed = datetime.fromisoformat(date)
    except ValueError:
        return None
    return parsed if parsed.tzinfo else parsed.replace(tzinfo=UTC)


def spell(date: str) -> str:
    """`11 Mar 2024`, with the time of day if there is one."""
    if moment(date) is None:
        return date
    parsed = datetime.fromisoformat(date)
    day = f"{parsed.day} {parsed:%b %Y}"
    return f"{day}, {parsed:%H:%M %Z}".strip() if ":" in date else day


class Period(NamedTuple):
    """From a topic's first document to its last."""

    first: str
    last: str
    start: datetime
    end: datetime

    def position(self, date: str) -> float | None:
        """How far into the period a date lies, in percent."""
        if (when := moment(date)) is None:
            return None
        return round(min(max((when - self.start) / (self.end - self.start), 0), 1) * 100, 1)

    def remainder(self, dates: list[str]) -> str:
        """How long the period goes on after the newest of these dates, if that is an hour or more."""
        newest = max(filter(None, map(moment, dates)), default=self.end)
        hours = round((self.end - newest).total_seconds()) // 3600
        count, unit = (hours // 24, "day") if hours >= 24 else (hours, "hour")
        return f"{count:,} {unit}{'s' * (count > 1)}" if count > 0 else ""


def period_of(documents: QuerySet[Document]) -> Period | None:
    # Readable dates start with their year, so their order as text is their order in time.
    dated = documents.filter(date__gte="1000", date__lt="3000")
    first, last = dated.aggregate(first=Min("date", default=""), last=Max("date", default="")).values()
    start, end = moment(first), moment(last)
    return Period(first, last, start, end) if start and end and start < end else None
