"""Source figures and names that stand where a statement has its own, and what they would make of it."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from wherefrom.evidence.verdicts.clauses import clause_at
from wherefrom.evidence.verdicts.searching import Leads
from wherefrom.text.figures import Figure, figures
from wherefrom.text.references import names
from wherefrom.text.terms import is_number, placed_terms, terms

# How many of the nearest sentences are searched for figures.
SEARCHED = 25
# The least fit of a figure that is worth asking the model about.
LEAST_FIT = 0.6
# What reports of an unfolding event count, each in its many words. These are the figures that go stale.
TALLIES = (
    "dead death died kill toll fatalities victims lives perished",
    "injured injuries wounded hurt hospitalized hospitalised",
    "missing unaccounted",
    "homeless displaced evacuated evacuees",
    "infected infections cases sickened ill sick",
    "arrested detained",
)
SAME_TALLY, SAME_THING = 0.4, 0.2
_PLURAL = re.compile(r" (?:people|[a-z]{2,}[^\Wsu]s)\b")
_TALLY_OF = {term: words for words in TALLIES for term in terms(words)}


class Match(NamedTuple):
    """`found`, in the sentence at `place`, may speak of the same thing as `stated`. `fit` says how likely."""

    stated: Figure
    found: Figure
    place: int
    fit: float

    def swapped(self, statement: str) -> str:
        return statement[: self.stated.start] + self.found.text + statement[self.stated.end :]


def figure_matches(statement: str, leads: Leads) -> list[Match]:
    """Best first."""
    pairs = (
        (stated, found, place)
        for stated in figures(statement)
        for place in _searched(_tally(statement, stated)[0], leads.about(stated.start))
        for found in figures(leads.shelf.texts[place])
        if stated.unit == found.unit
    )
    return _ranked(statement, leads, pairs)


def agreeing(matches: Iterable[Match]) -> list[Match]:
    return [match for match in matches if match.stated.follows_from(match.found)]


def clashing(statement: str, matches: Iterable[Match]) -> list[Match]:
    """Figures that the statement has elsewhere come last: they are rivals only if it crossed the two."""
    own = figures(statement)
    rivals = [match for match in matches if match.fit >= LEAST_FIT and match.stated.clashes_with(match.found)]
    return sorted(rivals, key=lambda match: any(map(match.found.is_same, own)))


def corrections(statement: str, rival: Match, matches: Sequence[Match]) -> list[str]:
    """The rival's clause with it put in. Then with the rivals beside it too, as figures move together."""
    beside = [match for match in matches if match.place == rival.place]
    backed = [match for match in agreeing(beside) if match.stated != rival.stated]
    swaps = [rival]
    for match in clashing(statement, beside):
        in_order = (match.stated.start < rival.stated.start) == (match.found.start < rival.found.start)
        if in_order and all(
            match.stated != one.stated and match.found != one.found for one in swaps + backed
        ):
            swaps.append(match)
    together, start = statement, rival.stated.start
    for match in sorted(swaps, key=lambda match: -match.stated.start):
        together = match.swapped(together)
        if match.stated.start < rival.stated.start:
            start += len(match.found.text) - len(match.stated.text)
    alone = clause_at(rival.swapped(statement), rival.stated.start)
    return list(dict.fromkeys([alone, clause_at(together, start)]))


def name_matches(statement: str, leads: Leads, places: Sequence[int]) -> list[Match]:
    """Pairs of a name that only the statement has and one that only a sentence has."""

    def lacking(text: str, other: str) -> list[Figure]:
        known = {term for term, _, _ in placed_terms(other)}
        return [
            name for name in names(text) if any(term not in known for term, _, _ in placed_terms(name.text))
        ]

    pairs = (
        (stated, found, place)
        for place in places[:2]
        for stated in lacking(statement, leads.shelf.texts[place])
        if leads.shelf.is_name(stated.text, statement)
        for found in lacking(leads.shelf.texts[place], statement)
    )
    return [match for match in _ranked(statement, leads, pairs) if match.fit > 0.5]


def counts_the_same(statement: str, stated: Figure, source: str, found: Figure) -> bool:
    """As "48,000 jars" and "130,000 jars" do, or two lengths. Anything at all is counted in people."""
    if stated.unit != "count":
        return stated.unit in ("length", "mass", "data")
    own, theirs = (
        terms("".join(text[one.end :].split()[:1])) for text, one in ((statement, stated), (source, found))
    )
    return bool(own) and own == theirs != terms("people")


def _count_other_things(statement: str, stated: Figure, source: str, found: Figure) -> bool:
    """As "187 people" and "48,000 jars" seem to. Two words for one thing seldom differ tenfold too."""
    nouns = [_PLURAL.match(text, one.end) for text, one in ((statement, stated), (source, found))]
    small, large = sorted([stated.low, found.low])
    return stated.unit == "count" and large > 10 * small and len({noun[0] for noun in nouns if noun}) == 2


def respelled(statement: str, matches: Sequence[Match], places: Sequence[int]) -> str:
    """With its amounts as these sentences write them, where that says no less. Models cannot count."""
    for stated in reversed(figures(statement)):
        own = [match for match in agreeing(matches) if match.stated == stated and match.place in places]
        same = [match for match in own if stated.is_same(match.found)]
        best = next(iter(same or own), None)
        # A count may be of anything, so only its words can tell that 27 is the "more than ten" that is meant.
        meant = same or best == next((match for match in matches if match.stated == stated), None)
        if best and meant and not stated.key and not _is_spelled_alike(stated, best.found):
            statement = best.swapped(statement)
    return statement


def _is_spelled_alike(stated: Figure, found: Figure) -> bool:
    """As "18-metre" and "about 18 metres" are. "Over 80" keeps its word too, for a source's "passed 80"."""
    own, theirs = (
        {word.rstrip("s") for word in re.findall(r"\d[\d,.]*|[^\s\d-]+", one.text.casefold())}
        for one in (stated, found)
    )
    return own - {"over", "more", "than"} <= theirs


def _searched(counted: str, leads: Leads) -> list[int]:
    """The nearest sentences, and the nearest of those that count the same thing in other words."""
    alike = sorted(leads.shelf.holders(counted), key=lambda place: -leads.nearness[place])
    return list(dict.fromkeys([*leads.nearest[:SEARCHED], *alike[:SEARCHED]]))


def _tally(text: str, figure: Figure) -> tuple[str, float]:
    """The line of TALLIES that a count belongs to, going by the nearest such word, and how near that is."""
    company = _company(text, figure) if figure.unit == "count" else {}
    near = [term for term, weight in company.items() if term in _TALLY_OF and weight > 0.25]
    nearest = max(near, key=company.__getitem__, default="")
    return _TALLY_OF.get(nearest, ""), company.get(nearest, 0)


def _ranked(statement: str, leads: Leads, pairs: Iterable[tuple[Figure, Figure, int]]) -> list[Match]:
    matches = []
    for stated, found, place in pairs:
        own, theirs = _company(statement, stated), _company(leads.shelf.texts[place], found)
        shared = sum(min(weight, theirs.get(term, 0)) for term, weight in own.items()) / (
            sum(own.values()) or 1
        )
        (counted, _), (other, nearness) = _tally(statement, stated), _tally(leads.shelf.texts[place], found)
        if counted and other:
            shared += nearness * (SAME_TALLY if counted == other else -SAME_TALLY)
        elif counts_the_same(statement, stated, leads.shelf.texts[place], found):
            shared += SAME_THING
        elif _count_other_things(statement, stated, leads.shelf.texts[place], found):
            shared -= SAME_THING
        matches.append(Match(stated, found, place, shared + float(leads.about(stated.start).cosine[place])))
    return sorted(matches, key=lambda match: -match.fit)


@lru_cache(maxsize=4096)
def _company(text: str, figure: Figure) -> dict[str, float]:
    """The words around a figure. Nearer ones weigh more, and "and" parts "12 killed and 30 hurt"."""
    words = [word for word in placed_terms(text) if not is_number(word[0])]
    before = [(term, text[end : figure.start]) for term, _, end in reversed(words) if end <= figure.start]
    after = [(term, text[figure.end : start]) for term, start, _ in words if start >= figure.end]
    company: dict[str, float] = {}
    for side in (after, before):
        for distance, (term, gap) in enumerate(side):
            parted = " and " in gap or "; " in gap
            company[term] = max(company.get(term, 0), 1 / (1 + distance / 2 + parted))
    return company
