"""Draws summary sentences from a dataset and freezes them, with their citations, into items."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from django.db.models import QuerySet

from annotate.items import NewItem, Texts, statement_key
from annotate.labels import Task
from annotate.models import Arm, Placement, Study
from annotate.spreading import lot
from attribution.models import Citation
from corpus.models import Dataset, Document, Sentence
from summaries.models import SummarySentence, System, listed_systems
from wherefrom.chunks import chunks
from wherefrom.errors import Refusal

DEFAULT_SAMPLE = 30


class Statement(NamedTuple):
    pk: int
    topic: str
    text: str


@dataclass
class Sample:
    items: list[NewItem] = field(default_factory=list)
    # What the coordinator should know before relying on it.
    notes: list[str] = field(default_factory=list)


def possible_arms(dataset: Dataset) -> list[str]:
    """Each `SYSTEM:RUN` that has citations."""
    systems = dict(listed_systems().filter(dataset=dataset).values_list("pk", "name"))
    runs = dict(dataset.runs.listed().values_list("pk", "name"))
    citations = Citation.objects.filter(run__in=runs, rank=1)
    pairs = citations.values_list("summary_sentence__summary__system", "run").distinct()
    return sorted(f"{systems[system]}:{runs[run]}" for system, run in pairs if system in systems)


def draw_sample(study: Study, arms: Sequence[Arm], count: int) -> Sample:
    """Up to `count` sentences an arm that the study does not have yet. Nothing is stored."""
    if count < 1:
        raise Refusal("The sample must be at least 1 sentence an arm.")
    sample = Sample()
    by_system = defaultdict(list)
    for arm in arms:
        assert arm.system
        by_system[arm.system].append(arm)
    pools = {system: _statements(study, system, its, sample.notes) for system, its in by_system.items()}
    topics = _shared_topics(pools.values(), sample.notes)
    items: dict[Texts, NewItem] = {}
    for system, pool in pools.items():
        placed = Placement.objects.filter(arm__in=[arm.pk for arm in by_system[system] if arm.pk])
        used = set(placed.values_list("item__summary", flat=True))
        chosen = [s for s in _in_turn(pool, topics, study.seed) if s.text not in used][:count]
        if len(chosen) < count:
            sample.notes.append(f"{system} has only {len(chosen):,} sentences to draw, not {count:,}.")
        for arm in by_system[system]:
            for statement, texts in _freeze(study, arm, chosen):
                item = items.setdefault(texts, NewItem(statement_key(texts.summary), texts, statement.topic))
                item.arms[arm.name] = statement.pk
    sample.items = sorted(items.values(), key=lambda item: lot(study.seed, item.texts.digest))
    return sample


def _citations(study: Study, arm: Arm) -> QuerySet[Citation]:
    citations = Citation.objects.filter(run=arm.run)
    return citations.filter(cited=True) if study.cited_only else citations


def _statements(study: Study, system: System, arms: list[Arm], notes: list[str]) -> list[Statement]:
    """The system's sentences that every one of its arms can show a source for, each wording once."""
    sentences = SummarySentence.objects.filter(summary__system=system, summary__in=system.summaries.all())
    rows = sentences.order_by("summary__topic__name", "summary__number", "number")
    everything = [Statement(*row) for row in rows.values_list("pk", "summary__topic__name", "text")]
    usable = everything = [statement for statement in everything if statement.text.strip()]
    for arm in arms:
        citations = _citations(study, arm).filter(summary_sentence__summary__system=system)
        attributed = set(citations.values_list("summary_sentence", flat=True))
        if not attributed:
            raise Refusal(
                f"The run {arm.run} has no citations for {system}. Attribute that system first, "
                "or wait for its job to end."
            )
        usable = [statement for statement in usable if statement.pk in attributed]
    if missing := len(everything) - len(usable):
        notes.append(
            f"{missing:,} of the {len(everything):,} sentences of {system} have no citation in one of "
            "its arms, and were not drawn from."
        )
    return list({statement.text: statement for statement in reversed(usable)}.values())


def _shared_topics(pools: Iterable[list[Statement]], notes: list[str]) -> set[str]:
    topics = [{statement.topic for statement in pool} for pool in pools]
    if not (shared := set.intersection(*topics)):
        raise Refusal(
            "These arms have no topic in common with attributed sentences, so none can be compared."
        )
    if others := len(set.union(*topics) - shared):
        notes.append(f"Not every arm covers {others:,} of the topics, so those were not drawn from.")
    return shared


def _in_turn(pool: list[Statement], topics: set[str], seed: int) -> list[Statement]:
    """One sentence of each topic, then another of each, with topics in the same order for every system."""
    turns: Counter[str] = Counter()
    ranks = {}
    for statement in sorted(pool, key=lambda statement: lot(seed, statement.text)):
        if statement.topic in topics:
            turns[statement.topic] += 1
            ranks[statement] = turns[statement.topic], lot(seed, statement.topic)
    return sorted(ranks, key=ranks.__getitem__)


def _freeze(study: Study, arm: Arm, statements: list[Statement]) -> Iterable[tuple[Statement, Texts]]:
    for chunk in chunks(statements, 100):
        citations = _citations(study, arm).filter(summary_sentence__in=[statement.pk for statement in chunk])
        ranked = citations.select_related("source").order_by("summary_sentence_id", "rank")
        sources = {
            pk: [citation.source for citation in group][: 1 if study.task == Task.ONE else 3]
            for pk, group in groupby(ranked, key=lambda citation: citation.summary_sentence_id)
        }
        cited = [source for group in sources.values() for source in group]
        documents = Document.objects.in_bulk({source.document_id for source in cited})
        for source in cited:
            source.document = documents[source.document_id]
        context = _context(cited, documents) if study.task == Task.ONE else {}
        for statement in chunk:
            first, *_ = evals = sources[statement.pk]
            before, after = (context.get((first.document_id, first.number + step), "") for step in (-1, 1))
            texts = Texts(statement.text, *(source.text for source in evals))
            yield statement, texts._replace(context_before=before, context_after=after)


def _context(sources: list[Sentence], documents: dict[int, Document]) -> dict[tuple[int, int], str]:
    """Sentences by document and number, among them the neighbours of each source. A snippet has none."""
    whole = [pk for pk, document in documents.items() if not document.is_snippet]
    numbers = {source.number + step for source in sources for step in (-1, 1)}
    near = Sentence.objects.filter(document__in=whole, number__in=numbers)
    return {
        (document, number): documents[document].text[start:end].strip()
        for document, number, start, end in near.values_list("document", "number", "start", "end")
    }
