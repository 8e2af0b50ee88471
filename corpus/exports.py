from collections import defaultdict
from collections.abc import Iterator

from django.db.models.functions import Length

from common.db import batches
from common.exports import Table
from corpus.models import Dataset, Document, Sentence
from corpus.sources import cut_out
from wherefrom.chunks import chunks
from wherefrom.reading.dates import iso_date


def sentence_table(dataset: Dataset) -> Table:
    columns = ("topic", "document", "sentence", "text", "kind", "start", "end", "date")
    return Table(columns, _sentence_rows(dataset))


def _sentence_rows(dataset: Dataset) -> Iterator[tuple[str | int, ...]]:
    for ids in _document_batches(dataset):
        cuts = defaultdict(list)
        for cut in cut_out(Sentence.with_hidden.filter(document__in=ids)):
            cuts[cut.source.document_id].append(cut)
        documents = Document.objects.filter(pk__in=ids).order_by("topic_id", "pk")
        for pk, topic, name, date in documents.values_list("pk", "topic__name", "name", "date"):
            day = date and iso_date(date)
            for source, start, end, _ in cuts[pk]:
                yield topic, name, source.number, source.text, source.kind, start, end, day


def _document_batches(dataset: Dataset) -> Iterator[list[int]]:
    """In the order of their topics, and never more text at once than memory notices."""
    for topics in chunks(list(dataset.topics.order_by("pk").values_list("pk", flat=True)), 200):
        documents = Document.objects.filter(topic__in=topics).order_by("topic", "pk")
        for batch in batches(documents.values_list("pk", Length("text")).iterator(), lambda row: row[1]):
            yield [pk for pk, _ in batch]
