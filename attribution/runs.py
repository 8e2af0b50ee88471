"""What a run holds and what it still lacks."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from statistics import fmean
from typing import NamedTuple

from django.db.models import Avg, Count, Exists, OuterRef, Q, QuerySet
from django.template.defaultfilters import pluralize

from attribution.models import Assessment, Citation, Run
from common.db import insert_rows
from summaries.models import Summary, SummarySentence
from wherefrom.errors import Refusal
from wherefrom.evidence import recipes
from wherefrom.evidence.base import Ranked
from wherefrom.evidence.support import is_weak


class Finding(NamedTuple):
    """All that a run says about one summary sentence."""

    sentence: int
    statement: str
    ranked: list[Ranked]
    summac: float | None = None


def check_name_is_free(dataset: int, name: str, method: str, settings: recipes.Settings) -> Run | None:
    """Return the run to resume, if there is one. A run that was made another way is refused."""
    run = Run.objects.filter(dataset=dataset, name=name).first()
    if run is None:
        return None
    if run.method != method:
        changes = [f"method: {run.method}, not {method}"]
    elif not (changes := recipes.differences(run.settings, settings)):
        return run
    cause = "holds other citations" if "digest" in settings else f"has other settings ({'; '.join(changes)})"
    raise Refusal(f"A run named {name} exists and {cause}. Choose another name, such as --name {name}-2.")


def open_sentences(
    dataset: int, run: Run | None, systems: Sequence[int] = (), topic: int | None = None
) -> QuerySet[SummarySentence]:
    """Summary sentences that the run has not reached."""
    chosen = Q(system__in=systems) if systems else Q()
    summaries = Summary.objects.filter(chosen, system__dataset=dataset)
    if topic is not None:
        summaries = summaries.filter(topic=topic)
    sentences = SummarySentence.objects.filter(summary__in=summaries)
    if run is None:
        return sentences
    return sentences.filter(~Exists(Assessment.objects.filter(run=run, summary_sentence=OuterRef("pk"))))


def write_findings(run: Run, findings: Sequence[Finding]) -> None:
    insert_rows(
        Assessment,
        ["run", "summary_sentence", "weak", "summac"],
        (
            (run.pk, pk, is_weak(statement, [each.source.text for each in ranked if each.cited]), summac)
            for pk, statement, ranked, summac in findings
        ),
    )
    insert_rows(
        Citation,
        ["run", "summary_sentence", "rank", "source", "score", "cited"],
        (
            (run.pk, finding.sentence, rank, source.id, score, cited)
            for finding in findings
            for rank, (source, score, cited) in enumerate(finding.ranked, 1)
        ),
    )


def describe_size(run: Run) -> str:
    count = run.assessments.count()
    return f"The run {run} covers {count:,} summary sentence{pluralize(count)}."


def summac_by_summary(assessments: QuerySet[Assessment]) -> dict[int, float]:
    """A summary's SummaC score is the mean of its sentences' scores."""
    scored = assessments.exclude(summac=None).values_list("summary_sentence__summary")
    return dict(scored.annotate(Avg("summac")))


@dataclass
class Figures:
    """How far a run has come with one system, and what it found."""

    system: str
    sentences: int
    attributed: int = 0
    weak: int = 0
    cited_per_sentence: float | None = None
    summac: float | None = None


def figures_by_system(run: Run) -> list[Figures]:
    totals = open_sentences(run.dataset_id, None).values_list("summary__system__name").annotate(Count("pk"))
    figures = {name: Figures(name, total) for name, total in sorted(totals)}
    system = "summary_sentence__summary__system__name"
    cited = dict(run.citations.filter(cited=True).values_list(system).annotate(Count("pk")))
    counts = run.assessments.values_list(system).annotate(n=Count("pk"), m=Count("pk", filter=Q(weak=True)))
    for name, attributed, weak in counts:
        figures[name].attributed, figures[name].weak = attributed, weak
        figures[name].cited_per_sentence = cited.get(name, 0) / attributed
    scored = run.assessments.exclude(summac=None).values_list(system, "summary_sentence__summary")
    for name, summaries in groupby(sorted(scored.annotate(Avg("summac"))), key=lambda row: row[0]):
        figures[name].summac = fmean(mean for _, _, mean in summaries)
    return list(figures.values())
