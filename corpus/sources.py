"""Reading a topic's sentences back, for everything that is made from them."""

from corpus.models import Document, Sentence
from wherefrom.text.sources import Source


def topic_sources(topic_id: int) -> list[Source]:
    """Every sentence of the topic, in the order of its documents."""
    documents = Document.objects.filter(topic=topic_id)
    texts = {pk: (text, snippet) for pk, text, snippet in documents.values_list("pk", "text", "is_snippet")}
    sentences = Sentence.with_hidden.filter(document__in=documents).order_by("document", "number")
    rows = sentences.values_list("pk", "document", "number", "start", "end", "kind")
    return [
        Source(pk, document, number, texts[document][0][start:end], kind, texts[document][1])
        for pk, document, number, start, end, kind in rows
        if document in texts
    ]
