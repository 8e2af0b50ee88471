"""Reading a language model's verdict. Of its own words none is kept: only what the texts really hold."""

import json
import re
from collections.abc import Collection
from datetime import date
from typing import Any, NamedTuple

from wherefrom.evidence.verdicts import rivals
from wherefrom.evidence.verdicts.records import VERDICTS, Objection, Part, Ruling, Support
from wherefrom.evidence.verdicts.searching import Leads
from wherefrom.text.languages import is_english

LONGEST_REPLY = 50_000
# Evidence that is less like the statement than this, in words and in meaning, is about something else.
LEAST_COVER, LEAST_COSINE = 0.2, 0.25
_QUOTES = str.maketrans("‘’“”", "''\"\"")


class BadReply(Exception):
    """Says, after "The endpoint gave no verdict", what is wrong with the reply."""


class Quoted(NamedTuple):
    """A source sentence that a reply has quoted truly, and the correction that it drew from it."""

    place: int
    part: Part | None
    replacement: str


def ruling_in(reply: str, statement: str, leads: Leads, shown: Collection[int]) -> Ruling:
    fields = _fields(reply)
    verdict = next((name for name in VERDICTS if name == fields.get("verdict")), None)
    chance = fields.get("probability")
    if verdict is None or verdict == "not_checked":
        raise BadReply("its reply names none")
    if isinstance(chance, bool) or not isinstance(chance, int | float) or not 0 <= chance <= 1:
        raise BadReply("its reply has no probability")
    pros, cons = (_quoted(fields.get(key), statement, leads, shown) for key in ("supporting", "conflicting"))
    backing = [
        place for place in dict.fromkeys(one.place for one in pros) if all(place != c.place for c in cons)
    ]
    if verdict == "outdated" and backing and cons and not _is_overturned(leads, backing, cons):
        # With no dates to order them, the sources merely disagree.
        verdict, chance = "supported", 0.5
    # Asked for the chance of support, models often give their confidence in the verdict.
    score = max(chance, 0.5) if verdict == "supported" else min(chance, 1 - chance, 0.49)
    if verdict in ("contradicted", "outdated"):
        _check_bearing(statement, leads, [one.place for one in cons])
        opening = "the source says" if verdict == "contradicted" else "a later source says"
        return Ruling(
            verdict, score, (), _objections(leads, cons, opening), cons[0].part, refutation=1 - score
        )
    if cons and verdict != "supported":
        raise BadReply("its evidence does not fit its verdict")
    if verdict == "unsupported":
        return Ruling(verdict, score, unsupported=Part(0, len(statement)), refutation=0)
    _check_bearing(statement, leads, backing)
    citations = tuple(Support(leads.shelf.sources[place], leads.cover([place])) for place in backing)
    if verdict == "supported":
        _check_figures(statement, leads, backing)
        others = _objections(leads, cons, "another source says")
        return Ruling(verdict, score, citations, others, refutation=0.5 if cons else 0)
    if (part := _find(fields.get("unsupported"), statement)) is None:
        raise BadReply("it does not name the part that lacks support")
    return Ruling(verdict, score, citations, unsupported=part, refutation=0)


def _fields(reply: str) -> dict[str, Any]:
    """The reply's object, without a reasoning model's thoughts or a code fence."""
    if reply.lstrip().startswith("<think>") or not reply.lstrip().startswith(("{", "`")):
        reply = reply.split("</think>", 1)[-1]
    try:
        if len(reply) <= LONGEST_REPLY:
            return dict(json.loads(reply[reply.index("{") : reply.rindex("}") + 1]))
    except (ValueError, RecursionError):
        pass
    raise BadReply("its reply is not the JSON that was asked for")


def _quoted(entries: object, statement: str, leads: Leads, shown: Collection[int]) -> list[Quoted]:
    if not isinstance(entries := entries or [], list) or not all(isinstance(one, dict) for one in entries):
        raise BadReply("its reply is not the JSON that was asked for")
    quoted = []
    for entry in entries:
        place = next((place for place in shown if str(place) == str(entry.get("sentence"))), None)
        if place is None or not _find(entry.get("quote"), text := leads.shelf.texts[place]):
            raise BadReply("it quotes words that are not in the sources")
        part, right = _find(entry.get("wrong"), statement), _find(entry.get("right"), text)
        quoted.append(Quoted(place, part, text[right.start : right.end] if part and right else ""))
    return quoted


def _find(quote: object, text: str) -> Part | None:
    """Case, spacing and the style of quotation marks aside. "35" is not found in "350"."""
    if not isinstance(quote, str) or not any(map(str.isalnum, quote)):
        return None
    words = r"\s+".join(map(re.escape, quote.translate(_QUOTES).strip(" .…").split()))
    found = re.search(rf"(?<!\d){words}(?![,.]?\d)", text.translate(_QUOTES), re.IGNORECASE)
    return Part(*found.span()) if found else None


def _check_bearing(statement: str, leads: Leads, places: list[int]) -> None:
    if not places:
        raise BadReply("it quotes no evidence")
    unlike = leads.cover(places) < LEAST_COVER and leads.cosine[places].max() < LEAST_COSINE
    if unlike and is_english(statement) and is_english(leads.shelf.passage(places)):
        raise BadReply("its evidence is about something else")


def _check_figures(statement: str, leads: Leads, places: list[int]) -> None:
    matches = rivals.figure_matches(statement, leads)
    backed = {match.stated for match in rivals.agreeing(matches)}
    if any(one.place in places and one.stated not in backed for one in rivals.clashing(statement, matches)):
        raise BadReply("it calls the statement supported, but its evidence has another figure")


def _is_overturned(leads: Leads, backing: list[int], cons: list[Quoted]) -> bool:
    """By a later document, or by one that corrects itself."""
    shelf = leads.shelf
    said = max(filter(None, map(shelf.day, backing)), default=date.max)
    return any(
        (shelf.day(one.place) or date.min) > said or shelf.firsts[one.place] in shelf.firsts[backing]
        for one in cons
    )


def _objections(leads: Leads, cons: list[Quoted], opening: str) -> tuple[Objection, ...]:
    return tuple(leads.shelf.objection(place, opening, part, right) for place, part, right in cons)
