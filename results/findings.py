"""Everything that a study shows, each part computed when it is first asked for."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from django.http import QueryDict

from annotate.labels import SUPPORT_LABELS
from annotate.models import Study
from annotate.progress import study_tallies
from results import annotators, rates, typology, wording
from results.answers import NO_GROUP, Answers, load_answers
from wherefrom.errors import Refusal
from wherefrom.stats.intervals import RESAMPLES

MAX_STUDIES = 10
# Each group repeats every figure. The smaller ones of a long list can be asked for one at a time.
MAX_GROUPS = 20


@dataclass(frozen=True)
class Scope:
    """Whose judgments count, and whether pages, tables and charts count each one or each item's majority."""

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
    # People are numbered for readers outside the team.
    anonymous: bool = False

    @property
    def labels(self) -> dict[str, str]:
        return SUPPORT_LABELS[self.study.task]

    @cached_property
    def arms(self) -> dict[str, dict[str, Any]]:
        ids = self.answers.item_ids
        return {
            name: {
                **rates.arm_figures(self.answers, name, self.study.seed),
                **typology.typology(self._marks[pk] for pk in self._marks.keys() & ids[items].tolist()),
            }
            for name, items in self.answers.arms.items()
        }

    @cached_property
    def differences(self) -> list[dict[str, Any]]:
        found = rates.differences(self.answers, self.study.seed, by_majority=self.scope.by_majority)
        return [{**each, "sentence": wording.difference(each, self.labels)} for each in found]

    @cached_property
    def agreement(self) -> dict[str, Any]:
        return annotators.agreement(self.answers)

    @cached_property
    def annotators(self) -> list[dict[str, Any]]:
        return annotators.annotators(self.answers, self.labels)

    @cached_property
    def refutations(self) -> dict[str, Any]:
        return typology.typology(self._marks.values())

    @cached_property
    def groups(self) -> dict[str, "Findings"]:
        largest = Counter(self.answers.rows["group"].tolist()).most_common(MAX_GROUPS)
        names = sorted(self.answers.groups[group] for group, _ in largest)
        if names == [NO_GROUP]:
            return {}
        return {
            name: replace(self, scope=replace(self.scope, group=name), answers=self.answers.of_group(name))
            for name in names
        }

    @property
    def compared_groups(self) -> dict[str, "Findings"]:
        """A lone group would only repeat the whole."""
        return self.groups if len(self.groups) > 1 else {}

    @cached_property
    def counts(self) -> dict[str, int]:
        return {
            "judgments": len(self.answers),
            "items": int(self.answers.refute.any(axis=1).sum()),
            "people": len(np.unique(self.answers.rows["person"])),
        }

    @cached_property
    def outstanding(self) -> int:
        return study_tallies([self.study])[self.study.pk].left

    @cached_property
    def verdict(self) -> wording.Verdict:
        arms = {name: self.counted(arm) for name, arm in self.arms.items() if arm["judgments"]}
        return wording.verdict(arms, self.differences, self.labels)

    @property
    def caveats(self) -> list[str]:
        """What a table or chart has to say about itself once it has left the page."""
        notes = [wording.SIMULATED] if self.study.simulated else []
        if self.scope.group:
            notes.append(f"Only the group {self.scope.group}.")
        elif len(self.answers.groups) > MAX_GROUPS:
            notes.append(f"Figures by group cover the {MAX_GROUPS} largest groups.")
        if self.scope.without:
            notes.append(f"Without {', '.join(map(self.name_of, self.scope.without))}.")
        return notes

    def counted(self, arm: dict[str, Any]) -> dict[str, Any]:
        """An arm's rates in the unit that the scope asks for, with their denominator as `n`."""
        if self.scope.by_majority:
            return {**arm, **arm["majority"], "n": arm["items"]}
        return {**arm, "n": arm["judgments"]}

    def anonymised(self) -> "Findings":
        return replace(self, anonymous=True)

    def name_of(self, person: str) -> str:
        return f"Annotator {bisect_left(self.answers.people, person) + 1}" if self.anonymous else person

    def as_json(self) -> dict[str, Any]:
        return {
            "study": self.study.name,
            "task": self.study.task,
            "state": self.study.state,
            "simulated": self.study.simulated,
            "notes": self.caveats,
            "finding": " ".join([self.verdict.headline, *self.verdict.details]),
            "seed": self.study.seed,
            "resamples": RESAMPLES,
            "without": list(self.scope.without),
            "group": self.scope.group or None,
            "differences_by": "majority" if self.scope.by_majority else "judgment",
            "outstanding": self.outstanding,
            **self._figures(),
            "groups": {name: group._figures() for name, group in self.groups.items()},
            "annotators": self.annotators,
        }

    def _figures(self) -> dict[str, Any]:
        parts = {"arms": self.arms, "differences": self.differences, "agreement": self.agreement}
        return {**self.counts, **parts, **self.refutations}

    @cached_property
    def _marks(self) -> dict[int, set[str]]:
        return typology.refuted_items(self.answers, self.codings)


def side_by_side(studies: Sequence[Study], scope: Scope) -> list[Findings]:
    if not 0 < len(studies) <= MAX_STUDIES:
        raise Refusal(f"Choose from 1 to {MAX_STUDIES} studies.")
    return [find_results(study, scope) for study in studies]


def find_results(study: Study, scope: Scope | None = None) -> Findings:
    scope, answers = scope or Scope(), load_answers(study)
    if scope.without:
        answers = answers.without(scope.without)
    if scope.group:
        answers = answers.of_group(scope.group)
    return Findings(study, scope, answers, typology.load_codings(study))
