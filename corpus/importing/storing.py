"""Writing an import's new topics and documents, hidden, in short turns."""

import json
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from common.db import ROWS_A_TURN, batches, insert_rows, turn
from corpus.models import CORRECTED, Document, Import, Importable, Sentence, Topic
from wherefrom.chunks import chunks
from wherefrom.reading.options import Options
from wherefrom.reading.records import Corpus, DocumentRecord, TopicRecord

DOCUMENT_FIELDS = (
    *("topic", "retrieval", "name", "title", "date", "date_source", "stream", "url"),
    *("text", "is_snippet", "pages", "digest", "file_digest"),
)


class TopicDocument(NamedTuple):
    topic: int
    document: DocumentRecord
    retrieval: int | None = None


def add_rows(
    draft: Import, model: type[Importable], fields: Sequence[str], rows: Sequence[Sequence[Any]]
) -> list[int]:
    """Insert hidden rows and return their ids. A draft has one writer, so its newest rows are these."""
    insert_rows(model, ("imported", *fields), ((draft.pk, *row) for row in rows))
    newest = model.with_hidden.filter(imported=draft).order_by("-pk").values_list("pk", flat=True)
    return list(newest[: len(rows)])[::-1]


def store_topics(new: list[TopicRecord], draft: Import) -> dict[str, int]:
    """Return the id of each of the dataset's topics."""
    ids = dict(draft.dataset.topics.values_list("name", "pk"))
    for batch in batches(new, lambda topic: len(topic.title) + len(topic.question)):
        rows = [(draft.dataset_id, topic.name, topic.title, topic.question) for topic in batch]
        added = add_rows(draft, Topic, ("dataset", "name", "title", "question"), rows)
        ids.update(zip((topic.name for topic in batch), added, strict=True))
    draft.topics = len(new)
    return ids


def store_documents(
    corpus: Corpus, topic_ids: dict[str, int], draft: Import, cutting: Callable[[float], None]
) -> None:
    """Cut and store every document. `cutting` hears what share of the text is done."""
    total, done = sum(document.content.length for _, document in corpus.documents()), 0
    for batch in batches(corpus.documents(), lambda pair: pair[1].content.length):
        placed = [TopicDocument(topic_ids[topic], document) for topic, document in batch]
        add_documents(placed, corpus.options, draft, partial(cutting, done / total))
        done += sum(document.content.length for _, document in batch)


def add_documents(
    placed: list[TopicDocument], options: Options, draft: Import, pulse: Callable[[], None]
) -> list[int]:
    """Cut and store a batch of documents, and return their ids."""
    ids = add_rows(draft, Document, DOCUMENT_FIELDS, [_document_row(each, options) for each in placed])
    sentences = (
        (pk, number, *span)
        for pk, each in zip(ids, placed, strict=True)
        for number, span in enumerate(each.document.spans(options))
    )
    for chunk in batches(sentences, lambda _: 0):
        insert_rows(Sentence, ("document", "number", "start", "end", "kind"), chunk)
        draft.sentences += len(chunk)
        pulse()
    draft.documents += len(placed)
    return ids


def store_dates(dates: Mapping[tuple[str, str], list[int]]) -> None:
    """`dates` has the documents that get each date and source."""
    changes = ((date, ids) for date, all_ids in dates.items() for ids in chunks(all_ids, ROWS_A_TURN))
    # An update takes about as long as writing this many characters.
    for some in batches(changes, lambda change: 5000 + 200 * len(change[1])):
        with turn():
            for (date, source), ids in some:
                documents = Document.with_hidden.filter(pk__in=ids).exclude(date_source=CORRECTED)
                documents.update(date=date, date_source=source)


def _document_row(placed: TopicDocument, options: Options) -> tuple[Any, ...]:
    topic_id, document, retrieval = placed
    about = (
        document.name,
        document.title,
        document.date,
        document.date_source,
        document.stream,
        document.url,
    )
    content, pages = document.content, json.dumps(document.pages) if document.pages else "[]"
    return (
        topic_id,
        retrieval,
        *about,
        content.text,
        document.is_snippet(options),
        pages,
        content.digest,
        document.digest,
    )
