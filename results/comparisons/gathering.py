"""What a comparison's tables and charts are made from. Each part is computed when it is first asked for."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from corpus.models import Dataset
from jobs.models import Job
from results import wording
from results.comparisons.curves import SystemCurve, system_curves
from results.comparisons.models import StudyComparison
from results.figures import ShownRates, Typology
from results.findings import Findings, Scope, find_results
from summaries.references import reference_system
from summaries.scoring.table import content_table
from summaries.scoring.tasks import update_scores
from wherefrom.errors import Refusal
from wherefrom.stats.means import MeanInterval

EVERYONE = "Everyone"


@dataclass(frozen=True)
class JudgedArm:
    """One arm of one study, as one group of annotators judged it. Studies are never pooled."""

    dataset: str
    findings: Findings
    group: str
    name: str
    rates: ShownRates
    kinds: Typology

    @property
    def system(self) -> str:
        return self.name.partition(":")[0]

    @property
    def method(self) -> str:
        """Empty for an imported arm that is not named SYSTEM:RUN."""
        return self.name.partition(":")[2]

    @property
    def compares_methods(self) -> bool:
        """Whether the study's arms cite one system's summaries in different ways."""
        arms = self.findings.answers.arms
        return len(arms) > 1 and len({name.partition(":")[0] for name in arms}) == 1


class ContentRow(NamedTuple):
    dataset: str
    reference: str
    system: str
    topics: int
    scores: dict[str, MeanInterval]


@dataclass
class ContentScores:
    rows: list[ContentRow] = field(default_factory=list)
    # Why a dataset is missing, or may change.
    caveats: list[str] = field(default_factory=list)
    jobs: list[Job] = field(default_factory=list)


class Gathered:
    def __init__(
        self, comparison: StudyComparison, *, by_majority: bool = False, named: bool = False
    ) -> None:
        """Annotators are numbered unless `named`, since these tables are made to be published."""
        self.comparison, self.scope, self.named = comparison, Scope(by_majority=by_majority), named
        members = comparison.members()
        labels = list(dict.fromkeys(member.dataset_label for member in members))
        self.members = sorted(members, key=lambda member: labels.index(member.dataset_label))

    @cached_property
    def studies(self) -> list[Findings]:
        found = [find_results(member.study, self.scope) for member in self.members]
        return found if self.named else [findings.anonymised() for findings in found]

    @cached_property
    def arms(self) -> list[JudgedArm]:
        return [
            JudgedArm(member.dataset_label, findings, group, name, rates, part.kinds[name])
            for member, findings in zip(self.members, self.studies, strict=True)
            for group, part in (findings.groups or {EVERYONE: findings}).items()
            for name, rates in part.shown.items()
            if rates.n or part.kinds[name].refuted_items
        ]

    @cached_property
    def datasets(self) -> dict[Dataset, str]:
        """With their labels, which are made to differ."""
        labels = {m.study.dataset: m.dataset_label for m in reversed(self.members) if m.study.dataset}
        uses = Counter(labels.values())
        ordered = dict.fromkeys(member.study.dataset for member in self.members)
        return {
            dataset: labels[dataset] if uses[labels[dataset]] == 1 else f"{labels[dataset]} ({dataset})"
            for dataset in ordered
            if dataset
        }

    @cached_property
    def content(self) -> ContentScores:
        """Scores what is new, or starts the job that will."""
        content = ContentScores()
        for dataset, label in self.datasets.items():
            try:
                reference = reference_system(dataset)
                job = update_scores(reference)
            except Refusal as refusal:
                content.caveats.append(str(refusal))
                continue
            if job:
                content.jobs.append(job)
                content.caveats.append(f"{label} is left out until its summaries have been scored.")
                continue
            content.rows += [
                ContentRow(label, reference.name, row["system"], row["topics"], row["scores"])
                for row in content_table(reference)["systems"]
            ]
        return content

    @cached_property
    def curves(self) -> list[SystemCurve]:
        return [curve for dataset, label in self.datasets.items() for curve in system_curves(dataset, label)]

    @property
    def caveats(self) -> list[str]:
        unjudged = [each.study.name for each in self.studies if not len(each.answers.with_hunted)]
        waiting = [f"No judgments yet: {wording.listed(unjudged)}."] if unjudged else []
        return [*waiting, *shared_caveats(self.studies)]


def studies_of(arms: Iterable[JudgedArm]) -> list[Findings]:
    return list({arm.findings.study.pk: arm.findings for arm in arms}.values())


def shared_caveats(studies: Sequence[Findings]) -> list[str]:
    """Each once, after the studies that it holds for."""
    names = defaultdict(list)
    for findings in studies:
        for caveat in findings.caveats:
            names[caveat].append(findings.study.name)
    return [f"{', '.join(its)}: {caveat}" for caveat, its in names.items()]
