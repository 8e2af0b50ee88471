"""What a run holds and what it still lacks."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import count, groupby
from statistics import fmean

from django.db.models import Avg, Count, Exists, OuterRef, Q, QuerySet, Sum

from attribution.models import Assessment, Citation, Run
from common.db import insert_rows
from summaries.models import Summary, SummarySentence
from wherefrom.errors import Refusal
from wherefrom.evidence import recipes
from wherefrom.evidence.base import Ranked
from wherefrom.evidence.support import is_weak
from wherefrom.text.counts import counted


@dataclass(frozen=True, order=True, slots=True)
class Finding:
    """All that a run says about one summary sentence. Stored uploads are known by a digest of its repr."""

    sentence: int
    statement: str
    ranked: list[Ranked]
    summac: float | None = None
    # The ranks that cite a whole document. The text of such a source is all of it.
    whole: tuple[int, ...] = field(default=(), repr=False)
    bad_citations: int = field(default=0, repr=False)

    @property
    def is_weak(self) -> bool:
        return is_weak(self.statement, [each.source.text for each in self.ranked if each.cited])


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


def free_run_name(dataset: int, wanted: str) -> str:
    taken = set(Run.with_hidden.filter(dataset=dataset).values_list("name", flat=True))
    names = (wanted if number == 1 else f"{wanted}-{number}" for number in count(1))
    return next(name for name in names if name not in taken)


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
        ["run", "summary_sentence", "weak", "summac", "bad_citations"],
        ((run.pk, each.sentence, each.is_weak, each.summac, each.bad_citations) for each in findings),
    )
    insert_rows(
        Citation,
        ["run", "summary_sentence", "rank", "source", "score", "cited", "whole"],
        (
            (run.pk, finding.sentence, rank, source.id, score, cited, rank in finding.whole)
            for finding in findings
            for rank, (source, score, cited) in enumerate(finding.ranked, 1)
        ),
    )


def shown_assessments(run: Run) -> QuerySet[Assessment]:
    """Without those of answers that are still being imported."""
    return run.assessments.filter(summary_sentence__summary__in=Summary.objects.all())


def describe_size(run: Run) -> str:
    return f"The run {run} covers {counted(shown_assessments(run).count(), 'summary sentence')}."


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
    bad_citations: int = 0
    cited_per_sentence: float | None = None
    summac: float | None = None


def figures_by_system(run: Run) -> list[Figures]:
    totals = open_sentences(run.dataset_id, None).values_list("summary__system__name").annotate(Count("pk"))
    figures = {name: Figures(name, total) for name, total in sorted(totals)}
    system = "summary_sentence__summary__system__name"
    cited = dict(run.citations.filter(cited=True).values_list(system).annotate(Count("pk")))
    counts = shown_assessments(run).values_list(system)
    for name, attributed, weak, bad in counts.annotate(
        n=Count("pk"), m=Count("pk", filter=Q(weak=True)), bad=Sum("bad_citations")
    ):
        figures[name].attributed, figures[name].weak, figures[name].bad_citations = attributed, weak, bad
        figures[name].cited_per_sentence = cited.get(name, 0) / attributed
    scored = run.assessments.exclude(summac=None).values_list(system, "summary_sentence__summary")
    for name, summaries in groupby(sorted(scored.annotate(Avg("summac"))), key=lambda row: row[0]):
        figures[name].summac = fmean(mean for _, _, mean in summaries)
    return list(figures.values())
