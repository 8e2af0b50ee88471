"""What is known of a draft's sentences. Page, API, downloads and versions are all made from these."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

from wherefrom.evidence.verdicts.records import PROBLEMS, VERDICTS

ASSESSMENT, UNREAD = "assessment", "unread"
DECISIONS = (*VERDICTS, ASSESSMENT)
# What a sentence counts as.
OPEN, SETTLED, NO_CLAIM = "open", "settled", ""


class SourceFacts(NamedTuple):
    """A source without its text. `id` starts with "u" if it was uploaded, and with "d" in a dataset."""

    id: str
    name: str
    title: str
    date: str
    url: str

    def __str__(self) -> str:
        return self.title or self.name

    @property
    def is_uploaded(self) -> bool:
        return self.id.startswith("u")


class Quote(NamedTuple):
    """A source sentence, copied so that a version outlives its source."""

    source: str
    sentence: int
    text: str
    document: str
    title: str = ""
    date: str = ""
    url: str = ""
    page: int | None = None
    score: float | None = None
    # The person who cited it. Empty if the checker did.
    added_by: str = ""
    # A conflict says why, and may have words to put in place of a part of the statement.
    reason: str = ""
    part: list[int] | None = None
    replacement: str = ""

    @property
    def id(self) -> str:
        return f"{self.source}-{self.sentence}"

    @property
    def label(self) -> str:
        return self.title or self.document


class PersonsDecision(NamedTuple):
    """It is `reopened`, and no longer counts, once the `text` that it was about has changed."""

    verdict: str
    reason: str
    by: str
    at: str
    text: str
    reopened: bool = False


@dataclass(frozen=True)
class Entry:
    """One sentence. `verdict` is always the checker's, and is empty until there is one."""

    id: int
    place: int
    text: str
    kind: str
    revision: int
    checking: bool
    verdict: str
    score: float | None
    note: str
    unsupported: list[int] | None
    found: list[Quote]
    added: list[Quote]
    dropped: list[str]
    conflicts: list[Quote]
    decision: PersonsDecision | None
    # The verdict before the sources last changed.
    earlier: str

    @classmethod
    def of(cls, stored: Mapping[str, Any]) -> Self:
        quotes = {name: quotes_of(stored[name]) for name in ("found", "added", "conflicts")}
        decision = stored["decision"] and PersonsDecision(**stored["decision"])
        return cls(**{**stored, **quotes, "decision": decision})

    @property
    def citations(self) -> list[Quote]:
        gone = {*self.dropped, *(quote.id for quote in self.added)}
        return [quote for quote in self.found if quote.id not in gone] + self.added

    @property
    def removed(self) -> list[Quote]:
        return [quote for quote in self.found if quote.id in self.dropped]

    @property
    def decided(self) -> PersonsDecision | None:
        return self.decision if self.decision and not self.decision.reopened else None

    @property
    def outcome(self) -> str:
        """A person's word goes before the checker's."""
        return self.decided.verdict if self.decided else self.verdict

    @property
    def lacks_citation(self) -> bool:
        return self.outcome == "supported" and not self.decided and not self.citations

    @property
    def is_unread(self) -> bool:
        """It claims something, but the checker could not say whether it holds."""
        return self.outcome == "not_checked" and bool(self.note) and not self.decided

    @property
    def state(self) -> str:
        if not self.text:
            return NO_CLAIM
        if self.outcome in PROBLEMS or self.lacks_citation or self.is_unread:
            return OPEN
        return NO_CLAIM if self.outcome == "not_checked" else SETTLED

    @property
    def is_news(self) -> bool:
        return bool(self.text and self.earlier) and not self.checking and self.earlier != self.verdict

    def corrected(self, conflict: Quote) -> str:
        """The text with the conflict's words put in, or "" if it has none."""
        if not (conflict.part and conflict.replacement):
            return ""
        start, end = conflict.part
        return self.text[:start] + conflict.replacement + self.text[end:]


def quotes_of(stored: Iterable[Mapping[str, Any]]) -> list[Quote]:
    return [Quote(**quote) for quote in stored]


def storable(quotes: Iterable[Quote]) -> list[dict[str, Any]]:
    return [quote._asdict() for quote in quotes]
