"""Adding what was read to a dataset: only what is new, and never a changed document."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from django.db import transaction

from common.db import batches, insert_rows
from common.staging import hold, staging
from corpus.models import IMPORTING, Dataset, Document, Import, Importable, Sentence, Topic
from wherefrom.errors import Refusal
from wherefrom.reading.options import Options
from wherefrom.reading.records import Content, Corpus, DocumentRecord

DOCUMENT_FIELDS = ("topic", "name", "title", "date", "stream", "url", "text", "is_snippet", "digest")


@contextmanager
def importing(dataset_name: str, source: str) -> Iterator[Import]:
    """Rows that point at the import appear together when the block ends, or are purged if it fails."""
    with staging(IMPORTING):
        dataset, is_new = Dataset.with_hidden.get_or_create(name=dataset_name, defaults={"published": False})
        draft = Import.with_hidden.create(dataset=dataset, source=source)
        yield draft
        with transaction.atomic():
            dataset.publish() if is_new else hold(dataset)
            draft.publish()


def add_rows(
    draft: Import, model: type[Importable], fields: Sequence[str], rows: Sequence[Sequence[Any]]
) -> list[int]:
    """Insert hidden rows and return their ids. A draft has one writer, so its newest rows are these."""
    insert_rows(model, ("imported", *fields), ((draft.pk, *row) for row in rows))
    newest = model.with_hidden.filter(imported=draft).order_by("-pk").values_list("pk", flat=True)
    return list(newest[: len(rows)])[::-1]


def drop_known_documents(corpus: Corpus, dataset: Dataset) -> int:
    """Take out of `corpus` the documents that the dataset has already, and count them."""
    known = 0
    stored = Document.objects.filter(topic__dataset=dataset).values_list("topic__name", "name", "digest")
    for topic_name, name, digest in stored.iterator():
        topic = corpus.topics.get(topic_name)
        if topic and (document := topic.documents.pop(name, None)):
            if digest != _digest(document.content):
                raise Refusal(
                    f"{document.place}: document “{name}” of topic “{topic_name}” is already in {dataset} "
                    "with other text. Stored documents never change: give it a new id, or use a new dataset."
                )
            known += 1
    return known


def store_topics(corpus: Corpus, draft: Import) -> dict[str, int]:
    """Add the new topics that have documents, and return the id of each of the dataset's topics."""
    ids = dict(draft.dataset.topics.values_list("name", "pk"))
    new = []
    for topic in [topic for topic in corpus.topics.values() if topic.name not in ids]:
        if topic.documents:
            new.append(topic)
        elif topic.must_exist:
            raise Refusal(
                f"{topic.place}: there is a summary for topic “{topic.name}”, but that topic has no "
                f"documents, here or in {draft.dataset}."
            )
        else:
            del corpus.topics[topic.name]
            corpus.skip("topics with no documents", topic.name)
    for batch in batches(new, lambda topic: len(topic.title)):
        rows = [(draft.dataset_id, topic.name, topic.title) for topic in batch]
        added = add_rows(draft, Topic, ("dataset", "name", "title"), rows)
        ids.update(zip((topic.name for topic in batch), added, strict=True))
    draft.topics = len(new)
    return ids


def store_documents(
    corpus: Corpus, topic_ids: dict[str, int], draft: Import, cutting: Callable[[float], None]
) -> None:
    """Cut and store every document. `cutting` hears what share of the text is done."""
    total, done = sum(document.content.length for _, document in corpus.documents()), 0
    for batch in batches(corpus.documents(), lambda pair: pair[1].content.length):
        rows = [_document_row(topic_ids[topic], document, corpus.options) for topic, document in batch]
        documents = dict(zip(add_rows(draft, Document, DOCUMENT_FIELDS, rows), batch, strict=True))
        sentences = (
            (pk, number, *span)
            for pk, (_, document) in documents.items()
            for number, span in enumerate(document.spans(corpus.options))
        )
        for chunk in batches(sentences, lambda _: 0):
            insert_rows(Sentence, ("document", "number", "start", "end", "kind"), chunk)
            draft.sentences += len(chunk)
            cutting(done / total)
        draft.documents += len(batch)
        done += sum(document.content.length for _, document in batch)


def _document_row(topic_id: int, document: DocumentRecord, options: Options) -> tuple[Any, ...]:
    about = (document.name, document.title, document.date, document.stream, document.url)
    return (
        topic_id,
        *about,
        document.content.text,
        document.is_snippet(options),
        _digest(document.content),
    )


def _digest(content: Content) -> str:
    return hashlib.sha256(content.packed).hexdigest()
