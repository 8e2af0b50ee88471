from collections.abc import Iterator

from common.db import chunks
from common.exports import Table
from corpus.models import Dataset, Document, Sentence


def sentence_table(dataset: Dataset) -> Table:
    return Table(("topic", "document", "sentence", "text", "kind", "start", "end"), _sentence_rows(dataset))


def _sentence_rows(dataset: Dataset) -> Iterator[tuple[str | int, ...]]:
    documents = Document.objects.filter(topic__dataset=dataset).order_by("topic", "pk")
    for ids in chunks(list(documents.values_list("pk", flat=True)), 200):
        found = Document.objects.filter(pk__in=ids).values_list("pk", "topic__name", "name", "text")
        sentences: dict[int, list[tuple[str | int, ...]]] = {pk: [] for pk in ids}
        about = {pk: rest for pk, *rest in found}
        spans = Sentence.with_hidden.filter(document__in=about).order_by("document", "number")
        for pk, number, start, end, kind in spans.values_list("document", "number", "start", "end", "kind"):
            topic, name, text = about[pk]
            sentences[pk].append((topic, name, number, text[start:end], kind, start, end))
        for rows in sentences.values():
            yield from rows
