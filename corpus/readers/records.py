"""What every reader returns: plain records, checked and ready to store."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

from common.errors import Refusal
from common.text import check_text
from corpus.readers.dates import normal_date

MAX_NAME = 200
MAX_SYSTEM_NAME = 100
MAX_DOCUMENT_CHARACTERS = 20_000_000
REFERENCE_SYSTEM = "human"
CONTROL = re.compile(r"[\x00-\x1f\x7f]")


@dataclass(frozen=True)
class Options:
    """The choices that the command, the upload page and the API all offer."""

    topic: str = ""
    columns: Mapping[str, str] = field(default_factory=dict)
    snippets: bool = False
    min_summary_length: int | None = None
    max_summary_length: int | None = None
    min_document_length: int | None = None


@dataclass(frozen=True, slots=True)
class Content:
    """A text to cut, or ready-cut `sentences` and their text, one to a line."""

    text: str
    sentences: tuple[str, ...] | None = None


@dataclass(frozen=True, slots=True)
class DocumentRecord:
    name: str
    content: Content
    place: str
    title: str = ""
    date: str = ""
    stream: str = ""
    url: str = ""


@dataclass(frozen=True, slots=True)
class SummaryRecord:
    system: str
    content: Content
    place: str = field(compare=False)


@dataclass(slots=True)
class TopicRecord:
    name: str
    place: str
    title: str = ""
    documents: dict[str, DocumentRecord] = field(default_factory=dict)
    summaries: list[SummaryRecord] = field(default_factory=list)
    # Summaries alone must find their topic in the dataset; otherwise an empty topic is skipped.
    must_exist: bool = False

    def add_document(self, document: DocumentRecord) -> None:
        first = self.documents.setdefault(document.name, document)
        if first.content != document.content:
            raise Refusal(
                f"{document.place}: topic “{self.name}” has two different documents called "
                f"“{document.name}” (the other: {first.place}). Rename one."
            )

    def add_summaries(self, summaries: list[SummaryRecord]) -> None:
        """Equal summaries given together are all kept; giving them again adds nothing."""
        if summaries:
            self.summaries += (Counter(summaries) - Counter(self.summaries)).elements()


@dataclass
class Corpus:
    """Everything read so far, and what was passed over."""

    options: Options = field(default_factory=Options)
    topics: dict[str, TopicRecord] = field(default_factory=dict)
    skipped: dict[str, list[str]] = field(default_factory=dict)

    def topic(self, name: str, place: str, title: str = "") -> TopicRecord:
        name = clean_name(name, "topic", place)
        topic = self.topics.get(name)
        if topic is None:
            topic = self.topics[name] = TopicRecord(name, place)
        topic.title = topic.title or _one_line(title, f"{place}, title")
        return topic

    def skip(self, what: str, place: str) -> None:
        self.skipped.setdefault(what, []).append(place)

    def notes(self) -> list[str]:
        return [
            f"Skipped {what}: {len(places):,} ({'; '.join(places[:3])}{'; …' if len(places) > 3 else ''})."
            for what, places in self.skipped.items()
        ]


def document_record(
    name: str,
    body: str | list[str],
    place: str,
    *,
    title: str = "",
    date: str = "",
    stream: str = "",
    url: str = "",
) -> DocumentRecord:
    return DocumentRecord(
        clean_name(name, "document id", place),
        _content(body, place),
        place,
        title=_one_line(title, f"{place}, title"),
        date=normal_date(clean_name(date, "date", place)) if date.strip() else "",
        stream=clean_name(stream, "stream", place) if stream.strip() else "",
        url=_one_line(url, f"{place}, url"),
    )


def summary_record(system: str, body: str | list[str], place: str) -> SummaryRecord:
    name = clean_name(system.strip() or REFERENCE_SYSTEM, "system", place, MAX_SYSTEM_NAME)
    return SummaryRecord(name, _content(body, place), place)


def clean_name(name: str, what: str, place: str, limit: int = MAX_NAME) -> str:
    # macOS writes an accent in a file name as a separate character.
    name = unicodedata.normalize("NFC", check_text(name, f"{place}, {what}")).strip()
    if not name:
        raise Refusal(f"{place}: the {what} is empty.")
    if len(name) > limit:
        raise Refusal(f"{place}: the {what} is longer than {limit} characters.")
    if CONTROL.search(name):
        raise Refusal(f"{place}: the {what} {name!r} holds a line break or control character.")
    return name


def _one_line(text: str, place: str) -> str:
    return " ".join(check_text(text, place).split()) if text else ""


def _content(body: str | list[str], place: str) -> Content:
    if isinstance(body, str):
        content = Content(body.replace("\r\n", "\n").replace("\r", "\n").strip())
    else:
        content = Content("\n".join(body), tuple(body))
    if not content.text or content.text.isspace():
        raise Refusal(f"{place}: there is no text.")
    if len(content.text) > MAX_DOCUMENT_CHARACTERS:
        raise Refusal(f"{place}: over {MAX_DOCUMENT_CHARACTERS:,} characters in one text. Split it.")
    check_text(content.text, f"{place}, text")
    return content
