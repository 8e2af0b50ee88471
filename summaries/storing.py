"""Storing summaries with their sentences."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.db import transaction

from summaries.models import Summary, SummarySentence, System
from wherefrom.text.sentences import split


def store_summary(
    system: System,
    topic_id: int,
    text: str,
    *,
    sentences: Sequence[str] | None = None,
    number: int = 0,
    extract: Iterable[int] = (),
    details: dict[str, Any] | None = None,
) -> Summary:
    """Store a summary, or return the one with this number. `extract` holds ids of source sentences."""
    sentences = split(text) if sentences is None else sentences
    with transaction.atomic():
        summary, created = Summary.objects.get_or_create(
            system=system, topic_id=topic_id, number=number, defaults={"text": text, "details": details or {}}
        )
        if created:
            SummarySentence.objects.bulk_create(
                SummarySentence(summary=summary, number=n, text=part) for n, part in enumerate(sentences)
            )
            summary.extract.add(*extract)
    return summary
