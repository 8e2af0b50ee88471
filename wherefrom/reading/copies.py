"""Recognising a renamed copy of a table whose rows have no ids, and so are named after their file."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from wherefrom.reading.records import Corpus


class NumberedRow(NamedTuple):
    topic: str
    name: str
    digest: str

    @property
    def table(self) -> str:
        return self.name.rpartition("-")[0]

    @property
    def content(self) -> tuple[str, str]:
        """What renaming the file leaves as it is. A row without a topic is a topic of its own name."""
        return "" if self.topic == self.name else self.topic, self.digest


def recognise_copies(corpus: Corpus, stored: Iterable[tuple[str, str, str]] = ()) -> None:
    """Give a copy's rows the ids of their originals: those `stored` (topic, id, digest), or read earlier.

    A table is a copy if it shares over half the rows of the smaller one. It may be sorted, longer or
    shorter, while two days' posts may well have a few texts in common.
    """
    if not corpus.numbered:
        return
    originals = _Originals()
    originals.add(row for row in map(NumberedRow._make, stored) if row.name.rpartition("-")[2].isdecimal())
    if len(corpus.numbered) == 1 and not originals.sizes:
        return
    for names in corpus.numbered.values():
        rows = [
            NumberedRow(topic, name, corpus.topics[topic].documents[name].content.digest)
            for topic, name in names
            if topic in corpus.topics and name in corpus.topics[topic].documents
        ]
        copies = originals.match(rows) if rows else {}
        for row, original in copies.items():
            _rename(corpus, row, original)
        originals.add(row for row in rows if row not in copies)


class _Originals:
    def __init__(self) -> None:
        self.rows: defaultdict[tuple[str, str], list[NumberedRow]] = defaultdict(list)
        self.sizes: Counter[str] = Counter()

    def add(self, rows: Iterable[NumberedRow]) -> None:
        for row in rows:
            self.rows[row.content].append(row)
            self.sizes[row.table] += 1

    def match(self, rows: list[NumberedRow]) -> dict[NumberedRow, NumberedRow]:
        alike = defaultdict(list)
        for row in rows:
            alike[row.content].append(row)
        shared: Counter[str] = Counter()
        for content, own in alike.items():
            for table, count in Counter(row.table for row in self.rows.get(content, ())).items():
                shared[table] += min(count, len(own))
        tables = {table for table, count in shared.items() if 2 * count > min(len(rows), self.sizes[table])}
        copies: dict[NumberedRow, NumberedRow] = {}
        for content, own in alike.items():
            found = self.rows.get(content, ())
            # A row that is there under its own id needs no other.
            there = set(found).intersection(own)
            others = (row for row in found if row.table in tables and row.table != rows[0].table)
            copies.update(zip((row for row in own if row not in there), others, strict=False))
        return copies


def _rename(corpus: Corpus, row: NumberedRow, original: NumberedRow) -> None:
    topic = corpus.topics[row.topic]
    document = topic.documents.pop(row.name)
    if original.topic != row.topic:
        summaries = list(corpus.topics.pop(row.topic).summaries)
        topic = corpus.topic(original.topic, document.place)
        topic.add_summaries(summaries)
    if original.name in topic.documents:
        corpus.skip("rows of a table's copy", document.place)
    else:
        topic.documents[original.name] = replace(document, name=original.name)
