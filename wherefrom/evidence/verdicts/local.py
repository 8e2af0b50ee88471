"""The default judge: an NLI model reads short passages, and figures are compared as values."""

from collections.abc import Sequence
from dataclasses import replace

from wherefrom.evidence.verdicts import conflicts, updates, wording
from wherefrom.evidence.verdicts.cases import Case
from wherefrom.evidence.verdicts.conflicts import Dissent
from wherefrom.evidence.verdicts.readings import Readings
from wherefrom.evidence.verdicts.records import Part, Ruling, VerdictName
from wherefrom.evidence.verdicts.searching import Leads
from wherefrom.models.runtime import cores
from wherefrom.text.languages import is_english
from wherefrom.text.terms import terms
from wherefrom.text.words import tokens

# The most that a statement scores once a source is found to say otherwise.
REFUTED = 0.2
# "The toll is 80,000" scores under a half on "it passed 80,000". From here up, it can still go stale.
NEARLY = 0.35
FOREIGN = "{} not in English, which is all that the model reads. Name a multilingual model to check it."


class LocalJudge:
    def __init__(self, name: str, readings: Readings) -> None:
        self.readings, self.concurrency = readings, cores()
        self.settings = {"judge": "local", "model": name, "revision": readings.revision}
        self.settings["device"] = readings.model.precision

    def decide(self, statement: str, leads: Leads) -> Ruling:
        if note := self._unreadable(statement, leads):
            return Ruling("not_checked", note=note)
        case = Case(statement, leads, self.readings)
        ruling = _ruling(case)
        # A conflict that was found outranks any that the model only suspects.
        return replace(ruling, refutation=(bool(ruling.conflicts) + case.denial) / 2)

    def support(self, statement: str, leads: Leads) -> float | None:
        if self._unreadable(statement, leads):
            return None
        case = Case(statement, leads, self.readings)
        return REFUTED if case.score >= 0.5 and conflicts.misstated(case) else case.score

    def _unreadable(self, statement: str, leads: Leads) -> str:
        if self.readings.is_multilingual:
            return ""
        if self._is_foreign(statement):
            return FOREIGN.format("The statement is")
        foreign = self._is_foreign(leads.shelf.passage(leads.nearest[:3]))
        return FOREIGN.format("Its sources are") if foreign else ""

    def _is_foreign(self, text: str) -> bool:
        """Words among odd names can look foreign. They are not, if the model knows each as one token."""
        if is_english(text):
            return False
        common = [word for word in tokens(text) if word.isalpha() and not word[0].isupper()]
        return not text.isascii() or max(self.readings.model.count_tokens(common), default=1) > 1


def _ruling(case: Case) -> Ruling:
    if found := updates.revised(case):
        return _refuted(case, "outdated", found, "the source now says")
    supported = case.score >= 0.5 and not conflicts.misstated(case)
    others = updates.other_figures(case) or (updates.other_states(case) if supported else [])
    later = [account.dissent for account in others if account.later]
    if later and (supported or _was_nearly_true(case, later[0])):
        return _refuted(case, "outdated", later, "a later source says")
    if supported:
        return _supported(case, [account.dissent for account in others])
    if not (found := conflicts.refutation(case)):
        return _not_said(case)
    if updates.had_a_source(case, found[0]):
        return _refuted(case, "outdated", found, "a later source says")
    return _refuted(case, "contradicted", found, "the source says")


def _was_nearly_true(case: Case, dissent: Dissent) -> bool:
    return not conflicts.misstated(case) and (case.score >= NEARLY or updates.had_a_source(case, dissent))


def _supported(case: Case, others: Sequence[Dissent]) -> Ruling:
    objections = tuple(one.objection(case, "another source says") for one in others)
    against = {objection.source for objection in objections}
    return Ruling(
        "supported", case.score, tuple(c for c in case.citations() if c.source not in against), objections
    )


def _refuted(case: Case, verdict: VerdictName, found: Sequence[Dissent], opening: str) -> Ruling:
    found = [conflicts.with_correction(case, one) for one in found]
    objections = tuple(one.objection(case, opening) for one in found)
    return Ruling(verdict, min(case.score, REFUTED), conflicts=objections, unsupported=found[0].part)


def _not_said(case: Case) -> Ruling:
    """Partly supported, if it is supported without its most doubtful phrase."""
    known = set(terms(case.shelf.passage([*case.core, *case.leads.by_clause()])))
    known |= {term for match in case.agreeing for term in terms(match.stated.text)}
    for part in wording.doubtful_parts(case.statement, known):
        text = wording.replaced(case.statement, part, "")
        rest = Case(text, case.shelf.search(text), case.readings)
        places = [*rest.core, *rest.leads.by_clause()]
        if rest.leads.cover(places) >= 0.4 and rest.read(places).entails > 0.5:
            return Ruling("partly_supported", case.score, rest.citations(), unsupported=part)
    return Ruling("unsupported", case.score, unsupported=Part(0, len(case.statement)))
