"""Adding what was read to a dataset: only what is new, and never a changed document."""

import hashlib
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TypeVar

from common.db import chunks, insert_rows
from common.errors import Refusal
from corpus.drafts import writing
from corpus.models import Dataset, Document, Import, Importable, Sentence, Topic
from corpus.readers.records import Content, Corpus, DocumentRecord
from corpus.sentences import Span, as_given, cut

T = TypeVar("T")

CHARACTERS_A_TURN = 1_000_000
ROWS_A_TURN = 5000
DOCUMENT_FIELDS = ("topic", "name", "title", "date", "stream", "url", "text", "is_snippet", "digest")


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


def store_topics(corpus: Corpus, draft: Import) -> tuple[dict[str, int], int]:
    """Return the id of each of the dataset's topics, and how many are new."""
    ids = dict(draft.dataset.topics.values_list("name", "pk"))
    new = []
    for topic in [topic for topic in corpus.topics.values() if topic.name not in ids]:
        if topic.documents:
            new.append(topic)
        elif topic.must_exist:
            raise Refusal(
                f"{topic.place}: there are summaries for topic “{topic.name}”, but it has no documents, "
                f"here or in {draft.dataset}."
            )
        else:
            del corpus.topics[topic.name]
            corpus.skip("topics with no documents", topic.name)
    for chunk in chunks(new, ROWS_A_TURN):
        rows = [(draft.dataset_id, topic.name, topic.title) for topic in chunk]
        added = add_rows(draft, Topic, ("dataset", "name", "title"), rows)
        ids.update(zip((topic.name for topic in chunk), added, strict=True))
    return ids, len(new)


def store_documents(
    corpus: Corpus, topic_ids: dict[str, int], draft: Import, advance: Callable[[int], None]
) -> int:
    """Cut and store every document, and count the sentences. `advance` hears how many characters are done."""
    count = 0
    documents = ((topic_ids[t.name], d) for t in corpus.topics.values() for d in t.documents.values())
    for batch in batches(documents, lambda pair: len(pair[1].content.text)):
        ids = add_rows(draft, Document, DOCUMENT_FIELDS, [_document_row(*pair) for pair in batch])
        sentences = [
            (pk, number, *span)
            for pk, (_, document) in zip(ids, batch, strict=True)
            for number, span in enumerate(spans(document.content))
        ]
        for chunk in chunks(sentences, ROWS_A_TURN):
            with writing(draft):
                insert_rows(Sentence, ("document", "number", "start", "end", "kind"), chunk)
        count += len(sentences)
        advance(sum(len(document.content.text) for _, document in batch))
    return count


def add_rows(
    draft: Import, model: type[Importable], fields: Sequence[str], rows: Sequence[Sequence[Any]]
) -> list[int]:
    """Insert hidden rows and return their ids. A draft has one writer, so its newest rows are these."""
    with writing(draft):
        insert_rows(model, ("imported", *fields), ((draft.pk, *row) for row in rows))
    newest = model.with_hidden.filter(imported=draft).order_by("-pk").values_list("pk", flat=True)
    return list(newest[: len(rows)])[::-1]


def batches(values: Iterable[T], size: Callable[[T], int]) -> Iterator[list[T]]:
    """As many texts as one short transaction can write."""
    batch, total = [], 0
    for value in values:
        batch.append(value)
        total += size(value)
        if total >= CHARACTERS_A_TURN or len(batch) >= ROWS_A_TURN:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch


def spans(content: Content) -> list[Span]:
    return cut(content.text) if content.sentences is None else as_given(content.sentences)


def _document_row(topic_id: int, document: DocumentRecord) -> tuple[Any, ...]:
    about = (document.name, document.title, document.date, document.stream, document.url)
    content = document.content
    return (topic_id, *about, content.text, len(content.sentences or ()) == 1, _digest(content))


def _digest(content: Content) -> str:
    lengths = json.dumps([len(sentence) for sentence in content.sentences]) if content.sentences else ""
    return hashlib.sha256(f"{lengths}\0{content.text}".encode()).hexdigest()
