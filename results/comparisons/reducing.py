"""The job that runs the reduction experiment, a summary in each step."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypedDict

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.urls import reverse
from django.utils.http import urlencode

from attribution.verdicts.current import dataset_digests, set_digest, summaries_of
from common.names import find
from common.staging import hold
from corpus.models import Dataset
from corpus.sources import SourceSet
from jobs.actions import start_job
from jobs.models import Job
from jobs.steps import Report
from results.comparisons.models import StoredCurve
from summaries.models import Summary, SummarySentence, listed_systems
from wherefrom.errors import Refusal
from wherefrom.evidence.recipes import DEFAULT_MODELS
from wherefrom.models import hub
from wherefrom.options import OptionSet, option


@dataclass(frozen=True, kw_only=True)
class ReductionOptions(OptionSet):
    model: str = option(
        DEFAULT_MODELS["nli"],
        "An NLI model on Hugging Face. It reads every source sentence with every summary sentence, "
        "so without a GPU choose a small one, such as cross-encoder/nli-deberta-v3-xsmall.",
        most=1000,
        metavar="NAME",
    )
    topics: int | None = option(
        None, "By default, all.", label="Only this many topics", least=1, most=2**31 - 1, metavar="N"
    )
    systems: tuple[str, ...] = option(
        (),
        "By default, every system's summaries.",
        label="Only these systems, one a line",
        most=100,
        flag="--system",
        metavar="SYSTEM",
        lines=2,
    )


def start_reduction(dataset: Dataset, options: ReductionOptions, *, allow_folder: bool = False) -> Job:
    """Work out the curves that are not stored yet."""
    model = (hub.name_or_folder if allow_folder else hub.check_hub_name)(options.model)
    systems = [find(listed_systems().filter(dataset=dataset), name).pk for name in options.systems]
    summaries = summaries_of(dataset, systems).filter(Exists(_statements(OuterRef("pk"))))
    rows = list(summaries.order_by("topic_id", "pk").values_list("topic", "pk"))
    if not rows:
        raise Refusal(f"{dataset} has no summaries for the experiment. Make or import some first.")
    topics = set(list(dict.fromkeys(topic for topic, _ in rows))[: options.topics])
    chosen = [pk for topic, pk in rows if topic in topics]
    done = {curve.summary_id for curve in current_curves(dataset, model)}
    return start_job(
        __name__,
        f"Run the reduction experiment on {dataset}",
        {"dataset": dataset.pk, "model": model, "systems": systems, "summaries": [len(chosen), max(chosen)]},
        [pk for pk in chosen if pk not in done],
        queue="gpu",
        next_label="See the curves",
        next_url=f"{reverse('admin:results_reduction', args=[dataset.pk])}?{urlencode({'model': model})}",
    )


def current_curves(dataset: Dataset, model: str = "") -> Iterator[StoredCurve]:
    """Those of the documents as they are now, by this model or else by the one that was last used."""
    curves = StoredCurve.objects.filter(summary__in=summaries_of(dataset))
    if not (model := model or curves.values_list("model", flat=True).order_by("pk").last() or ""):
        return
    digests = dataset_digests(dataset)
    rows = curves.filter(model=model).select_related("summary__system").defer("summary__text")
    for curve in rows.order_by("summary__system", "summary").iterator(200):
        if curve.sources == digests[curve.summary.source_set]:
            yield curve


class ReductionParams(TypedDict):
    dataset: int
    model: str


def step(params: ReductionParams, part: int, report: Report) -> None:
    summary = Summary.objects.filter(pk=part, system__in=listed_systems()).first()
    if not summary:
        return
    model, digest = params["model"], set_digest(summary.source_set)
    stored = StoredCurve.objects.filter(model=model, summary__topic__dataset=params["dataset"])
    if stored.filter(summary=summary, sources=digest).exists() or not (sources := _texts(summary.source_set)):
        return
    report(0, f"Reading {summary.topic}")
    from wherefrom.evidence.reduction import entailment_matrix, reduce_sources
    from wherefrom.models import neural

    # One revision gives all of a dataset's curves.
    located = hub.locate(model, stored.values_list("revision", flat=True).first() or "")
    with hub.refusing_unusable(model):
        scorer = neural.load(neural.Entailer, *located, False)
    statements = list(_statements(summary).order_by("number").values_list("text", flat=True))
    curve = reduce_sources(entailment_matrix(statements, sources, scorer, report))
    found = {"revision": located.revision, "sources": digest, **curve._asdict()}
    with transaction.atomic():
        hold(summary)
        StoredCurve.objects.update_or_create(summary=summary, model=model, defaults=found)


def _statements(summary: Summary | OuterRef) -> QuerySet[SummarySentence]:
    return SummarySentence.objects.filter(summary=summary, is_statement=True, text__regex=r"\S")


def _texts(source_set: SourceSet) -> list[str]:
    return [source.text for source in source_set.sources() if source.text.strip()]
