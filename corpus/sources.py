"""Reading sentences back out of their documents, for everything that is made from them."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from django.db.models import QuerySet

from corpus.models import Document, Sentence
from wherefrom.chunks import chunks
from wherefrom.text.sources import Source


class Cut(NamedTuple):
    """A sentence, where it lies in its document."""

    source: Source
    start: int
    end: int
    document_text: str


def cut_out(sentences: QuerySet[Sentence]) -> Iterator[Cut]:
    """By document and number. Each document is read once: SQL's substr would read it for every row."""
    rows = defaultdict(list)
    ordered = sentences.order_by("document_id", "number")
    for row in ordered.values_list("document", "pk", "number", "kind", "start", "end"):
        rows[row[0]].append(row)
    for ids in chunks(rows, 5000):
        documents = Document.objects.filter(pk__in=ids).order_by("pk")
        for document, text, is_snippet in documents.values_list("pk", "text", "is_snippet").iterator(100):
            for _, pk, number, kind, start, end in rows[document]:
                yield Cut(Source(pk, document, number, text[start:end], kind, is_snippet), start, end, text)


def topic_sources(topic_id: int) -> list[Source]:
    """Every sentence of the topic, in the order of its documents."""
    return sources_in(Document.objects.filter(topic=topic_id))


def sources_in(documents: QuerySet[Document], **filters: object) -> list[Source]:
    """The documents' sentences in order, or those that pass the filters."""
    return [cut.source for cut in cut_out(Sentence.with_hidden.filter(document__in=documents, **filters))]
