"""What a checker takes and gives. Light enough for the web process to import."""

from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

from wherefrom.text.sources import Source

VerdictName = Literal[
    "supported", "partly_supported", "unsupported", "contradicted", "outdated", "not_checked"
]
VERDICTS: tuple[VerdictName, ...] = get_args(VerdictName)
PROBLEMS: tuple[VerdictName, ...] = ("contradicted", "outdated", "unsupported", "partly_supported")


class Part(NamedTuple):
    """A stretch of a statement, counted from the statement's first character."""

    start: int
    end: int


class Origin(NamedTuple):
    """What a checker knows of a document. A date that is not in ISO form is shown, but orders nothing."""

    title: str = ""
    date: str = ""


@dataclass(frozen=True)
class Claim:
    """A sentence to check. The sentences before it say who "he" is, and what a table's columns mean."""

    text: str
    before: tuple[str, ...] = ()
    question: str = ""
    kind: str = "prose"


@dataclass(frozen=True)
class Support:
    """A source sentence that says the statement or some of it. `score` is its share of the words."""

    source: Source
    score: float


@dataclass(frozen=True)
class Objection:
    """A source sentence that says otherwise. Putting `replacement` in place of `part` makes them agree."""

    source: Source
    date: str
    reason: str
    part: Part | None = None
    replacement: str = ""


@dataclass(frozen=True)
class Ruling:
    """`score` is the probability that the statement is supported, or None if it was not checked.

    A supported statement has conflicts when sources disagree and no later one settles it.
    `note` says why a sentence that claims something has no verdict.
    `refutation`, from 0 to 1, ranks checked statements by how likely the sources are to refute them.
    """

    verdict: VerdictName
    score: float | None = None
    citations: tuple[Support, ...] = ()
    conflicts: tuple[Objection, ...] = ()
    unsupported: Part | None = None
    note: str = ""
    refutation: float | None = None
