"""One statement before the local judge: the passages that the model reads, and the probability of support."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from scipy.special import expit, logit

from wherefrom.evidence.verdicts import rivals
from wherefrom.evidence.verdicts.readings import Entailment, Readings
from wherefrom.evidence.verdicts.records import Support
from wherefrom.evidence.verdicts.rewordings import rewordings
from wherefrom.evidence.verdicts.searching import Leads
from wherefrom.text.figures import figures
from wherefrom.text.references import leans_back
from wherefrom.text.words import words

# From `python -m benchmarks.verdicts_fit`: the log odds of support.
WEIGHTS = {"always": -0.686, "entailment": 0.201, "denial": -0.105, "missing": -0.454, "reworded": -0.692}
# A first reading with log odds beyond this, for or against, is not followed by one of a wider passage.
SURE = 4.5
SURE_CONTRADICTION = 0.993
COPIED = 0.99
# The model is less sure of a passage that joins documents. Not fitted: labelled sets have one document each.
JOINED = 0.5
CITATIONS, LEAST_CITED_GAIN = 3, 0.12


class Case:
    """Each step is worked out when it is first needed, since most call the model."""

    def __init__(self, statement: str, leads: Leads, readings: Readings) -> None:
        self.statement, self.leads, self.shelf, self.readings = statement, leads, leads.shelf, readings
        self.matches = rivals.figure_matches(statement, leads)
        self.agreeing = rivals.agreeing(self.matches)
        self.clashing = rivals.clashing(statement, self.matches)
        # Another document's figure would muddle the question of whether any source says so.
        firsts = self.shelf.firsts
        backers = {(match.stated, firsts[match.place]) for match in self.agreeing}
        backed = {stated for stated, _ in backers}
        barred = {
            match.place
            for match in self.clashing
            if match.stated in backed and (match.stated, firsts[match.place]) not in backers
        }
        self._barred = sorted(barred - {match.place for match in self.agreeing})
        self.core = leads.core(self._barred)
        begun = firsts[self.core]
        self.core += dict.fromkeys(one for one in leads.by_clause(self._barred) if firsts[one] not in begun)
        # Words do not lead from "more than a dozen" to "15".
        near = [m for m in self.agreeing if m.fit >= rivals.LEAST_FIT and leads.named[m.place] == 1]
        if near and not any(m.stated == near[0].stated and m.place in self.core for m in self.agreeing):
            self.core.append(near[0].place)

    @cached_property
    def wide(self) -> list[int]:
        return self.leads.wide(self.core, self._barred)

    @cached_property
    def score(self) -> float:
        if self.is_copied:
            return COPIED
        features = self.features()
        joined = features["entailment"] > 0 and len(set(self.shelf.firsts[self.wide])) > 1
        return float(expit(sum(WEIGHTS[name] * value for name, value in features.items()) + JOINED * joined))

    @property
    def denial(self) -> float:
        """The model's probability that the best sentences say otherwise."""
        return 0 if self.is_copied else self.read(self.core).contradicts

    def features(self) -> dict[str, float]:
        first = self.read(self.core)
        sure = first.log_odds >= SURE or first.contradicts >= SURE_CONTRADICTION
        second = first if sure else self.read(self.wide)
        # Either passage may lack a sentence that is needed, or have one that misleads.
        entailment = max(first.log_odds, second.log_odds)
        changed = rewordings(self.statement, [self.shelf.texts[place] for place in self.wide])
        denials = (self.readings.read(one.said, one.stated).contradicts for one in changed)
        return {
            "always": 1,
            "entailment": entailment,
            "denial": float(logit(np.clip(min(first.contradicts, second.contradicts), 1e-4, 1 - 1e-4))),
            "missing": 1 - self.leads.cover(self.wide),
            "reworded": max(denials, default=0) if entailment > 0 else 0,
        }

    def read(self, places: Sequence[int]) -> Entailment:
        return self.ask(places, rivals.respelled(self.statement, self.matches, places))

    def ask(self, places: Sequence[int], statement: str) -> Entailment:
        passage = self.shelf.passage(self.shelf.with_antecedents(places))
        return self.readings.read(self._dateline(places, statement) + passage, statement)

    def says(self, place: int, claim: str) -> bool:
        """Alone, or with its document's opening, which tells what "the outbreak" is."""
        opening = int(self.shelf.firsts[place])
        return any(self.ask(places, claim).entails > 0.5 for places in ([place], [opening, place]))

    def citations(self) -> tuple[Support, ...]:
        """No sentence that by itself denies the statement, even if the rest outweigh it."""
        cited, own = self.core[:1], self.leads.by_clause(self._barred)
        for place in dict.fromkeys([*own, *self.core]):
            gain = self.leads.cover([*cited, place]) - self.leads.cover(cited)
            if len(cited) < CITATIONS and gain >= (1e-6 if place in own else LEAST_CITED_GAIN):
                cited.append(place)
        if len({self.shelf.firsts[place] for place in cited}) > 1:
            cited = [place for place in cited if self.read([place]).contradicts < SURE_CONTRADICTION] or cited
        return tuple(Support(self.shelf.sources[place], self.leads.cover([place])) for place in cited)

    def _dateline(self, places: Sequence[int], statement: str) -> str:
        """Reports say "on Friday" or "on March 23". The rest of such a date is that of the document."""
        if not (day := self.shelf.day(min(places))):
            return ""
        backed = {match.stated.key for match in self.agreeing if match.place in places}
        lacking = (one.key for one in figures(statement) if one.unit == "date" and one.key not in backed)
        if not any(year == day.year or (year, month) == (None, day.month) for year, month, _ in lacking):
            return ""
        return f"Written on {day:%A}, {day:%B} {day.day}, {day.year}. "

    @property
    def is_copied(self) -> bool:
        source = self.shelf.texts[self.core[0]]
        same = self.statement.casefold().rstrip(".") == source.casefold().rstrip(".")
        return same and len(words(source)) > 3 and not leans_back(source)
