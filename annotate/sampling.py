"""Draws summary sentences from a dataset and freezes them, with their citations, into items."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from django.db.models import Count

from annotate.items import NewItem, Texts, statement_key
from annotate.labels import Task
from annotate.models import Arm, Placement, Pool, Study
from annotate.spreading import chances_in_turn, lot
from attribution.models import UPLOADED, Assessment, Citation
from corpus.models import Dataset, Document, Topic
from corpus.sources import document_texts, sources_in
from summaries.models import SummarySentence, System, listed_systems
from wherefrom.chunks import chunks
from wherefrom.errors import Refusal

# An item is filled up to this many sources. In Task 2 it shows all that are cited, however many.
SOURCES = {Task.ONE: 1, Task.TWO: 3}


class PoolStatement(NamedTuple):
    pk: int
    topic: str
    text: str
    # The names of the arms that cite a source for it.
    cited_in: frozenset[str]
    question: str = ""

    @property
    def wording(self) -> tuple[str, str]:
        """The same words say another thing in answer to another question."""
        return self.question, self.text


class Shown(NamedTuple):
    document: int
    number: int
    whole: bool


@dataclass
class Sample:
    items: list[NewItem] = field(default_factory=list)
    pools: list[Pool] = field(default_factory=list)
    # The most statements that any system gave, with or without a citation.
    drawn: int = 0
    # What the coordinator should know before relying on it.
    notes: list[str] = field(default_factory=list)


def possible_arms(dataset: Dataset) -> list[str]:
    """Each `SYSTEM:RUN` that has citations."""
    systems = dict(listed_systems().filter(dataset=dataset).values_list("pk", "name"))
    runs = dict(dataset.runs.values_list("pk", "name"))
    citations = Citation.objects.filter(run__in=runs, rank=1)
    pairs = citations.values_list("summary_sentence__summary__system", "run").distinct()
    return sorted(f"{systems[system]}:{runs[run]}" for system, run in pairs if system in systems)


def draw_sample(study: Study, arms: Sequence[Arm], count: int) -> Sample:
    """Up to `count` statements an arm that the study does not have yet. Nothing is stored.

    Statements are drawn whether or not they are cited, or a system would gain by citing only its safest.
    One without a citation needs no judge, so it makes no item.
    """
    if count < 1:
        raise Refusal("The sample must be at least 1 sentence an arm.")
    sample = Sample()
    by_system = defaultdict(list)
    for arm in arms:
        assert arm.system
        by_system[arm.system].append(arm)
    written = {system: _statements(system, its, sample.notes) for system, its in by_system.items()}
    topics = _shared_topics(written.values(), sample.notes)
    items: dict[Texts, NewItem] = {}
    for system, its in by_system.items():
        order = _in_turn(written[system], topics, study.seed)
        undrawn = _undrawn(study, its, order)
        chosen = undrawn[:count]
        chances = chances_in_turn(Counter(s.topic for s in order), len(order) - len(undrawn) + len(chosen))
        sample.drawn = max(sample.drawn, len(chosen))
        if len(chosen) < count:
            sample.notes.append(f"{system} has only {len(chosen):,} sentences to draw, not {count:,}.")
        for arm in its:
            sample.pools += _pools(arm, [s for s in written[system] if s.topic in topics], chances)
            cited = [statement for statement in chosen if arm.name in statement.cited_in]
            if uncited := len(chosen) - len(cited):
                sample.notes.append(
                    f"{arm} has no citation for {uncited:,} of the {len(chosen):,} sentences drawn. "
                    "Those need no judge, and count as unsupported."
                )
            sample.notes += _overflow(study, arm, cited)
            for statement, texts in _freeze(study, arm, cited):
                item = items.setdefault(texts, NewItem(statement_key(texts), texts, statement.topic))
                item.arms[arm.name] = statement.pk
    sample.items = sorted(items.values(), key=lambda item: lot(study.seed, item.texts.digest))
    return sample


def store_pools(sample: Sample) -> None:
    """Call it once the arms are stored. A further draw counts the dataset as it then stands."""
    Pool.objects.bulk_create(
        sample.pools,
        batch_size=1000,
        update_conflicts=True,
        unique_fields=["arm", "topic"],
        update_fields=["statements", "cited", "chance"],
    )


def needs_cited_only(arms: Sequence[Arm]) -> bool:
    """An arm with only its cited sources would stand out beside one that fills up with runners-up."""
    is_bare = is_filled = False
    for arm in arms:
        assert arm.run
        citations = Citation.objects.filter(run=arm.run, summary_sentence__summary__system=arm.system)
        if citations.filter(cited=False).exists():
            is_filled = True
        # A built-in run always keeps its top three, whether or not it cites them all.
        elif arm.run.is_given:
            sizes = citations.values("summary_sentence").annotate(n=Count("*"))
            is_bare |= sizes.filter(n__lt=SOURCES[Task.TWO]).exists()
    return is_bare and is_filled


def _statements(system: System, arms: list[Arm], notes: list[str]) -> list[PoolStatement]:
    """The system's sentences in reading order, but for those that one of its runs has still to reach."""
    sentences = SummarySentence.objects.filter(summary__system=system, summary__in=system.summaries.all())
    ordered = sentences.filter(is_statement=True).order_by(
        "summary__topic__name", "summary__number", "number"
    )
    rows = [row for row in ordered.values_list("pk", "summary__topic__name", "text") if row[2].strip()]
    cited, reached = {}, {pk for pk, _, _ in rows}
    for arm in arms:
        assert arm.run
        its = {"run": arm.run, "summary_sentence__summary__system": system}
        citations = Citation.objects.filter(cited=True, **its)
        cited[arm.name] = set(citations.values_list("summary_sentence", flat=True))
        if not cited[arm.name]:
            raise Refusal(
                f"The run {arm.run} has no citations for {system}. Attribute that system first, "
                "or wait for its job to end."
            )
        # An upload is complete as it stands: what it leaves out is uncited.
        if arm.run.method != UPLOADED:
            reached &= set(Assessment.objects.filter(**its).values_list("summary_sentence", flat=True))
    if missing := len(rows) - len(reached):
        notes.append(
            f"{missing:,} of the {len(rows):,} sentences of {system} are not attributed yet in one of "
            "its arms, and were not drawn from."
        )
    asked = Topic.objects.filter(dataset=system.dataset_id).exclude(question="")
    questions = dict(asked.values_list("name", "question"))
    return [
        PoolStatement(
            pk,
            topic,
            text,
            frozenset(name for name, pks in cited.items() if pk in pks),
            questions.get(topic, ""),
        )
        for pk, topic, text in rows
        if pk in reached
    ]


def _pools(arm: Arm, statements: list[PoolStatement], chances: dict[str, float]) -> list[Pool]:
    sizes = Counter(statement.topic for statement in statements)
    cited = Counter(statement.topic for statement in statements if arm.name in statement.cited_in)
    return [
        Pool(arm=arm, topic=topic, statements=size, cited=cited[topic], chance=chances.get(topic, 1))
        for topic, size in sizes.items()
    ]


def _undrawn(study: Study, arms: list[Arm], order: list[PoolStatement]) -> list[PoolStatement]:
    """An earlier draw is known by its items or, where no arm cites a statement, by how far it went."""
    stored = [arm.pk for arm in arms if arm.pk]
    used = set(Placement.objects.filter(arm__in=stored).values_list("item__question", "item__summary"))
    passed = (study.sample or 0) if stored else 0
    return [s for place, s in enumerate(order) if s.wording not in used and (s.cited_in or place >= passed)]


def _shared_topics(systems: Collection[list[PoolStatement]], notes: list[str]) -> set[str]:
    topics = [{statement.topic for statement in statements} for statements in systems]
    shared = set.intersection(*topics)
    # Logs of two systems at work seldom hold the same questions.
    if 2 * len(shared) < min(map(len, topics)) and all(s.question for own in systems for s in own):
        notes.append(
            "These systems mostly answered different questions, so each was drawn from its own. "
            "A difference between them may come from the questions."
        )
        return set.union(*topics)
    if not shared:
        raise Refusal(
            "These arms have no topic in common with attributed sentences, so none can be compared."
        )
    if others := len(set.union(*topics) - shared):
        notes.append(f"Not every arm covers {others:,} of the topics, so those were not drawn from.")
    return shared


def _in_turn(statements: list[PoolStatement], topics: set[str], seed: int) -> list[PoolStatement]:
    """One wording of each topic, then another of each, with topics in the same order for every system."""
    wordings = {statement.wording: statement for statement in reversed(statements)}
    turns: Counter[str] = Counter()
    ranks = {}
    for statement in sorted(wordings.values(), key=lambda statement: lot(seed, statement.text)):
        if statement.topic in topics:
            turns[statement.topic] += 1
            ranks[statement] = turns[statement.topic], lot(seed, statement.topic)
    return sorted(ranks, key=ranks.__getitem__)


def _overflow(study: Study, arm: Arm, statements: list[PoolStatement]) -> list[str]:
    over = 0
    for chunk in chunks(statements, 900) if study.task == Task.ONE else ():
        cited = Citation.objects.filter(run=arm.run, whole=True, summary_sentence__in=[s.pk for s in chunk])
        over += cited.values("summary_sentence").annotate(n=Count("*")).filter(n__gt=1).count()
    note = f"{arm} cites several passages for {over:,} of the sentences drawn."
    return [f"{note} Task 1 shows only the first, and Task 2 shows all."] if over else []


def _freeze(study: Study, arm: Arm, statements: list[PoolStatement]) -> Iterable[tuple[PoolStatement, Texts]]:
    for chunk in chunks(statements, 100):
        shown = _shown(study, arm, chunk)
        places = [place for its in shown.values() for place in its]
        steps = (-1, 0, 1) if study.task == Task.ONE else (0,)
        documents = Document.objects.filter(pk__in={document for document, _, _ in places})
        near = sources_in(documents, number__in={place.number + step for place in places for step in steps})
        passages = document_texts({place.document for place in places if place.whole})
        sources = {(source.document_id, source.number): source for source in near}
        for statement in chunk:
            own = shown[statement.pk]
            evals = [passages[at.document] if at.whole else sources[at[:2]].text for at in own]
            texts, first = Texts.showing(statement.text, evals, statement.question), sources[own[0][:2]]
            if study.task == Task.ONE and not first.is_snippet and not own[0].whole:
                neighbours = (sources.get((first.document_id, first.number + step)) for step in (-1, 1))
                before, after = (source.text.strip() if source else "" for source in neighbours)
                texts = texts._replace(context_before=before, context_after=after)
            yield statement, texts


def _shown(study: Study, arm: Arm, statements: list[PoolStatement]) -> dict[int, list[Shown]]:
    """Each statement's sources by rank. A runner-up never displaces a cited one."""
    citations = Citation.objects.filter(run=arm.run, summary_sentence__in=[s.pk for s in statements])
    if study.cited_only:
        citations = citations.filter(cited=True)
    rows = citations.order_by("-cited", "rank").values_list(
        "summary_sentence", "rank", "cited", "source__document", "source__number", "whole"
    )
    ranked: dict[int, list[tuple[int, Shown]]] = defaultdict(list)
    room = SOURCES[Task(study.task)]
    for statement, rank, cited, document, number, whole in rows:
        if len(ranked[statement]) < room or (cited and study.task == Task.TWO):
            ranked[statement].append((rank, Shown(document, number, whole)))
    return {statement: [place for _, place in sorted(its)] for statement, its in ranked.items()}
