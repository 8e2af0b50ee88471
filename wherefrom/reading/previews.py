"""What an import would do, in words: shown before anything is stored, and again when it has been."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field

from wherefrom.answers.records import SystemAnswer
from wherefrom.reading.records import REFERENCE_SYSTEM, Content, Corpus
from wherefrom.text.counts import counted, listing

MAX_FILES = 200
SAMPLE_LENGTH = 160


@dataclass(frozen=True)
class FilePreview:
    name: str
    becomes: str
    # How its first text starts.
    sample: str = ""
    # The header that each column is read from.
    columns: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Preview:
    message: str
    # The first MAX_FILES, with those that hold summaries first.
    files: list[FilePreview]
    more_files: int = 0
    # The files and columns that would become summaries because of their names.
    guesses: list[str] = field(default_factory=list)
    # The options that this import gives cause to think about.
    offers: list[str] = field(default_factory=list)


@dataclass
class _Tally:
    sample: str
    topics: dict[str, None] = field(default_factory=dict)
    documents: int = 0
    summaries: Counter[str] = field(default_factory=Counter)
    answers: Counter[str] = field(default_factory=Counter)

    def used(self, headers: dict[str, str]) -> dict[str, str]:
        """Without the columns that were found but gave nothing, such as a reference beside an output."""
        if not self.summaries:
            idle = {"summary", "system"}
        else:
            is_text = headers.get("text", "").casefold() == "text"
            idle = set() if self.documents or is_text or "summary" not in headers else {"text"}
        return {column: header for column, header in headers.items() if column not in idle}

    def describe(self) -> str:
        if self.answers:
            parts = [f"{counted(n, 'answer')} by “{system}”" for system, n in self.answers.items()]
            return f"{listing(parts, most=5)} to {counted(len(self.topics), 'question')}"
        parts = [counted(self.documents, "document")] * bool(self.documents)
        parts += [
            f"{counted(n, 'summary', 'summaries')} by “{system}”" for system, n in self.summaries.items()
        ]
        topics = counted(len(self.topics), "topic") if len(self.topics) > 1 else f"topic “{min(self.topics)}”"
        return f"{listing(parts, most=5)} in {topics}"


def sample_of(text: str) -> str:
    words = " ".join(text[: 4 * SAMPLE_LENGTH].split())
    return words if len(words) <= SAMPLE_LENGTH else f"{words[:SAMPLE_LENGTH]}…"


def describe_files(corpus: Corpus) -> list[FilePreview]:
    known = set(corpus.files)
    tallies: dict[str, _Tally] = {}

    def tally(topic: str, place: str, content: Content | SystemAnswer) -> _Tally:
        name = _file_of(place, known)
        found = tallies.get(name) or tallies.setdefault(name, _Tally(sample_of(content.text)))
        found.topics[topic] = None
        return found

    for name, topic in corpus.topics.items():
        for document in topic.documents.values():
            tally(name, document.place, document.content).documents += 1
        for summary in topic.summaries:
            tally(name, summary.place, summary.content).summaries[summary.system] += 1
        for answer in topic.answers:
            tally(name, answer.place, answer).answers[answer.system] += 1
    headers: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for table, columns in corpus.headers.items():
        headers[_file_of(table, known)] |= columns
    return [
        FilePreview(name, found.describe(), found.sample, found.used(headers[name]))
        for name, found in sorted(tallies.items(), key=lambda pair: not pair[1].summaries)
    ]


def guess_note(corpus: Corpus) -> list[str]:
    if not corpus.guesses:
        return []
    names = listing([f"the {kind} “{name}”" for name, kind in corpus.guesses.items()], most=5)
    return [
        f"Taken for summaries by “{corpus.options.system or REFERENCE_SYSTEM}” because of the name: {names}. "
        "To overrule that, tick it in the preview, or use --not-summary NAME."
    ]


def _file_of(place: str, files: set[str]) -> str:
    """A place is a file's name, perhaps followed by a sheet, a line or the like."""
    name = place
    while name and name not in files:
        name = name.rpartition(", ")[0]
    return name or place
