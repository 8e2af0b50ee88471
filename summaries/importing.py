"""Storing the summaries that an import brings."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from django.db.models import F

from common.db import batches, insert_rows
from corpus.importing.documents import Companion, DocumentOptions
from corpus.importing.known import Known
from corpus.importing.storing import add_rows
from corpus.models import Import
from corpus.removal import Removal, take_out
from summaries.models import Method, Summary, SummarySentence, System
from wherefrom.errors import Refusal
from wherefrom.reading.records import Corpus, SummaryRecord
from wherefrom.text.counts import counted
from wherefrom.text.sentences import split

# Added to a correction's number while the summary that it replaces still has that number.
WAITING = 10**8


class StoredSummary(NamedTuple):
    pk: int
    number: int
    text: str
    file_digest: str | None


class NewSummary(NamedTuple):
    topic: str
    number: int
    record: SummaryRecord


class Summaries(Companion):
    def __init__(self, corpus: Corpus, options: DocumentOptions, known: Known) -> None:
        self.options, self.known = options, known
        self.new: list[NewSummary] = []
        self.replaced: list[int] = []
        self.beside = self.by_id = self.by_id_differing = 0
        given = defaultdict(list)
        for topic in corpus.topics.values():
            for record in topic.summaries:
                given[record.system, topic.name].append(record)
        systems = System.objects.filter(dataset__name=options.dataset)
        made_here = set(systems.exclude(method=Method.IMPORTED).values_list("name", flat=True))
        summaries = Summary.objects.filter(system__in=systems.filter(name__in={name for name, _ in given}))
        if given and (answer := summaries.exclude(retrieval=None).first()):
            raise Refusal(
                f"The system “{answer.system}” of {options.dataset} holds answers with their own passages, "
                "so summaries cannot join it. Give them another system name."
            )
        rows = summaries.order_by("number").values_list("system__name", "topic__name", *StoredSummary._fields)
        stored = defaultdict(list)
        for system, topic_name, *row in rows.iterator():
            if (system, topic_name) in given:
                stored[system, topic_name].append(StoredSummary(*row))
        for (system, topic_name), records in given.items():
            if system in made_here:
                raise Refusal(
                    f"{records[0].place}: the system “{system}” of {options.dataset} was made in Wherefrom, "
                    "so imported summaries cannot join it. Give them another system name."
                )
            self._plan(topic_name, records, stored.get((system, topic_name), []))
        self.added = _summaries(len(self.new)) if self.new else ""
        self.offers = ["replace"] if self.beside or self.replaced or self.by_id_differing else []
        if self.replaced:
            self._removal(systems[0].dataset_id).check()

    def _plan(self, topic: str, records: list[SummaryRecord], stored: list[StoredSummary]) -> None:
        number = max((each.number for each in stored), default=-1) + 1
        records, left = self._without_known(records, stored)
        for record in records:
            earlier = max(left, key=lambda each: _likeness(each.text, record.content.text), default=None)
            if earlier and self.options.replace:
                left.remove(earlier)
                self.replaced.append(earlier.pk)
                self.new.append(NewSummary(topic, WAITING + earlier.number, record))
            elif earlier and self._is_read_anew(topic, earlier, record):
                left.remove(earlier)
                self.by_id += 1
                self.by_id_differing += 1
            else:
                self.beside += bool(earlier)
                self.new.append(NewSummary(topic, number, record))
                number += 1

    def _without_known(
        self, records: list[SummaryRecord], stored: list[StoredSummary]
    ) -> tuple[list[SummaryRecord], list[StoredSummary]]:
        """Pair them off by text or by file. Return those of each side that are left."""
        left = dict.fromkeys(stored)
        alike = defaultdict(list)
        for each in reversed(stored):
            for key in filter(None, (each.text, each.file_digest)):
                alike[key].append(each)
        new = []
        for record in records:
            found = (*alike.get(record.content.text, ()), *alike.get(record.digest, ()))
            if same := next((each for each in found if each in left), None):
                del left[same]
                self.by_id += same.file_digest is None
            else:
                new.append(record)
        return new, list(left)

    def _is_read_anew(self, topic: str, stored: StoredSummary, record: SummaryRecord) -> bool:
        """A summary has no id but its system and topic, which a second writer's summary shares."""
        is_repeat = topic in self.known.topics or _likeness(stored.text, record.content.text) >= 0.5
        return stored.file_digest is None and is_repeat

    def notes(self) -> Iterator[str]:
        if self.by_id:
            yield f"Known by system and topic alone, as no file digest is stored: {_summaries(self.by_id)}."
        if self.by_id_differing:
            yield f"Summaries whose stored text is kept although the files differ: {self.by_id_differing:,}."
        if self.replaced:
            yield f"Stored summaries that make way for a correction: {len(self.replaced):,}."
        if self.beside:
            yield (
                f"Beside a different stored summary by the same system: {_summaries(self.beside)}. "
                "For a correction, choose “Replace” (--replace)."
            )

    def write(self, topic_ids: dict[str, int], draft: Import, pulse: Callable[[], None]) -> None:
        systems = imported_systems((new.record.system for new in self.new), draft)
        for batch in batches(self.new, lambda new: new.record.content.length):
            rows = [
                (systems[record.system], topic_ids[topic], number, record.content.text, record.digest)
                for topic, number, record in batch
            ]
            ids = add_rows(draft, Summary, ("system", "topic", "number", "text", "file_digest"), rows)
            sentences = (
                (pk, number, text)
                for pk, new in zip(ids, batch, strict=True)
                for number, text in enumerate(new.record.content.sentences or split(new.record.content.text))
            )
            insert_rows(SummarySentence, ("summary", "number", "text"), sentences)
            pulse()

    def publish(self, draft: Import) -> None:
        if self.replaced:
            take_out(self._removal(draft.dataset_id))
            Summary.with_hidden.filter(imported=draft, retrieval=None, number__gte=WAITING).update(
                number=F("number") - WAITING
            )

    def _removal(self, dataset_id: int) -> Removal:
        return Removal(dataset_id, Summary, self.replaced)


def imported_systems(names: Iterable[str], draft: Import) -> dict[str, int]:
    """The id of each. Those that are new belong to the import."""
    defaults = {"method": Method.IMPORTED, "imported": draft}
    return {
        name: System.with_hidden.get_or_create(dataset=draft.dataset, name=name, defaults=defaults)[0].pk
        for name in dict.fromkeys(names)
    }


def _summaries(count: int) -> str:
    return counted(count, "summary", "summaries")


def _likeness(first: str, second: str) -> float:
    one, other = set(first.casefold().split()), set(second.casefold().split())
    return 2 * len(one & other) / (len(one) + len(other) or 1)


COMPANIONS = [Summaries]
