"""Telling what a dataset has already from what is new. Nothing here writes."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple, get_args

from corpus.models import CORRECTED, Document, Topic
from wherefrom.errors import Refusal
from wherefrom.reading.copies import recognise_copies
from wherefrom.reading.records import Corpus, DocumentRecord, TopicRecord
from wherefrom.reading.texts import DateSource
from wherefrom.text.counts import counted, listing

# Those that say more come first.
DATE_SOURCES = get_args(DateSource)


class StoredDocument(NamedTuple):
    pk: int
    topic: str
    name: str
    digest: str
    file_digest: str | None
    date: str
    date_source: str


@dataclass
class Known:
    """What became of the documents that the dataset has already."""

    count: int = 0
    # The topics that they are in.
    topics: set[str] = field(default_factory=set)
    # Stored without a file's digest, and how many of those read differently now.
    by_id: int = 0
    differing: int = 0
    # The documents that get each date and its source.
    dates: defaultdict[tuple[str, str], list[int]] = field(default_factory=lambda: defaultdict(list))
    filled_dates: int = 0
    kept_dates: int = 0

    @property
    def changed_dates(self) -> int:
        return sum(map(len, self.dates.values()))

    def notes(self) -> Iterator[str]:
        if self.by_id:
            yield f"Known by id alone, as no file digest is stored: {counted(self.by_id, 'document')}."
        if self.differing:
            yield f"The stored text is kept for {self.differing:,} that the files now give differently."
        if self.filled_dates:
            yield f"Missing dates filled in: {self.filled_dates:,}."
        if corrected := self.changed_dates - self.filled_dates:
            yield f"Dates corrected: {corrected:,}."
        if self.kept_dates:
            yield f"Dates set by a coordinator, which stay although the files differ: {self.kept_dates:,}."


def drop_known_documents(corpus: Corpus, dataset: str) -> Known:
    """Take out of `corpus` the documents that the dataset has already. Refuse other text under an old id."""
    documents = Document.objects.filter(topic__dataset__name=dataset, retrieval=None).order_by("pk")
    if corpus.numbered:
        recognise_copies(corpus, documents.values_list("topic__name", "name", "digest").iterator())
    known, unmatched = Known(), {}
    rows = documents.values_list("pk", "topic__name", *StoredDocument._fields[2:])
    for stored in map(StoredDocument._make, rows.iterator()):
        topic = corpus.topics.get(stored.topic)
        if topic and (document := topic.documents.pop(stored.name, None)):
            _compare(stored, document, known, dataset)
        elif stored.file_digest is None:
            unmatched[_loosely(stored.topic), _loosely(stored.name), stored.digest] = stored
    if unmatched:
        _drop_respelled(corpus, unmatched, known, dataset)
    return known


def drop_empty_topics(corpus: Corpus, dataset: str) -> tuple[list[TopicRecord], list[str]]:
    """Leave in `corpus` the topics that have documents, here or stored. Return the new ones, and notes."""
    stored = set(Topic.objects.filter(dataset__name=dataset).values_list("name", flat=True))
    spellings = {name.casefold(): name for name in sorted(stored)}
    new, twins = [], []
    for topic in [topic for topic in corpus.topics.values() if topic.name not in stored]:
        twin = spellings.get(topic.name.casefold())
        if topic.documents or topic.answers:
            new.append(topic)
            twins += [f"“{topic.name}” beside “{twin}”"] if twin else []
        elif twin:
            _join(corpus, topic, twin)
        elif topic.must_exist:
            raise Refusal(
                f"{topic.place}: there is a summary for topic “{topic.name}”, but that topic has no "
                f"documents, here or in {dataset}."
            )
        else:
            del corpus.topics[topic.name]
            corpus.skip("topics with no documents", topic.name)
    return new, [f"New topics that differ only in case from stored ones: {listing(twins, 3)}."] * bool(twins)


def _compare(stored: StoredDocument, document: DocumentRecord, known: Known, dataset: str) -> None:
    is_same_file = bool(document.digest) and stored.file_digest == document.digest
    differs = not is_same_file and stored.digest != document.content.digest
    if stored.file_digest is None:
        known.by_id += 1
        known.differing += differs
    elif differs:
        raise Refusal(
            f"{document.place}: document “{stored.name}” of topic “{stored.topic}” is already in {dataset} "
            "with other text. Stored text never changes: give it a new id, or delete the stored document."
        )
    known.count += 1
    known.topics.add(stored.topic)
    if not document.date or document.date == stored.date:
        return
    if stored.date_source == CORRECTED:
        known.kept_dates += 1
    elif not stored.date or _says_as_much(document.date_source, stored.date_source):
        known.dates[document.date, document.date_source].append(stored.pk)
        known.filled_dates += not stored.date


def _says_as_much(source: str, stored_source: str) -> bool:
    """A file that was saved again has new properties, but was not published again."""
    if source == "file properties":
        return False
    # A date stored without its source came from a column, metadata or properties.
    return DATE_SOURCES.index(source) <= DATE_SOURCES.index(stored_source)


def _drop_respelled(
    corpus: Corpus, unmatched: dict[tuple[str, str, str], StoredDocument], known: Known, dataset: str
) -> None:
    """The readers that stored no digest took a cell shown as 007 for 7, and kept Flood and flood apart."""
    for topic in list(corpus.topics.values()):
        homes = set()
        for name, document in list(topic.documents.items()):
            if stored := unmatched.pop((_loosely(topic.name), _loosely(name), document.content.digest), None):
                _compare(stored, topic.documents.pop(name), known, dataset)
                homes.add(stored.topic)
        if len(homes) == 1 and topic.name not in homes | known.topics:
            _join(corpus, topic, homes.pop())


def _join(corpus: Corpus, topic: TopicRecord, name: str) -> None:
    del corpus.topics[topic.name]
    joined = corpus.topics.setdefault(name, TopicRecord(name, topic.place))
    joined.documents |= topic.documents
    joined.add_summaries(list(topic.summaries))


def _loosely(name: str) -> str:
    return name.casefold().lstrip("0")
