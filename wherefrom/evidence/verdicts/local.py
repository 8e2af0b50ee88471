"""The default judge: an NLI model reads short passages, and figures are compared as values."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property

from scipy.special import expit

from wherefrom.evidence.verdicts import rivals, wording
from wherefrom.evidence.verdicts.readings import Entailment, Readings
from wherefrom.evidence.verdicts.records import Objection, Part, Ruling, Support, VerdictName
from wherefrom.evidence.verdicts.rivals import Match
from wherefrom.evidence.verdicts.searching import Leads
from wherefrom.models.runtime import cores
from wherefrom.text.languages import is_english
from wherefrom.text.references import leans_back
from wherefrom.text.terms import terms
from wherefrom.text.words import words

# From `python -m benchmarks.verdicts_fit`: the log odds of support, given those of entailment.
INTERCEPT, SLOPE = 0.0, 0.4
# A first reading with log odds beyond this, for or against, is not followed by one of a wider passage.
SURE = 5
SURE_CONTRADICTION = 0.993
COPIED = 0.99
# Most rivals that the model is asked about, and the least fit that is worth asking about.
RIVALS, LEAST_FIT = 3, 0.6
# The model calls sentences about different things a contradiction, so they must be at least this alike.
SAME_SUBJECT = 0.5
# "More than 80,000" stays true of 175,000, but is stale once the figure has grown by this factor.
GROWN = 1.25
CITATIONS = 3
FOREIGN = "{} not in English, which is all that the model reads. Name a multilingual model to check it."


class LocalJudge:
    def __init__(self, name: str, readings: Readings) -> None:
        self.readings, self.concurrency = readings, cores()
        self.settings = {"judge": "local", "model": name, "revision": readings.revision}
        self.settings["device"] = readings.model.precision

    def decide(self, statement: str, leads: Leads) -> Ruling:
        case = _Case(statement, leads, self.readings)
        return case.ruling() if not (note := case.unreadable()) else Ruling("not_checked", note=note)

    def support(self, statement: str, leads: Leads) -> float | None:
        case = _Case(statement, leads, self.readings)
        return None if case.unreadable() else case.score


@dataclass
class _Case:
    """One statement. Each step is worked out when it is first needed, since most call the model."""

    statement: str
    leads: Leads
    readings: Readings

    def __post_init__(self) -> None:
        self.shelf = self.leads.shelf
        self.matches = rivals.figure_matches(self.statement, self.leads)
        self.agreeing = rivals.agreeing(self.matches)
        self.clashing = [m for m in rivals.clashing(self.statement, self.matches) if m.fit >= LEAST_FIT]
        # Another document's figure would muddle the question of whether any source says so.
        firsts = self.shelf.firsts
        backers = {(match.stated, firsts[match.place]) for match in self.agreeing}
        backed, backing = {stated for stated, _ in backers}, {match.place for match in self.agreeing}
        self.barred = {
            match.place
            for match in self.clashing
            if match.stated in backed and (match.stated, firsts[match.place]) not in backers
        } - backing
        self.core = self.leads.core(self.barred)

    def unreadable(self) -> str:
        if self.readings.is_multilingual:
            return ""
        if not is_english(self.statement):
            return FOREIGN.format("The statement is")
        nearest = self.shelf.passage(self.leads.nearest[:3])
        return "" if is_english(nearest) else FOREIGN.format("The nearest sources are")

    def ruling(self) -> Ruling:
        revised = self._confirmed(list(rivals.revisions(self.statement, self.leads, self.agreeing))[:1])
        if revised and not wording.dates_itself(self.statement, None, revised[0].stated):
            return self._refuted("outdated", [self._objection(revised[0], "the source now says")])
        return self._when_supported() if self.score >= 0.5 else self._when_not_supported()

    @cached_property
    def score(self) -> float:
        if self._is_copied():
            return COPIED
        log_odds = self.first.log_odds
        if log_odds < SURE and self.first.contradicts < SURE_CONTRADICTION:
            log_odds = (log_odds + self._read(self.wide).log_odds) / 2
        score = float(expit(INTERCEPT + SLOPE * log_odds))
        return min(score, 1 - score) if score >= 0.5 and self.misstated else score

    @cached_property
    def first(self) -> Entailment:
        return self._read(self.core)

    @cached_property
    def wide(self) -> list[int]:
        return self.leads.wide(self.core, self.barred)

    @cached_property
    def misstated(self) -> list[Objection]:
        """What the model is apt to let pass: surer words than the source's, or a figure that none gives."""
        if surer := wording.overstatement(self.statement, self.shelf.passage(self.core)):
            place = next(place for place in self.core if surer[1] in self.shelf.passage([place]))
            return [self._against(place, f"the source says only “{surer[1]}”", *surer)]
        backed = {match.stated for match in self.agreeing}
        loose = [match for match in self.clashing if match.stated not in backed and match.place in self.core]
        return [self._objection(match) for match in self._confirmed(loose[:1], self.core)]

    def _is_copied(self) -> bool:
        source = self.shelf.texts[self.core[0]]
        same = self.statement.casefold().rstrip(".") == " ".join(source.casefold().split()).rstrip(".")
        return same and len(words(source)) > 3 and not leans_back(source)

    def _when_supported(self) -> Ruling:
        said = [*self.core[:1], *(m.place for m in self.agreeing if m.fit >= self.agreeing[0].fit - 0.25)]
        day = max(filter(None, map(self.shelf.moment, said)), default=None)
        supported = Ruling("supported", self.score, self._citations())
        others = list(self._other_accounts(day))
        later = [one for one, place in others if day and (self.shelf.moment(place) or day) > day]
        if later:
            return self._refuted("outdated", sorted(later, key=lambda one: one.date, reverse=True))
        conflicts = tuple(one for one, _ in others)
        citations = tuple(
            one for one in supported.citations if one.source not in {c.source for c in conflicts}
        )
        return replace(supported, citations=citations, conflicts=conflicts)

    def _other_accounts(self, day: date | None) -> Iterator[tuple[Objection, int]]:
        """What other documents say against a supported statement, unless they are known to be older."""
        written, firsts = self.shelf.moment(self.core[0]), self.shelf.firsts

        def counts(place: int) -> bool:
            moment = self.shelf.moment(place)
            return firsts[place] != firsts[self.core[0]] and not (day and moment and moment < day)

        def opening(place: int) -> str:
            return (
                "a later source says"
                if day and (self.shelf.moment(place) or day) > day
                else "another source says"
            )

        grown = [
            match
            for match in self.agreeing
            if match.stated.bound == "over"
            and match.found.low > GROWN * match.stated.low
            and match.fit >= LEAST_FIT
            if any(one.stated == match.stated and one.stated.is_same(one.found) for one in self.agreeing)
        ]
        echoed = {(match.stated, match.place) for match in self.agreeing if match.stated.is_same(match.found)}
        candidates = [
            match
            for match in sorted([*self.clashing, *grown], key=lambda match: -match.fit)
            if counts(match.place) and (match.stated, match.place) not in echoed
            if not wording.dates_itself(self.statement, written, match.stated)
        ]
        confirmed = self._confirmed(candidates[:RIVALS])
        yield from ((self._objection(match, opening(match.place)), match.place) for match in confirmed)
        if confirmed or wording.dates_itself(self.statement, written):
            return
        near = [
            place
            for place in self.leads.nearest
            if counts(place) and self.leads.cosine[place] >= SAME_SUBJECT
        ]
        for place in near[: 3 if wording.speaks_of_now(self.statement) else 0]:
            if self._read([place]).contradicts > 0.95:
                yield self._against(place, f"{opening(place)} otherwise"), place
                return

    def _when_not_supported(self) -> Ruling:
        if self._figure_objections:
            return self._refuted("contradicted", self._figure_objections)
        if self.first.contradicts > 0.5 and self.leads.cosine[self.core].max() >= SAME_SUBJECT:
            named = self._confirmed(
                rivals.name_matches(self.statement, self.leads, self.core[:2])[:1], self.core
            )
            conflicts = [self._objection(match) for match in named] or self._denials()
            if conflicts:
                return self._refuted("contradicted", conflicts)
        known = set(terms(self.shelf.passage(self.core)))
        for part in list(wording.doubtful_parts(self.statement, known))[:1]:
            rest = wording.without(self.statement, part)
            leads = self.shelf.search(rest)
            case = _Case(rest, leads, self.readings)
            if leads.cover(case.core) >= 0.5 and case.first.entails > 0.5:
                return Ruling("partly_supported", self.score, case._citations(), unsupported=part)
        return Ruling("unsupported", self.score, unsupported=Part(0, len(self.statement)))

    @cached_property
    def _figure_objections(self) -> list[Objection]:
        surer = wording.overstatement(self.statement, self.shelf.passage(self.core))
        if surer and self.readings.read(self._passage(self.core), _put(self.statement, *surer)).entails > 0.5:
            return self.misstated
        for match in self.clashing[:RIVALS]:
            if self._confirmed([match], self.core):
                return [self._objection(match)]
        return []

    def _denials(self) -> list[Objection]:
        for place in self.core[:3]:
            if self._read([place]).contradicts > 0.5:
                return [self._against(place, "the source says otherwise")]
        return []

    def _confirmed(self, matches: Sequence[Match], context: Sequence[int] = ()) -> list[Match]:
        """A rival is about the same thing if its sentence supports the statement with the rival put in."""
        confirmed = []
        for match in matches:
            same = [place for place in context if self.shelf.firsts[place] == self.shelf.firsts[match.place]]
            passage = self._passage([match.place, *same])
            if self.readings.read(passage, match.swapped(self.statement)).entails > 0.5:
                confirmed.append(match)
        return confirmed

    def _read(self, places: Sequence[int]) -> Entailment:
        return self.readings.read(
            self._passage(places), rivals.respelled(self.statement, self.matches, places)
        )

    def _passage(self, places: Sequence[int]) -> str:
        return self.shelf.passage(self.shelf.with_antecedents(places))

    def _citations(self) -> tuple[Support, ...]:
        def worth_citing(at: int) -> bool:
            return self.leads.cover(self.core[: at + 1]) - self.leads.cover(self.core[:at]) >= 0.12

        places = [place for at, place in enumerate(self.core[:CITATIONS]) if not at or worth_citing(at)]
        return tuple(Support(self.shelf.sources[place], self.leads.cover([place])) for place in places)

    def _refuted(self, verdict: VerdictName, conflicts: Sequence[Objection]) -> Ruling:
        score = min(self.score, 1 - self.score)
        return Ruling(verdict, score, conflicts=tuple(conflicts), unsupported=conflicts[0].part)

    def _objection(self, match: Match, opening: str = "the source says") -> Objection:
        part = Part(match.stated.start, match.stated.end)
        return self._against(match.place, f"{opening} {match.found.text}", part, match.found.text)

    def _against(self, place: int, reason: str, part: Part | None = None, replacement: str = "") -> Objection:
        return Objection(self.shelf.sources[place], self.shelf.origin(place).date, reason, part, replacement)


def _put(statement: str, part: Part, text: str) -> str:
    return statement[: part.start] + text + statement[part.end :]
