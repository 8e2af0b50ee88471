"""What other reports say against a statement that has a source, and whether they came later."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from wherefrom.evidence.verdicts import rivals, wording
from wherefrom.evidence.verdicts.cases import Case
from wherefrom.evidence.verdicts.clauses import clause_at
from wherefrom.evidence.verdicts.conflicts import ASKED, Dissent, first_confirmed
from wherefrom.evidence.verdicts.rivals import Match
from wherefrom.text.figures import Figure, figures
from wherefrom.text.references import names
from wherefrom.text.terms import terms

# "More than 80,000" stays true of 175,000, but is stale once the figure has grown by this factor.
GROWN = 1.25
# Sentences whose fit is this close to the best one's say the same thing.
CLOSE_FIT = 0.25
LEAST_COSINE = 0.45
_REVISED = re.compile(r"\b(?:upgrad|downgrad|revis|correct|updat|postpon|reschedul)\w+ .{0,80}from $", re.I)
_UPDATE = re.compile(r"^\W*(?:update|correction)d?\b|\b(?:bringing|brings|brought) the total\b", re.I)
_CHANGED = re.compile(
    r"\b(?:rose|risen|gr[eo]wn?|fell|fallen|stands"
    r"|(?:climb|rais|widen|increas|dropp|lower|revis)ed) (?:to|at) $"
)


class Account(NamedTuple):
    """A dissent that is `later` overturns the statement. Any other only disagrees with its source."""

    dissent: Dissent
    later: bool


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
            return first_confirmed(case, news[:1], case.core)
    return []


def other_figures(case: Case) -> list[Account]:
    """Rivals of the figures that a source has too, the newest first. Those known to be older are left out."""
    suspects = [pair for stated in figures(case.statement) for pair in _suspects(case, stated)]
    suspects.sort(key=lambda pair: -pair[0].fit)
    found = [pair for pair in suspects[: ASKED + 1] if _is_rival(case, pair[0])]
    found.sort(key=lambda pair: case.shelf.moment(pair[0].place), reverse=True)
    if found:
        # In a stream of updates, the figure that is worded most alike is seldom the last.
        best = found[0][0]
        newer = [
            (one, later)
            for one, later in suspects[ASKED + 1 :]
            if one.stated == best.stated and case.shelf.precedes(best.place, one.place)
        ]
        newer.sort(key=lambda pair: case.shelf.moment(pair[0].place), reverse=True)
        found[:0] = islice((pair for pair in newer[:ASKED] if _is_rival(case, pair[0])), 1)
    return [Account(Dissent.of(one), later) for one, later in found]


def other_states(case: Case) -> list[Account]:
    """A sentence that ends a state, such as "the bridge is closed". What happened stays so."""
    written = case.shelf.day(case.core[0])
    if not wording.speaks_of_now(case.statement) or wording.dates_itself(case.statement, written):
        return []
    near = _alike(case)
    if len({case.shelf.firsts[place] for place in [case.core[0], *near]}) == 1:
        return []
    # A later report may tell of the same state as past, so the latest that says it holds is asked for.
    newest = sorted(case.core, key=case.shelf.moment, reverse=True)
    present = [place for place in newest[:-1] if wording.speaks_of_now(case.shelf.texts[place])]
    said = next((place for place in present[:ASKED] if case.read([place]).entails > 0.5), newest[-1])
    worded_alike = sorted(near[: 3 * ASKED], key=case.shelf.moment, reverse=True)
    orders = ((place, _is_later(case, place, [said])) for place in worded_alike)
    suspects = [Account(Dissent(place), later) for place, later in orders if later is not None][:ASKED]
    suspects += [Account(Dissent(place), True) for place in _sequels(case, near, said)[:ASKED]]
    return next(([one] for one in suspects if case.read([one.dissent.place]).contradicts > 0.95), [])


def _sequels(case: Case, near: Iterable[int], said: int) -> list[int]:
    """The closest in meaning of each later document. "They landed at home" has no word of "they are held"."""
    best: dict[int, int] = {}
    for place in sorted(near, key=lambda place: -case.leads.cosine[place]):
        if case.shelf.precedes(said, place):
            best.setdefault(case.shelf.firsts[place], place)
    return list(best.values())


def had_a_source(case: Case, dissent: Dissent) -> bool:
    """Whether a sentence from before the dissenting one says the clause that it overturns."""
    if wording.dates_itself(case.statement, None):
        return False
    if dissent.part:
        wrong = [match for match in case.agreeing if (match.stated.start, match.stated.end) == dissent.part]
        places = [match.place for match in wrong if match.fit >= rivals.LEAST_FIT]
        claim = clause_at(case.statement, dissent.part.start)
    else:
        places, claim = _alike(case) if wording.speaks_of_now(case.statement) else [], case.statement
    earlier = [place for place in places if _is_later(case, dissent.place, [place])]
    return any(case.says(place, claim) for place in earlier[:2])


def _suspects(case: Case, stated: Figure) -> Iterator[tuple[Match, bool]]:
    """The best rival in each document, and whether it is later than every source of the figure."""
    agreeing = [match for match in case.agreeing if match.stated == stated]
    exact = [match for match in agreeing if stated.is_same(match.found)]
    if not (echoes := exact or agreeing):
        return
    if wording.dates_itself(case.statement, case.shelf.day(echoes[0].place), stated):
        return
    sources = [match.place for match in echoes if match.fit >= echoes[0].fit - CLOSE_FIT]
    grown = [
        one for one in agreeing if exact and stated.bound == "over" and one.found.low > GROWN * stated.low
    ]
    named, seen = case.leads.about(stated.start).named, set()
    for match in sorted([*case.clashing, *grown], key=lambda match: -match.fit):
        first, later = case.shelf.firsts[match.place], _is_later(case, match.place, sources)
        if match.stated != stated or match.fit < rivals.LEAST_FIT or later is None or first in seen:
            continue
        if _is_too_few(match):
            continue
        if named[match.place] >= named[sources[0]] and all(match.place != echo.place for echo in exact):
            seen.add(first)
            yield match, later


def _is_too_few(match: Match) -> bool:
    """A count seldom falls tenfold: "the three countries with the highest toll" updates no toll."""
    return match.stated.unit == "count" and 10 * match.found.high < match.stated.low


def _is_later(case: Case, place: int, sources: Iterable[int]) -> bool | None:
    """None if it is older than one of them, or in the same report and no update. False if none can tell."""
    shelf = case.shelf
    orders: list[bool | None] = []
    for source in sources:
        if shelf.firsts[place] == shelf.firsts[source]:
            updates = source < place and any(map(_UPDATE.search, shelf.texts[place - 1 : place + 1]))
            orders.append(updates or None)
        else:
            orders.append(None if shelf.precedes(place, source) else shelf.precedes(source, place))
    return None if None in orders else all(orders)


def _is_rival(case: Case, match: Match) -> bool:
    """Another report seldom has all of a clause's details. It is enough that it denies just the figure."""
    places = [match.place, int(case.shelf.firsts[match.place])]
    clause = clause_at(case.statement, match.stated.start)
    corrected = rivals.corrections(case.statement, match, case.matches)
    swapped = min((case.ask(places, one) for one in corrected), key=lambda reading: reading.contradicts)
    if swapped.entails > 0.5:
        return True
    if swapped.contradicts > 0.05:
        return False
    least_denial = 0.5 if swapped.entails > 0.05 else 0.8
    return _announces_a_change(case, match) or case.ask(places, clause).contradicts > least_denial


def _announces_a_change(case: Case, match: Match) -> bool:
    """As in "the recall was widened to 130,000 jars", of the same things and with no other owner in sight."""
    text = case.shelf.texts[match.place]
    owners = {term for name in names(text[: match.found.start]) for term in terms(name.text)}
    return (
        bool(_CHANGED.search(text, 0, match.found.start))
        and rivals.counts_the_same(case.statement, match.stated, text, match.found)
        and owners <= set(terms(case.statement))
    )


def _alike(case: Case) -> list[int]:
    """Sentences on the statement's subject, in documents that mention whom it is about."""
    leads = case.leads
    return [
        place for place in leads.nearest if leads.cosine[place] >= LEAST_COSINE and leads.named[place] == 1
    ]
