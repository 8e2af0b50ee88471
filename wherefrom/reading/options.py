"""The choices that the command, the upload page and the API all offer."""

from dataclasses import dataclass
from functools import cached_property, partial

from wherefrom.errors import Refusal
from wherefrom.options import OptionSet, option

# The columns of a table with one document a row, and the other names that they go by.
COLUMNS = {
    "text": (
        *("full_text", "document_text", "body", "content", "article"),
        *("document", "tweet", "post", "message"),
    ),
    "id": ("document_id", "doc_id", "article_id", "tweet_id", "post_id", "document", "filename"),
    "topic": ("topic_id", "topic_name", "cluster", "cluster_id", "event", "event_id"),
    "title": ("headline", "subject"),
    "date": ("published", "published_at", "created_at", "datetime", "timestamp", "unix_timestamp"),
    "stream": ("source_type", "platform"),
    "url": ("link",),
    "summary": ("reference_summary", "reference", "highlights", "abstract"),
    "system": (),
}
# In a table of summaries alone. One that has `reference` beside a system's output is about the output.
SUMMARY_COLUMNS = {
    "summary": ("generated_summary", "system_summary", "prediction", "generated", "output", "candidate"),
    "text": (*COLUMNS["text"], *COLUMNS["summary"]),
    "topic": COLUMNS["topic"],
    "id": COLUMNS["id"],
    "system": (),
}
READ_AS = {
    "auto": "Documents or answers, and reference summaries where a file or column is named so",
    "documents": "Documents, whatever they are called",
    "summaries": "Summaries of topics that the dataset has",
}
_length = partial(option, None, least=0, most=10**9, metavar="CHARS")


@dataclass(frozen=True, kw_only=True)
class Options(OptionSet):
    topic: str = option(
        "",
        "Summarize loose files or rows together under this name. Otherwise each is a topic of its own.",
        label="One topic for loose files (optional)",
        metavar="NAME",
    )
    read_as: str = option("auto", "What the files hold.", label="Read the files as", choices=READ_AS)
    system: str = option(
        "", "Who or what wrote the summaries that name no system, or all of a file's answers.", metavar="NAME"
    )
    not_summaries: tuple[str, ...] = option(
        (),
        "A file or column that is only named like a summary. The file is a document; the column is ignored.",
        label="Not summaries, one a line",
        flag="--not-summary",
        metavar="NAME",
        lines=2,
    )
    columns: tuple[str, ...] = option(
        (),
        f"For headers that are not recognised, such as text=Story. Columns: {', '.join(COLUMNS)}.",
        label="Column names, one a line",
        flag="--column",
        metavar="COLUMN=HEADER",
        lines=2,
    )
    snippets: bool = option(False, "Treat documents as posts: each is kept whole and judged without context.")
    min_summary_length: int | None = _length(
        "Skip topics with a summary of fewer characters, or with none.", label="Shortest summary"
    )
    max_summary_length: int | None = _length(
        "Skip topics with a summary of more characters.", label="Longest summary"
    )
    min_source_length: int | None = _length(
        "Skip topics whose documents together have fewer characters.", label="Least source text"
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        self.headers  # noqa: B018 (A bad mapping is refused at once.)

    @cached_property
    def headers(self) -> dict[str, str]:
        """The header that the user gave for each column."""
        mapping = {}
        for pair in filter(str.strip, self.columns):
            column, _, header = (part.strip() for part in pair.partition("="))
            if column.lower() not in COLUMNS or not header:
                known = ", ".join(COLUMNS)
                raise Refusal(f"Cannot map {pair!r}. Write COLUMN=HEADER; the columns are {known}.")
            mapping[column.lower()] = header
        return mapping
