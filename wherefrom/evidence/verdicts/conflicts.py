"""The search for what says otherwise.

A figure or name is taken for a rival of the statement's only if its sentence supports the statement with the
rival put in. That shows that both have the same owner, and it gives the correction.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from wherefrom.evidence.verdicts import rivals, wording
from wherefrom.evidence.verdicts.cases import Case
from wherefrom.evidence.verdicts.clauses import clause_at
from wherefrom.evidence.verdicts.records import Objection, Part
from wherefrom.evidence.verdicts.rewordings import rewordings
from wherefrom.evidence.verdicts.rivals import Match
from wherefrom.text.languages import is_english

# Most rivals, and most sentences, that the model is asked about.
ASKED = 3
# The model calls sentences about different things a contradiction, so they must have this share of
# the statement's words, and this sum of that share and their cosine.
LEAST_COVER, LEAST_LIKENESS = 0.45, 1
# Words are matched by English rules, so in other languages meaning alone may show it.
LEAST_FOREIGN_COSINE = 0.5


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


def misstated(case: Case) -> list[Dissent]:
    """What the model is apt to let pass: a rumour, surer words than the source's, or another figure."""
    if found := _debunked(case):
        return found
    if surer := wording.overstatement(case.statement, [case.shelf.texts[place] for place in case.core]):
        at, part, weaker = surer
        if case.ask(case.core, wording.replaced(case.statement, part, weaker)).entails > 0.5:
            return [Dissent(case.core[at], part, weaker)]
    backed = {
        match.stated for match in case.agreeing if match.fit >= rivals.LEAST_FIT or match.place in case.core
    }
    return first_confirmed(
        case, [match for match in case.clashing if match.stated not in backed][:2], case.core
    )


def refutation(case: Case) -> list[Dissent]:
    """Why a statement that is not supported is false, if it is."""
    disputed = (match for match in case.clashing[:ASKED] if not _is_vouched_for(case, match))
    if found := misstated(case) or first_confirmed(case, disputed, case.core):
        return found
    if not (suspects := _deniers(case)):
        return []
    swaps = rivals.name_matches(case.statement, case.leads, suspects)[:2]
    if found := first_confirmed(case, swaps, case.core):
        return found
    suspects = [place for place in suspects if _is_about_the_same(case, place)]
    clear = next((place for place in suspects if case.read([place]).contradicts > 0.8), None)
    if clear is None and suspects and case.denial > 0.9:
        clear = max(suspects, key=lambda place: case.read([place]).contradicts)
    return [] if clear is None else [Dissent(clear)]


def with_correction(case: Case, dissent: Dissent) -> Dissent:
    """A bare denial gains the words that differ, if they are all that differs."""
    if dissent.part is None:
        for one in rewordings(case.statement, [case.shelf.texts[dissent.place]]):
            if case.readings.read(one.said, one.stated).contradicts > 0.5:
                corrected = wording.replaced(case.statement, one.part, one.original)
                if case.ask([dissent.place], corrected).entails > 0.9:
                    return Dissent(dissent.place, one.part, one.original)
    return dissent


def _debunked(case: Case) -> list[Dissent]:
    """The model takes "reports that it burned are false" to say that it burned."""
    if wording.is_hearsay(case.statement):
        return []
    for place in case.leads.nearest[: rivals.SEARCHED]:
        rumour = wording.called_false(case.shelf.texts[place])
        if rumour and case.readings.read(case.statement, rumour).entails > 0.9:
            return [Dissent(place)]
    return []


def _is_vouched_for(case: Case, rival: Match) -> bool:
    """Whether another document, not known to be older, has the statement's figure for the same thing."""
    shelf, claim = case.shelf, clause_at(case.statement, rival.stated.start)
    echo = next((match for match in case.agreeing if match.stated == rival.stated), None)
    if echo is None or shelf.firsts[echo.place] == shelf.firsts[rival.place]:
        return False
    if shelf.precedes(rival.place, echo.place) and echo.fit >= rival.fit:
        return True
    return not shelf.precedes(echo.place, rival.place) and case.says(echo.place, claim)


def _deniers(case: Case) -> list[int]:
    """The sentences to ask, one at a time, if the model finds a denial in a passage."""
    if case.denial > 0.5:
        return case.core[:ASKED]
    if case.read(wide := case.wide).contradicts < 0.9:
        return []
    beside = [place for core in case.core for place in (core + 1, core - 1)]
    others = dict.fromkeys([*beside[:1], *case.leads.nearest, *beside])
    return [place for place in others if place in wide and place not in case.core][:ASKED]


def _is_about_the_same(case: Case, place: int) -> bool:
    leads = case.leads
    cover, cosine = leads.cover([place, *case.core]), leads.cosine[[place, *case.core]].max()
    alike = cover >= LEAST_COVER and cover + cosine >= LEAST_LIKENESS
    if case.readings.is_multilingual and not all(map(is_english, (case.statement, case.shelf.texts[place]))):
        alike = alike or cosine >= LEAST_FOREIGN_COSINE
    return bool(alike and leads.named[place] == leads.named.max())


def first_confirmed(case: Case, matches: Iterable[Match], context: Sequence[int]) -> list[Dissent]:
    for match in matches:
        own = [place for place in context if case.shelf.firsts[place] == case.shelf.firsts[match.place]]
        corrected = rivals.corrections(case.statement, match, case.matches)
        if any(case.ask([match.place, *own], clause).entails > 0.5 for clause in corrected):
            return [Dissent.of(match)]
    return []
