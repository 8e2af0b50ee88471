"""The choices that the command, the upload page and the API all offer."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from wherefrom.errors import Refusal

# The columns of a table with one document a row, and the other names that they go by.
COLUMNS = {
    "text": (
        *("full_text", "document_text", "body", "content", "article"),
        *("document", "tweet", "post", "message"),
    ),
    "id": ("document_id", "doc_id", "article_id", "tweet_id", "post_id", "document", "filename"),
    "topic": ("topic_id", "topic_name", "cluster", "cluster_id", "event", "event_id"),
    "title": ("headline", "subject"),
    "date": ("published", "published_at", "created_at", "datetime", "timestamp"),
    "stream": ("source_type", "platform"),
    "url": ("link",),
    "summary": ("reference_summary", "reference", "highlights", "abstract"),
    "system": (),
}
LENGTH_LIMITS = ("min_summary_length", "max_summary_length", "min_source_length")
HELP = {
    "dataset": "A new name makes a dataset. An existing one gains what it lacks.",
    "topic": "Summarize loose files or rows together under this name. Otherwise each is a topic of its own.",
    "columns": f"For headers that are not recognised, such as text=Story. Columns: {', '.join(COLUMNS)}.",
    "snippets": "Treat documents as posts: each is kept whole and judged without context.",
    "min_summary_length": "Skip topics with a summary of fewer characters, or with none.",
    "max_summary_length": "Skip topics with a summary of more characters.",
    "min_source_length": "Skip topics whose documents together have fewer characters.",
}


@dataclass(frozen=True)
class Options:
    topic: str = ""
    columns: Mapping[str, str] = field(default_factory=dict)
    snippets: bool = False
    min_summary_length: int | None = None
    max_summary_length: int | None = None
    min_source_length: int | None = None


def options_from(chosen: Mapping[str, Any]) -> Options:
    return Options(
        topic=chosen.get("topic") or "",
        columns=_column_mapping(chosen.get("columns") or ()),
        snippets=bool(chosen.get("snippets")),
        **{name: chosen.get(name) for name in LENGTH_LIMITS},
    )


def _column_mapping(pairs: Iterable[str]) -> dict[str, str]:
    mapping = {}
    for pair in filter(str.strip, pairs):
        column, _, header = (part.strip() for part in pair.partition("="))
        if column.lower() not in COLUMNS or not header:
            raise Refusal(f"Cannot map {pair!r}. Write COLUMN=HEADER; the columns are {', '.join(COLUMNS)}.")
        mapping[column.lower()] = header
    return mapping
