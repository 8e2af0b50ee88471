"""The search for what says otherwise.

A figure or name is taken for a rival of the statement's only if its sentence supports the statement with the
rival put in. That shows that both have the same owner, and it gives the correction.
"""

import re
from collections.abc import Iterable, Sequence
from datetime import date
from typing import NamedTuple

from wherefrom.evidence.verdicts import rivals, wording
from wherefrom.evidence.verdicts.cases import Case
from wherefrom.evidence.verdicts.records import Objection, Part
from wherefrom.evidence.verdicts.rivals import Match
from wherefrom.text.references import names
from wherefrom.text.terms import terms

# Most rivals, and most sentences, that the model is asked about.
ASKED = 3
# The model calls sentences about different things a contradiction, so they must have this share of
# the statement's words, and this sum of that share and their cosine.
LEAST_COVER, LEAST_LIKENESS = 0.45, 1
# "More than 80,000" stays true of 175,000, but is stale once the figure has grown by this factor.
GROWN = 1.25
_REVISED = re.compile(r"\b(?:upgrad|downgrad|revis|correct|updat|postpon|reschedul)\w+ .{0,80}from $", re.I)


class Dissent(NamedTuple):
    """The sentence at `place` has `replacement` where the statement has `part`, or else just denies it."""

    place: int
    part: Part | None = None
    replacement: str = ""

    @classmethod
    def of(cls, match: Match) -> "Dissent":
        return cls(match.place, Part(match.stated.start, match.stated.end), match.found.text)

    def objection(self, case: Case, opening: str) -> Objection:
        return case.shelf.objection(self.place, opening, self.part, self.replacement)


def revised(case: Case) -> list[Dissent]:
    """The new figure of "upgraded from 9.0 to 9.3", for a statement that gives only the old one."""
    for old in case.agreeing:
        text = case.shelf.texts[old.place]
        if not (old.stated.is_same(old.found) and _REVISED.search(text, 0, old.found.start)):
            continue
        start = old.found.end + len(" to ")
        news = [match for match in case.clashing if (match.place, match.found.start) == (old.place, start)]
        told = any((match.place, match.found.start) == (old.place, start) for match in case.agreeing)
        if news and not told and not wording.dates_itself(case.statement, None, old.stated):
            return _first_confirmed(case, news[:1], case.core)
    return []


def misstated(case: Case) -> list[Dissent]:
    """What the model is apt to let pass: surer words than the source's, or a figure that its sources lack."""
    if surer := wording.overstatement(case.statement, [case.shelf.texts[place] for place in case.core]):
        at, part, weaker = surer
        if case.ask(case.core, wording.replaced(case.statement, part, weaker)).entails > 0.5:
            return [Dissent(case.core[at], part, weaker)]
    backed = {
        match.stated for match in case.agreeing if match.fit >= rivals.LEAST_FIT or match.place in case.core
    }
    return _first_confirmed(
        case, [match for match in case.clashing if match.stated not in backed][:2], case.core
    )


def refutation(case: Case) -> list[Dissent]:
    """Why a statement that is not supported is false, if it is."""
    if found := misstated(case) or _first_confirmed(case, case.clashing[:ASKED], case.core):
        return found
    if not (suspects := _deniers(case)):
        return []
    swaps = rivals.name_matches(case.statement, case.leads, suspects)[:2]
    if found := _first_confirmed(case, swaps, case.core):
        return found
    suspects = [place for place in suspects if _is_about_the_same(case, place)]
    clear = next((place for place in suspects if case.read([place]).contradicts > 0.5), None)
    if clear is None and suspects and case.denial > 0.9:
        clear = max(suspects, key=lambda place: case.read([place]).contradicts)
    return [] if clear is None else [Dissent(clear)]


def _deniers(case: Case) -> list[int]:
    """The sentences to ask, one at a time, if the model finds a denial in a passage."""
    if case.denial > 0.5:
        return case.core[:ASKED]
    if case.read(wide := case.leads.wide(case.core)).contradicts < 0.9:
        return []
    beside = [place for core in case.core for place in (core + 1, core - 1)]
    others = dict.fromkeys([*beside[:1], *case.leads.nearest, *beside])
    return [place for place in others if place in wide and place not in case.core][:ASKED]


def _is_about_the_same(case: Case, place: int) -> bool:
    leads = case.leads
    cover, cosine = leads.cover([place, *case.core]), leads.cosine[[place, *case.core]].max()
    alike = cover >= LEAST_COVER and cover + cosine >= LEAST_LIKENESS
    return bool(alike and leads.named[place] == leads.named.max())


def once_true(case: Case, dissent: Dissent) -> bool:
    """Whether a document from before the dissenting one says what the statement does."""
    if not (denied := case.shelf.day(dissent.place)) or wording.dates_itself(case.statement, None):
        return False
    if dissent.part:
        wrong = [match for match in case.agreeing if (match.stated.start, match.stated.end) == dissent.part]
        places = [match.place for match in wrong if match.fit >= rivals.LEAST_FIT]
    else:
        places = _alike(case) if wording.speaks_of_now(case.statement) else []
    earlier = [place for place in places if (case.shelf.day(place) or date.max) < denied]
    return any(case.read([place]).entails > 0.5 for place in earlier[:2])


def last_said(case: Case) -> date | None:
    """The day of the latest document that says what the statement does."""
    best = case.agreeing[0].fit if case.agreeing else 0
    echoes = [match.place for match in case.agreeing if match.fit >= best - 0.25]
    places = [case.core[0], *echoes] if best >= rivals.LEAST_FIT else case.core
    if wording.speaks_of_now(case.statement) and len({case.shelf.day(place) for place in places}) > 1:
        # A later report may tell of the same state as past.
        latest = sorted(dict.fromkeys(places), key=lambda place: case.shelf.day(place) or date.min)[::-1]
        places = next(([place] for place in latest[:ASKED] if case.read([place]).entails > 0.5), places)
    return max(filter(None, map(case.shelf.day, places)), default=None)


def _alike(case: Case) -> list[int]:
    """Sentences on the statement's subject, in documents that mention whom it is about."""
    leads = case.leads
    return [place for place in leads.nearest if leads.cosine[place] >= 0.45 and leads.named[place] == 1]


def other_accounts(case: Case) -> list[Dissent]:
    """What other documents say against a supported statement, unless they are known to be older."""
    shelf, said, written = case.shelf, last_said(case), case.shelf.day(case.core[0])

    def counts(place: int) -> bool:
        day = shelf.day(place)
        return shelf.firsts[place] != shelf.firsts[case.core[0]] and not (said and day and day < said)

    echoes = [match for match in case.agreeing if match.stated.is_same(match.found)]
    grown = [
        match
        for match in case.agreeing
        if match.stated.bound == "over" and match.found.low > GROWN * match.stated.low
        if match.fit >= rivals.LEAST_FIT and any(echo.stated == match.stated for echo in echoes)
    ]
    best_of_each: dict[int, Match] = {}
    for match in sorted([*case.clashing, *grown], key=lambda match: -match.fit):
        echoed = any((echo.stated, echo.place) == (match.stated, match.place) for echo in echoes)
        dated = wording.dates_itself(case.statement, written, match.stated)
        if counts(match.place) and not echoed and not dated and _names_the_owner(case, match):
            best_of_each.setdefault(shelf.firsts[match.place], match)
    found = [Dissent.of(match) for match in list(best_of_each.values())[:ASKED] if _is_rival(case, match)]
    if found or not wording.speaks_of_now(case.statement) or wording.dates_itself(case.statement, written):
        return found
    near = [place for place in _alike(case) if counts(place)][:ASKED]
    return next(([Dissent(place)] for place in near if case.read([place]).contradicts > 0.95), [])


def _names_the_owner(case: Case, match: Match) -> bool:
    """Whether a rival's sentence, with its context, has each name of the statement."""
    there = set(
        terms(case.shelf.passage(case.shelf.with_antecedents([match.place, case.shelf.firsts[match.place]])))
    )
    return all(there & set(terms(name.text)) for name in names(case.statement) if name.start)


def _is_rival(case: Case, match: Match) -> bool:
    """Another document seldom has all of a statement's details. It is enough that the figure is denied."""
    places = [match.place, int(case.shelf.firsts[match.place])]
    swapped = case.ask(places, match.swapped(case.statement))
    if swapped.entails > 0.5:
        return True
    return swapped.entails > 0.05 and swapped.contradicts < 0.05 and case.read(places).contradicts > 0.5


def _first_confirmed(case: Case, matches: Iterable[Match], context: Sequence[int]) -> list[Dissent]:
    for match in matches:
        own = [place for place in context if case.shelf.firsts[place] == case.shelf.firsts[match.place]]
        if case.ask([match.place, *own], match.swapped(case.statement)).entails > 0.5:
            return [Dissent.of(match)]
    return []
