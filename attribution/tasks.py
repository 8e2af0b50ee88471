"""The job that attributes summaries, a topic in each step."""

from collections import defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING, TypedDict

from django.conf import settings
from django.db import transaction

from attribution.models import Run
from attribution.runs import (
    Finding,
    check_name_is_free,
    describe_size,
    open_sentences,
    write_findings,
)
from corpus.sources import SourceSet
from jobs.steps import Report
from summaries.models import Method, Summary, SummarySentence
from wherefrom.chunks import chunks
from wherefrom.errors import Refusal
from wherefrom.evidence.recipes import Settings, check_version
from wherefrom.progress import Progress, share
from wherefrom.text.sources import Source

if TYPE_CHECKING:
    from wherefrom.evidence.engine import Engine

# A topic with more statements than this is committed in pieces, which also bounds the memory.
STATEMENTS_A_COMMIT = 200


class RunParams(TypedDict):
    dataset: int
    name: str
    method: str
    settings: Settings
    systems: list[int]


def step(params: RunParams, topic: int, report: Report) -> None:
    run = check_name_is_free(params["dataset"], params["name"], params["method"], params["settings"])
    waiting = open_sentences(params["dataset"], run, params["systems"], topic)
    sentences = list(waiting.select_related("summary__system").defer("summary__text").order_by("pk"))
    if not sentences:
        return
    run, engine = _open_run(params, run, report)
    message = f"Attributing {sentences[0].summary.topic}"
    by_set: dict[SourceSet, list[SummarySentence]] = defaultdict(list)
    for sentence in sentences:
        by_set[sentence.summary.source_set].append(sentence)
    groups = [
        (group, candidates, sources)
        for sources, own in zip(map(SourceSet.sources, by_set), by_set.values(), strict=True)
        for group, candidates in _by_candidates(own, sources, run.settings["hybrid_candidates"])
    ]
    for done, (group, candidates, sources) in enumerate(groups):
        progress = share(lambda part: report(part, message), done / len(groups), (done + 1) / len(groups))
        _store(run, _attribute(engine, group, candidates, sources, progress))


def finish(params: RunParams) -> str:
    run = Run.objects.filter(dataset=params["dataset"], name=params["name"]).first()
    if run is None:
        raise Refusal("There were no summaries to attribute.")
    return describe_size(run)


def _open_run(params: RunParams, run: Run | None, report: Report) -> tuple[Run, "Engine"]:
    """Load the models first, so that one which cannot be had leaves no run behind."""
    if run is None:
        report(0, "Fetching and loading the models")
    else:
        check_version(run.settings, run.name)
    from wherefrom.evidence.engine import Engine

    engine = Engine(params["method"], run.settings if run else params["settings"], settings.HOME / "vectors")
    if run:
        return run, engine
    defaults = {"method": params["method"], "settings": engine.settings | {"device": engine.device}}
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
    extracts = defaultdict(set)
    if hybrid_candidates == "extract":
        hybrids = {s.summary_id for s in sentences if s.summary.system.method == Method.HYBRID}
        pairs = Summary.extract.through.objects.filter(summary__in=hybrids)
        for summary, source in pairs.values_list("summary", "sentence"):
            extracts[summary].add(source)
    groups = defaultdict(list)
    for sentence in sentences:
        groups[frozenset(extracts.get(sentence.summary_id, ()))].append(sentence)
    return [
        (piece, [source for source in sources if source.id in extract] or sources)
        for extract, group in groups.items()
        for piece in chunks(group, STATEMENTS_A_COMMIT)
    ]


def _attribute(
    engine: "Engine",
    sentences: Sequence[SummarySentence],
    candidates: Sequence[Source],
    sources: Sequence[Source],
    progress: Progress,
) -> list[Finding]:
    statements, with_summac = [s.text for s in sentences], "summac_model" in engine.settings
    middle = 0.1 if with_summac else 1
    found = engine.rank(statements, candidates, share(progress, 0, middle))
    summac = engine.summac(statements, sources, share(progress, middle, 1)) if with_summac else {}
    return [Finding(s.pk, s.text, its, summac.get(s.text)) for s, its in zip(sentences, found, strict=True)]


@transaction.atomic
def _store(run: Run, findings: Sequence[Finding]) -> None:
    # Two jobs of one run may meet in a topic. The lock lets the second see what the first has stored.
    Run.objects.select_for_update(no_key=True).get(pk=run.pk)
    stored = run.assessments.filter(summary_sentence__in=[finding.sentence for finding in findings])
    done = set(stored.values_list("summary_sentence", flat=True))
    write_findings(run, [finding for finding in findings if finding.sentence not in done])
