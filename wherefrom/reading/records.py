"""What every reader returns: plain records, checked and ready to store."""

import hashlib
import re
import sys
import unicodedata
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from wherefrom.answers.records import SystemAnswer
from wherefrom.errors import Refusal
from wherefrom.reading.dates import normal_date
from wherefrom.reading.dating import stated_date
from wherefrom.reading.options import Options
from wherefrom.reading.texts import DateSource, FileText
from wherefrom.text.blocks import LINE_ENDS
from wherefrom.text.characters import check_text
from wherefrom.text.names import check_name
from wherefrom.text.sentences import MAX_SENTENCE, Span, as_given, spans_of

MAX_NAME = 200
MAX_LINE = 10_000
MAX_DOCUMENT_CHARACTERS = 20_000_000
MAX_DOCUMENT_LINES = 1_000_000
MAX_DOCUMENTS = 2_000_000
REFERENCE_SYSTEM = "human"
CONTROL = re.compile(r"[\x00-\x1f\x7f]")


@dataclass(frozen=True, slots=True)
class Content:
    """A text to cut, or ready-cut sentences. Held as UTF-8, since one emoji quadruples a `str`."""

    # No text holds a NUL, so one follows each ready-cut sentence.
    packed: bytes
    length: int

    @property
    def text(self) -> str:
        """Ready-cut sentences stand one to a line."""
        return self.packed.removesuffix(b"\0").replace(b"\0", b"\n").decode()

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.packed).hexdigest()

    @property
    def sentences(self) -> list[str] | None:
        return self.packed.decode().split("\0")[:-1] or None


@dataclass(frozen=True, slots=True)
class DocumentRecord:
    name: str
    content: Content
    place: str
    title: str = ""
    date: str = ""
    stream: str = ""
    url: str = ""
    date_source: DateSource = ""
    # The SHA-256 of the file's bytes. Rows and lines of a larger file have none.
    digest: str = ""
    # As in `FileText`.
    boilerplate: tuple[tuple[int, int], ...] = ()
    pages: tuple[int, ...] = ()

    def is_snippet(self, options: Options) -> bool:
        return options.snippets or (bool(self.stream) and self.content.length <= MAX_SENTENCE)

    def spans(self, options: Options) -> Iterator[Span]:
        if sentences := self.content.sentences:
            return as_given(sentences)
        whole = self.is_snippet(options) and self.content.length <= MAX_SENTENCE
        if whole and not self.boilerplate:
            return as_given([self.content.text])
        spans = spans_of(self.content.text)
        return map(self._with_boilerplate, spans) if self.boilerplate else spans

    def _with_boilerplate(self, span: Span) -> Span:
        at = bisect_right(self.boilerplate, span.start, key=lambda stretch: stretch[0])
        return span._replace(kind="boilerplate") if at and span.start < self.boilerplate[at - 1][1] else span


@dataclass(frozen=True, slots=True)
class SummaryRecord:
    system: str
    content: Content
    place: str = field(compare=False)
    digest: str = field(default="", compare=False)


@dataclass(slots=True)
class TopicRecord:
    name: str
    place: str
    title: str = ""
    documents: dict[str, DocumentRecord] = field(default_factory=dict)
    # Keyed by the summary and which copy of it this is.
    _summaries: dict[tuple[SummaryRecord, int], SummaryRecord] = field(default_factory=dict)
    # Summaries alone must find their topic in the dataset; otherwise an empty topic is skipped.
    must_exist: bool = False
    question: str = ""
    answers: list[SystemAnswer] = field(default_factory=list)

    @property
    def summaries(self) -> Iterable[SummaryRecord]:
        return self._summaries.values()

    def add_summaries(self, summaries: list[SummaryRecord]) -> None:
        """Equal summaries given together are all kept; giving them again adds nothing."""
        copies: Counter[SummaryRecord] = Counter()
        for summary in summaries:
            copies[summary] += 1
            self._summaries.setdefault((summary, copies[summary]), summary)


@dataclass
class Corpus:
    """Everything read so far, and what was passed over."""

    options: Options = field(default_factory=Options)
    topics: dict[str, TopicRecord] = field(default_factory=dict)
    skipped: Counter[str] = field(default_factory=Counter)
    examples: dict[str, list[str]] = field(default_factory=dict)
    # What messages call each file.
    files: list[str] = field(default_factory=list)
    remarks: dict[str, list[str]] = field(default_factory=dict)
    # The files and columns that became summaries only by their names, as `not_summaries` spells them.
    guesses: dict[str, str] = field(default_factory=dict)
    # The header that each column was read from, by table.
    headers: dict[str, dict[str, str]] = field(default_factory=dict)
    # The topic and id of each row that was named after its file and number, by table.
    numbered: dict[str, list[tuple[str, str]]] = field(default_factory=dict)
    _read: int = 0

    def topic(self, name: str, place: str, title: str = "") -> TopicRecord:
        name = clean_name(name, "topic", place)
        topic = self.topics.get(name)
        if topic is None:
            _check_count(len(self.topics) + 1, "topics", place)
            topic = self.topics[name] = TopicRecord(name, place)
        topic.title = topic.title or _one_line(title, f"{place}, title")
        return topic

    def add_document(self, topic: TopicRecord, document: DocumentRecord) -> None:
        if self.options.read_as == "summaries":
            self.skip("documents, since only summaries were asked for", document.place)
            return
        self._read += 1
        _check_count(self._read, "documents", document.place)
        first = topic.documents.setdefault(document.name, document)
        if first is not document and first.content != document.content:
            raise Refusal(
                f"{document.place}: topic “{topic.name}” has two different documents called "
                f"“{document.name}” (the other: {first.place}). Rename one."
            )

    def summary(self, system: str, body: str | list[str], place: str) -> SummaryRecord:
        system = system.strip() or self.options.system
        if not system and self.options.read_as == "summaries":
            raise Refusal(f"{place}: whose summary is this? Give the system's name (--system).")
        return summary_record(system, body, place)

    def guess_summary(self, kind: str, name: str, *other_names: str) -> bool:
        """Whether a file or column that is named like a summary is one. The user has the last word."""
        denied = {each.casefold() for each in self.options.not_summaries}
        if self.options.read_as == "documents" or denied & {each.casefold() for each in (name, *other_names)}:
            return False
        self.guesses[name] = kind
        return True

    def documents(self) -> Iterator[tuple[str, DocumentRecord]]:
        """Each document with the name of its topic."""
        return ((name, d) for name, topic in self.topics.items() for d in topic.documents.values())

    def skip(self, what: str, place: str) -> None:
        self.skipped[what] += 1
        if self.skipped[what] <= 3:
            self.examples.setdefault(what, []).append(place)

    def remark(self, what: str, place: str) -> None:
        """Something that was read, but perhaps not as its author meant."""
        self.remarks.setdefault(what, []).append(place)

    def notes(self) -> list[str]:
        remarks = [
            f"{what}: {'; '.join(places[:3])}{f' and {len(places) - 3:,} more' * (len(places) > 3)}."
            for what, places in self.remarks.items()
        ]
        return remarks + [
            f"Skipped {what}: {count:,} ({'; '.join(self.examples[what])}{'; …' if count > 3 else ''})."
            for what, count in self.skipped.items()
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
    source: DateSource = "given"
    if date.strip():
        date = normal_date(clean_name(date, "date", place))
    else:
        opening = body if isinstance(body, str) else "\n".join(body[:10])
        date, source = (not stream and stated_date(opening)) or ("", "")
    return DocumentRecord(
        clean_name(name, "document id", place),
        _content(body, place),
        place,
        title=_one_line(title, f"{place}, title"),
        date=date,
        date_source=source if date else "",
        stream=sys.intern(clean_name(stream, "stream", place)) if stream.strip() else "",
        url=_one_line(url, f"{place}, url"),
    )


def file_record(name: str, file: FileText, place: str, digest: str) -> DocumentRecord:
    # The stored text starts at its first visible character.
    lead = len(file.text) - len(file.text.lstrip()) if file.boilerplate or file.pages else 0
    content = _content(file.text, place)
    return DocumentRecord(
        clean_name(name, "document id", place),
        content,
        place,
        title=_one_line(file.title, f"{place}, title"),
        date=file.date,
        url=_one_line(file.url, f"{place}, url"),
        date_source=file.date_source,
        digest=digest,
        boilerplate=tuple((start - lead, end - lead) for start, end in file.boilerplate),
        pages=tuple(min(max(start - lead, 0), content.length) for start in file.pages),
    )


def summary_record(system: str, body: str | list[str], place: str) -> SummaryRecord:
    return SummaryRecord(system_name(system, place), _content(body, place), place)


def system_name(system: str, place: str) -> str:
    # Scores look for the reference under this very name.
    name = REFERENCE_SYSTEM if system.strip().lower() in ("", REFERENCE_SYSTEM) else system
    try:
        return check_name(unicodedata.normalize("NFC", name), "system")
    except Refusal as refusal:
        raise Refusal(f"{place}: {refusal}") from None


def clean_name(name: str, what: str, place: str) -> str:
    # macOS writes an accent in a file name as a separate character.
    name = unicodedata.normalize("NFC", check_text(name, f"{place}, {what}")).strip()
    if not name:
        raise Refusal(f"{place}: the {what} is empty.")
    if len(name) > MAX_NAME:
        raise Refusal(f"{place}: the {what} is longer than {MAX_NAME} characters.")
    if CONTROL.search(name):
        raise Refusal(f"{place}: the {what} {name!r} holds a line break or control character.")
    return name


def _check_count(count: int, what: str, place: str) -> None:
    if count > MAX_DOCUMENTS:
        raise Refusal(f"{place}: one import takes up to {MAX_DOCUMENTS:,} {what}. Import it in parts.")


def _one_line(text: str, place: str) -> str:
    if len(text) > MAX_LINE:
        raise Refusal(f"{place}: longer than {MAX_LINE:,} characters.")
    return " ".join(check_text(text, place).split()) if text else ""


def _content(body: str | list[str], place: str) -> Content:
    text = re.sub("\r\n?", "\n", body).strip() if isinstance(body, str) else "\n".join(body)
    if not text or text.isspace():
        raise Refusal(f"{place}: there is no text.")
    if len(text) > MAX_DOCUMENT_CHARACTERS:
        raise Refusal(f"{place}: over {MAX_DOCUMENT_CHARACTERS:,} characters in one text. Split it.")
    if len(text) > MAX_DOCUMENT_LINES and sum(map(text.count, LINE_ENDS)) >= MAX_DOCUMENT_LINES:
        raise Refusal(f"{place}: over {MAX_DOCUMENT_LINES:,} lines in one text. Split it.")
    check_text(text, f"{place}, text")
    packed = (text if isinstance(body, str) else "\0".join([*body, ""])).encode()
    # `encode` reserves four bytes a character and then shrinks. A million such holes would never be reused.
    return Content(bytes(memoryview(packed)), len(text))
