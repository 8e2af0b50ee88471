"""Storing the answers that an import brings, each with its passages and its own citations."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import count
from typing import NamedTuple

from django.db.models import F

from attribution.answers.stored import answer_digest, details_of
from attribution.models import MARKERS, Run
from attribution.runs import Finding, free_run_name, write_findings
from common.db import batches, insert_rows
from common.staging import hold
from corpus.importing.documents import Companion, DocumentOptions
from corpus.importing.known import Known
from corpus.importing.storing import TopicDocument, add_documents, add_rows
from corpus.models import Import, Retrieval, Sentence
from corpus.removal import Removal, take_out
from summaries.importing import WAITING, imported_systems
from summaries.models import Method, Summary, SummarySentence, System
from wherefrom.answers.citing import cited_text
from wherefrom.answers.declining import claim_starts
from wherefrom.answers.records import CitedText, SystemAnswer
from wherefrom.errors import Refusal
from wherefrom.evidence.base import Ranked
from wherefrom.evidence.verdicts.claims import claims_of, claims_something
from wherefrom.reading.options import Options
from wherefrom.reading.records import CONTROL, Corpus, DocumentRecord, document_record, system_name
from wherefrom.text.counts import counted, listing
from wherefrom.text.sources import Source

RUN_NAME = "own"
# Leaves room in a document's name for the system's.
LONGEST_ID = 80


class EarlierAnswer(NamedTuple):
    retrieval: int
    number: int
    digest: str | None


class NewAnswer(NamedTuple):
    topic: str
    system: str
    number: int
    answer: SystemAnswer
    cited: CitedText
    # By place among the answer's passages. One without text is no document.
    documents: dict[int, DocumentRecord]


class AnswerRows(Companion):
    def __init__(self, corpus: Corpus, options: DocumentOptions, known: Known) -> None:
        self.options = options
        self.new: list[NewAnswer] = []
        self.replaced: list[int] = []
        self.known = 0
        given = defaultdict(list)
        for topic in corpus.topics.values():
            for answer in topic.answers:
                given[system_name(answer.system, answer.place), topic.name].append(answer)
        if not given:
            return
        systems = System.objects.filter(dataset__name=options.dataset, name__in={name for name, _ in given})
        stored = self._stored(list(systems))
        for (system, topic_name), answers in given.items():
            self._plan(system, topic_name, answers, stored[system, topic_name])
        if self.replaced:
            self._removal(systems[0].dataset_id).check()
            self.offers = ["replace"]
        if self.new:
            by = listing([f"“{name}”" for name in dict.fromkeys(new.system for new in self.new)], 5)
            passages = counted(sum(len(new.documents) for new in self.new), "passage")
            self.added = f"{counted(len(self.new), 'answer')} by {by}, with {passages},"

    def _stored(self, systems: list[System]) -> dict[tuple[str, str], list[EarlierAnswer]]:
        stored = defaultdict(list)
        for system in systems:
            if system.method != Method.IMPORTED or system.summaries.filter(retrieval=None).exists():
                raise Refusal(
                    f"The system “{system}” of {self.options.dataset} holds summaries of shared documents, "
                    "so answers cannot join it. Give them another system name (--system)."
                )
            rows = system.summaries.order_by("number")
            for topic, *row in rows.values_list("topic__name", "retrieval", "number", "file_digest"):
                stored[system.name, topic].append(EarlierAnswer._make(row))
        return stored

    def _plan(
        self, system: str, topic: str, answers: list[SystemAnswer], stored: list[EarlierAnswer]
    ) -> None:
        numbers = count(max((each.number for each in stored), default=-1) + 1)
        left, unknown = list(stored), []
        for answer in answers:
            digest = answer_digest(answer)
            if same := next((each for each in left if each.digest == digest), None):
                left.remove(same)
                self.known += 1
            else:
                unknown.append(answer)
        for answer in unknown:
            if left and not self.options.replace:
                # Kept beside each other, two versions of a system would be scored as one.
                raise Refusal(
                    f"{answer.place}: the system “{system}” of {self.options.dataset} already has another "
                    "answer to this question. To compare the two, give these answers a system name of their "
                    "own (--system). For a correction, choose “Replace” (--replace)."
                )
            earlier = left.pop(0) if left else None
            self.replaced += [earlier.retrieval] if earlier else []
            number = earlier.number if earlier else next(numbers)
            documents = _documents(answer, f"{system}/{number + 1}" if number else system)
            waiting = WAITING if earlier else 0
            self.new.append(NewAnswer(topic, system, waiting + number, answer, cited_text(answer), documents))

    def notes(self) -> Iterator[str]:
        if self.known and self.new:
            yield f"{counted(self.known, 'answer was', 'answers were')} there already."
        if self.replaced:
            yield f"Stored answers that make way for a correction: {len(self.replaced):,}."
        if marked := sum(len(one.cited) for new in self.new for one in new.cited.sentences):
            yield f"Citations that the answers make themselves: {marked:,}."
        for what, places in self._faults().items():
            shown = "; ".join(list(dict.fromkeys(places))[:3])
            yield f"{what}: {len(places):,} ({shown}{'; …' * (len(set(places)) > 3)})."

    def _faults(self) -> dict[str, list[str]]:
        faults: dict[str, list[str]] = defaultdict(list)
        for new in self.new:
            sizes = {
                "Bad citations, which name no passage": sum(len(one.bad) for one in new.cited.sentences),
                "Lines left out, which list sources or hold reasoning": new.cited.left_out,
                "Passages without text": len(new.answer.passages) - len(new.documents),
                "Answers without passages": not new.documents,
                "Empty answers": not new.cited.sentences,
            }
            for what, size in sizes.items():
                if size:
                    faults[what] += [new.answer.place] * size
        return faults

    def write(self, topic_ids: dict[str, int], draft: Import, pulse: Callable[[], None]) -> None:
        if not self.new:
            return
        systems = imported_systems((new.system for new in self.new), draft)
        self.run = _run_of_markers(draft)
        for batch in batches(self.new, _length):
            topics = [topic_ids[new.topic] for new in batch]
            retrievals = add_rows(draft, Retrieval, ["topic"], [[topic] for topic in topics])
            placed = list(zip(batch, topics, retrievals, strict=True))
            passages = [
                TopicDocument(topic, one, pk) for new, topic, pk in placed for one in new.documents.values()
            ]
            documents = add_documents(passages, Options(), draft, pulse)
            rows = [_summary_row(new, systems[new.system], topic, pk) for new, topic, pk in placed]
            fields = ("system", "topic", "retrieval", "number", "text", "details", "file_digest")
            summaries = add_rows(draft, Summary, fields, rows)
            sentences = (
                row for pk, new in zip(summaries, batch, strict=True) for row in _sentence_rows(pk, new)
            )
            insert_rows(SummarySentence, ("summary", "number", "text", "is_statement"), sentences)
            write_findings(self.run, list(_findings(batch, summaries, documents)))
            pulse()

    def publish(self, draft: Import) -> None:
        if not self.new:
            return
        hold(self.run) if self.run.published else self.run.publish()
        if self.replaced:
            take_out(self._removal(draft.dataset_id))
            waiting = Summary.with_hidden.filter(imported=draft, number__gte=WAITING)
            waiting.exclude(retrieval=None).update(number=F("number") - WAITING)

    def _removal(self, dataset_id: int) -> Removal:
        return Removal(dataset_id, Retrieval, self.replaced)


def _documents(answer: SystemAnswer, owner: str) -> dict[int, DocumentRecord]:
    """Named as `new/3`: by the passage's id or, if the ids cannot tell them apart, by its place."""
    ids = [passage.id for passage in answer.passages]
    usable = all(0 < len(name) <= LONGEST_ID and not CONTROL.search(name) for name in ids)
    names = ids if usable and len(set(ids)) == len(ids) else [str(place + 1) for place in range(len(ids))]
    documents = {}
    for at, (name, one) in enumerate(zip(names, answer.passages, strict=True)):
        if one.text.strip():
            about = {"title": one.title, "date": one.date, "url": one.url}
            record = document_record(
                f"{owner}/{name}", one.text, f"{answer.place}, passage {at + 1}", **about
            )
            # A file of answers is scored by the dates that it gives, and by none guessed from the text.
            documents[at] = record if one.date else replace(record, date="", date_source="")
    return documents


def _run_of_markers(draft: Import) -> Run:
    runs = Run.objects.filter(dataset=draft.dataset)
    if run := runs.filter(method=MARKERS).first():
        return run
    name = free_run_name(draft.dataset_id, RUN_NAME)
    return Run.with_hidden.create(dataset=draft.dataset, name=name, method=MARKERS, published=False)


def _length(new: NewAnswer) -> int:
    return len(new.cited.text) + sum(document.content.length for document in new.documents.values())


def _summary_row(new: NewAnswer, system: int, topic: int, retrieval: int) -> tuple[int | str, ...]:
    details = json.dumps(details_of(new.answer, new.cited))
    return system, topic, retrieval, new.number, new.cited.text, details, answer_digest(new.answer)


def _sentence_rows(summary: int, new: NewAnswer) -> Iterator[tuple[int, int, str, bool]]:
    claims = list(claims_of(((one.text, one.kind) for one in new.cited.sentences), new.answer.question))
    for number, (claim, start) in enumerate(zip(claims, claim_starts(claims), strict=True)):
        yield summary, number, claim.text, start is not None and claims_something(claim)


def _findings(batch: list[NewAnswer], summaries: list[int], documents: list[int]) -> Iterator[Finding]:
    openings = dict(
        Sentence.with_hidden.filter(document__in=documents, number=0).values_list("document", "pk")
    )
    stored = SummarySentence.objects.filter(summary__in=summaries).order_by("summary", "number")
    sentence_ids, document_ids = iter(stored.values_list("pk", flat=True)), iter(documents)
    for new in batch:
        passages = {
            place: Source(openings[pk], pk, 0, record.content.text, "prose", False)
            for (place, record), pk in zip(new.documents.items(), document_ids, strict=False)
            if pk in openings
        }
        for sentence, pk in zip(new.cited.sentences, sentence_ids, strict=False):
            ranked = [Ranked(passages[place], None, True) for place in sentence.cited if place in passages]
            whole = tuple(range(1, len(ranked) + 1))
            yield Finding(pk, sentence.text, ranked, whole=whole, bad_citations=len(sentence.bad))
