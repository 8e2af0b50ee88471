"""Reading sentences back out of their documents, for everything that is made from them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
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


class SourceSet(NamedTuple):
    """What a summary may draw on: an answer's own passages, or else the documents that its topic shares."""

    topic: int
    retrieval: int | None = None

    def documents(self) -> QuerySet[Document]:
        return Document.objects.filter(topic=self.topic, retrieval=self.retrieval)

    def sources(self) -> list[Source]:
        """Every sentence, in the order of the documents."""
        return sources_in(self.documents())


def shared_documents(dataset_id: int) -> QuerySet[Document]:
    """Those that are no passage of an answer."""
    return Document.objects.filter(topic__dataset=dataset_id, retrieval=None)


def topic_sources(topic_id: int) -> list[Source]:
    return SourceSet(topic_id).sources()


def document_texts(documents: Iterable[int]) -> dict[int, str]:
    """For citations of a whole passage."""
    return dict(Document.with_hidden.filter(pk__in=documents).values_list("pk", "text"))


def sources_in(documents: QuerySet[Document], **filters: object) -> list[Source]:
    """The documents' sentences in order, or those that pass the filters."""
    return [cut.source for cut in cut_out(Sentence.with_hidden.filter(document__in=documents, **filters))]
