"""Reading sentences back out of their documents, for everything that is made from them."""

from django.db.models import QuerySet

from corpus.models import Document, Sentence
from wherefrom.text.sources import Source


def topic_sources(topic_id: int) -> list[Source]:
    """Every sentence of the topic, in the order of its documents."""
    return sources_in(Document.objects.filter(topic=topic_id))


def sources_in(documents: QuerySet[Document], **filters: object) -> list[Source]:
    """The documents' sentences in order, or those that pass the filters. Each document is fetched once."""
    texts = {pk: (text, snippet) for pk, text, snippet in documents.values_list("pk", "text", "is_snippet")}
    sentences = Sentence.with_hidden.filter(document__in=documents, **filters).order_by("document", "number")
    rows = sentences.values_list("pk", "document", "number", "start", "end", "kind")
    return [
        Source(pk, document, number, texts[document][0][start:end], kind, texts[document][1])
        for pk, document, number, start, end, kind in rows
        if document in texts
    ]
