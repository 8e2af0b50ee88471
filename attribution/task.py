"""The job that attributes summaries, a topic in each step."""

from collections import defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from django.db import transaction

from attribution import recipes
from attribution.methods.base import Link, Pool
from attribution.models import Assessment, Citation, Run
from attribution.runs import check_name_is_free, open_sentences
from attribution.support import is_weak
from common import hub
from common.db import insert_rows
from corpus.models import Topic
from corpus.sources import Source, topic_sources
from jobs.steps import Report
from summaries.models import Method, Summary, SummarySentence

if TYPE_CHECKING:
    from attribution.engine import Engine

Cited = list[tuple[Source, Link]]


def step(params: dict[str, Any], topic: int, report: Report) -> None:
    run = check_name_is_free(params["dataset"], params["name"], params["method"], params["settings"])
    waiting = open_sentences(params["dataset"], run, params["systems"]).filter(summary__topic=topic)
    sentences = list(waiting.select_related("summary__system").order_by("pk"))
    if not sentences:
        return
    run, engine = _open_run(params, run, report)
    sources = [source for source in topic_sources(topic) if source.text.strip()]
    statements = [sentence for sentence in sentences if sentence.text.strip()]
    groups = _by_candidates(statements, sources, run.settings["hybrid_candidates"]) if sources else []
    stages = len(groups) + ("summac_model" in run.settings)
    message = f"Attributing {Topic.objects.get(pk=topic)}"

    def progress(stage: int) -> Report:
        return lambda fraction: report((stage + fraction) / stages, message)

    found: dict[int, Cited] = {}
    for stage, (group, candidates) in enumerate(groups):
        links = engine.attribute([sentence.text for sentence in group], _pool(candidates), progress(stage))
        for sentence, ranked in zip(group, links, strict=True):
            found[sentence.pk] = [(candidates[link.index], link) for link in ranked]
    summac = {}
    if groups and "summac_model" in run.settings:
        scores = engine.summac([s.text for s in statements], _pool(sources), progress(stages - 1))
        summac = {sentence.pk: score for sentence, score in zip(statements, scores, strict=True)}
    _store(run, sentences, found, summac)


def finish(params: dict[str, Any]) -> str:
    done = Assessment.objects.filter(run__dataset=params["dataset"], run__name=params["name"]).count()
    return f"The run {params['name']} is complete: it covers {done:,} summary sentences."


def _open_run(params: dict[str, Any], run: Run | None, report: Report) -> tuple[Run, "Engine"]:
    """Load the models first, so that one which cannot be had leaves no run behind."""
    report(0, "Loading the models")
    settings = dict(run.settings if run else params["settings"])
    folders = {}
    for key, name in recipes.model_names(settings).items():
        revision = recipes.REVISION_KEYS[key]
        folders[key], settings[revision] = hub.locate(name, settings.get(revision, ""))

    from attribution.engine import Engine

    engine = Engine(params["method"], settings, folders)
    if run:
        return run, engine
    defaults = {"method": params["method"], "settings": settings | {"device": engine.device}}
    run, created = Run.objects.get_or_create(
        dataset_id=params["dataset"], name=params["name"], defaults=defaults
    )
    if created:
        return run, engine
    # Another worker came first, and its revisions hold.
    check_name_is_free(params["dataset"], params["name"], params["method"], params["settings"])
    return _open_run(params, run, report)


def _by_candidates(
    sentences: Sequence[SummarySentence], sources: list[Source], hybrid_candidates: str
) -> list[tuple[list[SummarySentence], list[Source]]]:
    """Group the sentences by the sources that they may cite."""
    hybrids = {s.summary_id for s in sentences if s.summary.system.method == Method.HYBRID}
    extracts = defaultdict(set)
    if hybrid_candidates == "extract":
        pairs = Summary.extract.through.objects.filter(summary__in=hybrids)
        for summary, source in pairs.values_list("summary", "sentence"):
            extracts[summary].add(source)
    groups = defaultdict(list)
    for sentence in sentences:
        groups[frozenset(extracts.get(sentence.summary_id, ()))].append(sentence)
    return [
        (group, [source for source in sources if source.id in extract] or sources)
        for extract, group in groups.items()
    ]


def _pool(sources: Sequence[Source]) -> Pool:
    passages: list[int] = []
    for index, source in enumerate(sources):
        before = sources[index - 1]
        follows = (before.document_id, before.number + 1) == (source.document_id, source.number)
        passages.append(passages[-1] if follows and not source.is_snippet else index)
    return Pool([source.text for source in sources], passages)


def _store(
    run: Run, sentences: Sequence[SummarySentence], found: dict[int, Cited], summac: dict[int, float]
) -> None:
    weak = {
        s.pk: is_weak(s.text, [source.text for source, link in found.get(s.pk, []) if link.cited])
        for s in sentences
    }
    with transaction.atomic():
        # Two jobs of one run may meet in a topic. The lock lets the second see what the first has stored.
        Run.objects.select_for_update(no_key=True).get(pk=run.pk)
        done = run.assessments.filter(summary_sentence__summary__topic=sentences[0].summary.topic_id)
        fresh = sorted(weak.keys() - done.values_list("summary_sentence", flat=True))
        insert_rows(
            Assessment,
            ["run", "summary_sentence", "weak", "summac"],
            ((run.pk, pk, weak[pk], summac.get(pk)) for pk in fresh),
        )
        insert_rows(
            Citation,
            ["run", "summary_sentence", "rank", "source", "score", "cited"],
            (
                (run.pk, pk, rank, source.id, link.score, link.cited)
                for pk in fresh
                for rank, (source, link) in enumerate(found.get(pk, []), 1)
            ),
        )
