"""Everything that a study shows, each part computed when it is first asked for."""

import hashlib
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from django.http import QueryDict

from annotate.labels import SUPPORT_LABELS
from annotate.models import Study
from annotate.shapes import shape_warning
from results import annotators, concordance, rates, typology, wording
from results.answers import NO_GROUP, Answers, load_answers
from results.figures import (
    Agreement,
    AnnotatorFigures,
    ArmFigures,
    Conclusion,
    Concordance,
    Counts,
    Difference,
    ExcludedPerson,
    GroupFigures,
    Sensitivity,
    ShownRates,
    StudyFigures,
    Typology,
    plain,
)
from results.models import Exclusion
from results.sensitivity import leave_one_out
from wherefrom.errors import Refusal

MAX_STUDIES = 10
# Each group repeats every figure. The smaller ones of a long list can be asked for one at a time.
MAX_GROUPS = 20


@dataclass(frozen=True)
class Scope:
    """Whose judgments count, and whether pages, tables and charts count each one or each item's majority."""

    # A what-if, on top of the study's stored exclusions.
    without: Sequence[str] = ()
    group: str = ""
    by_majority: bool = False

    @classmethod
    def of(cls, query: QueryDict) -> "Scope":
        return cls(
            sorted(set(query.getlist("without"))), query.get("group", ""), query.get("by") == "majority"
        )


@dataclass(frozen=True)
class Findings:
    study: Study
    scope: Scope
    answers: Answers
    codings: typology.Codings
    excluded: list[ExcludedPerson]
    # People are numbered for readers outside the team.
    anonymous: bool = False

    @property
    def labels(self) -> dict[str, str]:
        return SUPPORT_LABELS[self.study.task]

    @cached_property
    def arms(self) -> dict[str, ArmFigures]:
        def figures(name: str) -> ArmFigures:
            other = rates.ArmVotes(self.answers, name, by_majority=not self.scope.by_majority)
            each, voted = sorted([self._votes[name], other], key=lambda votes: votes.by_majority)
            return rates.arm_figures(each, voted, self.assisted.get(name), self.kinds[name])

        return {name: figures(name) for name in self.answers.arms}

    @cached_property
    def shown(self) -> dict[str, ShownRates]:
        """Each arm's rates in the unit that the scope asks for."""
        return {name: votes.shown() for name, votes in self._votes.items()}

    @cached_property
    def differences(self) -> list[Difference]:
        return self._differences(self._votes)

    @cached_property
    def assisted(self) -> dict[str, rates.ArmVotes]:
        """Empty until items have automatic verdicts."""
        arms = self.answers.arms if self.answers.predictions.known.any() else ()
        by_majority = self.scope.by_majority
        return {
            arm: rates.ArmVotes(self.answers, arm, by_majority=by_majority, assisted=True) for arm in arms
        }

    @cached_property
    def assisted_differences(self) -> list[Difference]:
        return self._differences(self.assisted)

    @cached_property
    def is_assisted(self) -> bool:
        """Whether there are verdicts on items that nobody judged, which alone can narrow an interval."""
        return any(
            votes.verdicts and 0 < len(votes.items) < len(votes.placed) for votes in self.assisted.values()
        )

    @cached_property
    def concordances(self) -> list[Concordance]:
        return concordance.concordances(self.answers)

    @cached_property
    def sensitivity(self) -> Sensitivity:
        return leave_one_out(self.answers, self.differences, by_majority=self.scope.by_majority)

    @cached_property
    def agreement(self) -> Agreement:
        return annotators.agreement(self.answers)

    @cached_property
    def annotators(self) -> list[AnnotatorFigures]:
        return annotators.annotators(self.answers, self.labels)

    @cached_property
    def refutations(self) -> Typology:
        return typology.typology(self._marks.values())

    @cached_property
    def kinds(self) -> dict[str, Typology]:
        """Each arm's refutations."""
        ids, marks = self.answers.item_ids, self._marks
        return {
            name: typology.typology(marks[pk] for pk in ids[items].tolist() if pk in marks)
            for name, items in self.answers.arms.items()
        }

    @cached_property
    def groups(self) -> dict[str, "Findings"]:
        largest = Counter(self.answers.rows["group"].tolist()).most_common(MAX_GROUPS)
        names = sorted(self.answers.groups[group] for group, _ in largest)
        if names == [NO_GROUP]:
            return {}
        if len(names) == 1:
            return {names[0]: self}
        return {
            name: replace(self, scope=replace(self.scope, group=name), answers=self.answers.of_group(name))
            for name in names
        }

    @property
    def compared_groups(self) -> dict[str, "Findings"]:
        """A lone group would only repeat the whole."""
        return self.groups if len(self.groups) > 1 else {}

    @cached_property
    def counts(self) -> Counts:
        return Counts(len(self.answers), int(np.count_nonzero(self.answers.sizes)), len(self._judges))

    @property
    def outstanding(self) -> int:
        """The answers still to come from people who count."""
        return self.answers.completion.outstanding

    @property
    def is_complete(self) -> bool:
        return self.answers.completion.is_complete

    @cached_property
    def enough(self) -> str:
        """Why an incomplete study can stop, or "" if it cannot."""
        return wording.enough(self.shown, self.differences, self.labels, self.study.gap)

    @cached_property
    def finding(self) -> Conclusion:
        arms = {name: arm for name, arm in self.shown.items() if arm.n}
        headline = wording.headline(arms, self.differences, self.labels)
        details = wording.details(arms, self.differences, self.labels)
        if arms and self.counts_uncited:
            details.append(f"{wording.cited_shares(arms)} {wording.UNCITED}")
        elif arms and not self.answers.covers_all_statements:
            headline = f"On commonly cited statements only: {headline}"
            details.append(wording.cited_shares(arms))
        if self.is_assisted:
            assisted = {name: self.assisted[name].shown() for name in arms} if len(arms) == 1 else {}
            details.append(wording.assisted(assisted, self.assisted_differences, self.labels))
        details += concordance.in_words(self.concordances, self.labels)
        return Conclusion(headline, details, self._cautions(), self._stopping() if arms else [])

    @property
    def counts_uncited(self) -> bool:
        """Whether the rates shown take in statements that have no citation."""
        shares = (cited.share.value for cited in self.answers.cited.values())
        return self.answers.covers_all_statements and any(share < 1 for share in shares)

    @property
    def is_weighted(self) -> bool:
        return self.answers.covers_all_statements and bool(self.answers.weights)

    @property
    def caveats(self) -> list[str]:
        """What a table or chart has to say about itself once it has left the page."""
        notes = [wording.SIMULATED] if self.study.simulated else []
        if not self.answers.covers_all_statements:
            notes.append(wording.CITED_ONLY)
        if len(self.answers) and not self.is_complete:
            notes.append(wording.RUNNING)
        if self.scope.group:
            notes.append(f"Only the group {self.scope.group}.")
        elif len(self.answers.groups) > MAX_GROUPS:
            notes.append(f"Figures by group cover the {MAX_GROUPS} largest groups.")
        if left_out := sorted({*self.scope.without, *(person.name for person in self.excluded)}):
            notes.append(f"Without {', '.join(map(self.name_of, left_out))}.")
        return notes

    @property
    def exclusions(self) -> list[str]:
        """Who is excluded and why."""
        return [
            f"{self.name_of(each.name)} is excluded: {self._unnamed(each.reason)}" for each in self.excluded
        ]

    @cached_property
    def version(self) -> str:
        """Changes whenever a chart would."""
        rest = list(map(len, self.answers.arms.values())), sorted(self.codings.items()), self.caveats
        shares = [cited.share.value for cited in self.answers.cited.values()]
        return hashlib.blake2b(
            self.answers.with_hunted.rows.tobytes() + repr((rest, shares, len(self.answers))).encode(),
            digest_size=6,
        ).hexdigest()

    def anonymised(self) -> "Findings":
        return replace(self, anonymous=True)

    def name_of(self, person: str) -> str:
        return f"Annotator {bisect_left(self.answers.people, person) + 1}" if self.anonymous else person

    def figures(self) -> StudyFigures:
        return StudyFigures(
            study=self.study.name,
            task=self.study.task,
            state=self.study.state,
            simulated=self.study.simulated,
            notes=self.caveats,
            finding=" ".join(self.finding.sentences),
            seed=self.study.seed,
            resamples=0,
            excluded=self.excluded,
            without=list(self.scope.without),
            group=self.scope.group or None,
            differences_by="majority" if self.scope.by_majority else "judgment",
            outstanding=self.outstanding,
            complete=self.is_complete,
            enough=bool(self.enough),
            hunted=len(self.answers.hunted),
            sensitivity=self.sensitivity,
            **vars(self._group_figures()),
            groups={name: group._group_figures() for name, group in self.groups.items()},
            annotators=self.annotators,
            automatic_agreement=self.concordances,
        )

    def as_json(self) -> object:
        return plain(self.figures())

    def _group_figures(self) -> GroupFigures:
        return GroupFigures(
            **vars(self.counts),
            **vars(self.refutations),
            arms=self.arms,
            differences=self.differences,
            assisted_differences=self.assisted_differences,
            agreement=self.agreement,
        )

    def _differences(self, votes: dict[str, rates.ArmVotes]) -> list[Difference]:
        found = rates.differences(votes.values(), self.answers.labels[0])
        return [replace(each, sentence=wording.difference(each, self.labels)) for each in found]

    def _stopping(self) -> list[str]:
        if self.is_complete:
            return []
        if self.study.is_finished:
            return [f"{wording.CUT_SHORT} {self.enough}".strip()]
        return [self.enough or wording.NOT_ENOUGH]

    def _cautions(self) -> list[str]:
        cautions = [warning] if len(self.answers) and (warning := shape_warning(self.study)) else []
        if decisive := [self.name_of(name) for name in self.sensitivity.decisive]:
            cautions.append(f"Leaving out {wording.listed(decisive, 'or')} would change this finding.")
        if 0 < self.sensitivity.tried < self.counts.people:
            cautions.append(
                f"Only the {self.sensitivity.tried} busiest annotators were left out in turn to test it."
            )
        if seeing := [self.name_of(name) for name in self._judges if name in self.answers.coordinators]:
            role = "is a coordinator" if len(seeing) == 1 else "are coordinators"
            cautions.append(
                f"{wording.listed(seeing)} {role}, and could see each item's arm: "
                "those judgments are not blind."
            )
        return cautions

    def _unnamed(self, text: str) -> str:
        if not self.anonymous:
            return text
        names = sorted(self.answers.people, key=len, reverse=True)
        pattern = "|".join(f"({re.escape(name)})" for name in names)
        return re.sub(
            rf"(?<!\w)(?:{pattern})(?!\w)",
            lambda found: self.name_of(names[(found.lastindex or 1) - 1]),
            text,
            flags=re.IGNORECASE,
        )

    @cached_property
    def _judges(self) -> list[str]:
        return [self.answers.people[person] for person in np.unique(self.answers.rows["person"])]

    @cached_property
    def _votes(self) -> dict[str, rates.ArmVotes]:
        by_majority = self.scope.by_majority
        return {
            name: rates.ArmVotes(self.answers, name, by_majority=by_majority) for name in self.answers.arms
        }

    @cached_property
    def _marks(self) -> dict[int, set[str]]:
        return typology.refuted_items(self.answers, self.codings)


def side_by_side(studies: Sequence[Study], scope: Scope) -> list[Findings]:
    if not 0 < len(studies) <= MAX_STUDIES:
        raise Refusal(f"Choose from 1 to {MAX_STUDIES} studies.")
    return [find_results(study, scope) for study in studies]


def find_results(study: Study, scope: Scope | None = None) -> Findings:
    stored = Exclusion.objects.filter(study=study).order_by("person__username")
    reasons = dict(stored.values_list("person__username", "reason"))
    scope, answers = scope or Scope(), load_answers(study, reasons)
    excluded = [ExcludedPerson(name, reason) for name, reason in reasons.items() if name in answers.people]
    if left_out := {*scope.without, *(person.name for person in excluded)}:
        answers = answers.without(left_out)
    if scope.group:
        answers = answers.of_group(scope.group)
    return Findings(study, scope, answers, typology.load_codings(study), excluded)
