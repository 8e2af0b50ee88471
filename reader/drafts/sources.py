"""A draft's sources, whether they were uploaded with it or lie in a dataset."""

import hashlib
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection
from typing import Any

from django.db.models import Count, Max, QuerySet, Sum
from django.db.models.functions import Length

from corpus.models import CORRECTED, Document, Sentence, Topic
from reader.drafts.models import DatasetLink, Draft
from reader.drafts.records import Quote, SourceFacts
from wherefrom.text.sentences import Span
from wherefrom.text.sources import SourceDocument

UPLOADED, IN_DATASET = "u", "d"
FEW_DOCUMENTS, FEW_CHARACTERS = 500, 2_000_000
FACTS = ("name", "title", "date", "url")
# Matches a source's id, and keeps its number within the database's integers.
SOURCE_ID = r"[ud][0-9]{1,18}"


def dataset_link(draft: Draft) -> DatasetLink | None:
    """None also from the moment that the dataset or topic is deleted."""
    link = DatasetLink.objects.select_related("dataset", "topic").filter(draft=draft).first()
    if link is None or not link.dataset.published:
        return None
    return link if link.topic is None or Topic.objects.filter(pk=link.topic.pk).exists() else None


def linked_documents(link: DatasetLink | None) -> QuerySet[Document]:
    if link is None:
        return Document.objects.none()
    return Document.objects.filter(
        **{"topic": link.topic} if link.topic else {"topic__dataset": link.dataset}, retrieval=None
    )


def sources_digest(draft: Draft) -> str:
    """Changes when a source comes or goes, or a dataset's document gets another date."""
    tables = _tables(draft)
    documents = tables[IN_DATASET]
    state = (
        [list(rows.aggregate(Count("pk"), Max("pk")).values()) for rows in tables.values()],
        documents.filter(date="").count(),
        list(documents.filter(date_source=CORRECTED).order_by("pk").values_list("pk", "date")),
    )
    return hashlib.sha256(repr(state).encode()).hexdigest()


def count_sources(draft: Draft) -> int:
    return sum(rows.count() for rows in _tables(draft).values())


def list_sources(
    draft: Draft, ids: Collection[str] | None = None, most: int | None = None
) -> list[SourceFacts]:
    """Oldest first. `most` holds for the uploaded ones and the dataset's each."""
    listed = [
        SourceFacts(f"{prefix}{pk}", *facts)
        for prefix, rows in _tables(draft, ids).items()
        for pk, *facts in rows.order_by("date", "pk").values_list("pk", *FACTS)[:most]
    ]
    return sorted(listed, key=lambda source: (not source.date, source.date))


def load_sources(draft: Draft, ids: Collection[str] | None = None) -> dict[str, SourceDocument]:
    tables = _tables(draft, ids)
    spans = defaultdict(list)
    sentences = Sentence.with_hidden.filter(document__in=tables[IN_DATASET]).order_by("document", "number")
    for document, *span in sentences.values_list("document", "start", "end", "kind"):
        spans[document].append(span)
    return {
        f"{prefix}{row.pk}": SourceDocument(
            row.name,
            row.text,
            tuple(map(Span._make, row.spans if prefix == UPLOADED else spans[row.pk])),
            row.title,
            row.date,
            row.url,
            is_snippet=row.is_snippet,
            pages=tuple(row.pages),
        )
        for prefix, rows in tables.items()
        for row in rows.order_by("pk")
    }


def quote_of(source: str, document: SourceDocument, number: int) -> Quote:
    start, end, _ = document.sentences[number]
    facts = document.name, document.title, document.date, document.url
    return Quote(
        source, number, document.text[start:end], *facts, bisect_right(document.pages, start) or None
    )


def is_source_id(source: str, prefix: str) -> bool:
    return source.startswith(prefix) and re.fullmatch(SOURCE_ID, source) is not None


def is_small(draft: Draft) -> bool:
    """Whether the sources can be searched at every click."""
    uploaded, documents = _tables(draft).values()
    size = uploaded.aggregate(size=Sum("size", default=0))["size"]
    if documents[FEW_DOCUMENTS:].exists():
        return False
    return bool(size + documents.aggregate(size=Sum(Length("text"), default=0))["size"] <= FEW_CHARACTERS)


def _tables(draft: Draft, ids: Collection[str] | None = None) -> dict[str, QuerySet[Any]]:
    tables: dict[str, QuerySet[Any]] = {
        UPLOADED: draft.sources.all(),
        IN_DATASET: linked_documents(dataset_link(draft)),
    }
    if ids is None:
        return tables
    return {
        prefix: rows.filter(pk__in=[int(source[1:]) for source in ids if is_source_id(source, prefix)])
        for prefix, rows in tables.items()
    }
