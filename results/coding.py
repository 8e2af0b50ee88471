"""The typology of refutations, and the rules that a page, the API and an imported file all obey."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from django.db.models import F, QuerySet

from annotate.models import Judgment
from results.models import Coding
from wherefrom.errors import Refusal
from wherefrom.text.characters import check_text

NOTE_LENGTH = 10_000


class Code(NamedTuple):
    key: str
    name: str
    category: str | None
    meaning: str


CODES = {
    "PredE": Code("1", "Predicate", "semantic", "Statement and source disagree about what happened."),
    "EntE": Code("2", "Entity", "semantic", "They disagree about who, what or how many."),
    "CircE": Code("3", "Circumstance", "semantic", "They disagree about when, where or how."),
    "OutE": Code("4", "Out of article", "content", "The statement says something that the sources do not."),
    "GramE": Code("5", "Grammar", "content", "A source sentence is too garbled to mean anything."),
    "OthE": Code("6", "Other", "additional", "Another fault, such as a source about a related matter."),
    "NE": Code("7", "Not an error", None, "Nothing here refutes the statement."),
}
CATEGORIES = {"semantic": "Semantic", "content": "Content", "additional": "Additional"}
TAGS = {"time_shift": "Time shift", "hallucination": "Hallucination"}


class StoredCodes(NamedTuple):
    """The fields of a `Coding`."""

    codes: str
    tags: str
    evals: str
    note: str


def check_coding(
    codes: Iterable[str], tags: Iterable[str], evals: Iterable[int | str], note: str, sources: int
) -> StoredCodes:
    """`sources` is how many EVAL sentences the item has."""
    shown = [str(number) for number in range(1, sources + 1)]
    coding = StoredCodes(
        _joined(codes, CODES, "a typology code"),
        _joined(tags, TAGS, "a tag"),
        _joined(map(str, evals), shown, "an EVAL sentence of this item"),
        check_note(note),
    )
    if not coding.codes:
        raise Refusal("Choose at least one code. NE says that there is no error.")
    if "NE" in coding.codes.split() and coding.codes != "NE":
        raise Refusal("NE says that there is no error, so it cannot go with another code.")
    return coding


def check_note(note: str, name: str = "The note") -> str:
    if len(note := check_text(note, name).strip()) > NOTE_LENGTH:
        raise Refusal(f"{name} holds up to {NOTE_LENGTH:,} characters, and this one has {len(note):,}.")
    return note


def codings_in_force() -> QuerySet[Coding]:
    """Codes explain one answer, and lapse when the analyst revises it."""
    return Coding.objects.filter(
        assignment__judgments__status=Judgment.Status.CURRENT,
        assignment__judgments__refute=True,
        assignment__judgments__revision=F("revision"),
    )


def _joined(chosen: Iterable[str], known: Collection[str], kind: str) -> str:
    spellings = {value.casefold(): value for value in chosen}
    if unknown := spellings.keys() - {value.casefold() for value in known}:
        raise Refusal(f"{spellings[min(unknown)][:40]!r} is not {kind}. Choose from: {', '.join(known)}.")
    return " ".join(value for value in known if value.casefold() in spellings)
