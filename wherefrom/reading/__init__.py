"""Recognise each file's format and read it into plain records."""

from collections.abc import Callable
from pathlib import Path
from unicodedata import normalize

from wherefrom.errors import Refusal
from wherefrom.reading import documents, formats, jsonl, rows
from wherefrom.reading.crisisfacts import CrisisFacts
from wherefrom.reading.decoding import as_utf8
from wherefrom.reading.files import File, list_files
from wherefrom.reading.json_values import json_objects
from wherefrom.reading.options import Options
from wherefrom.reading.records import Corpus, TopicRecord
from wherefrom.reading.tac import Tac

FORMATS = (
    ".jsonl, .json, .csv, .tsv, .xlsx, .xls, .ods, .txt, .md, .html, .pdf, .docx, .odt, .rtf, .pptx, .eml,"
    " .msg, .zip and TAC files"
)
SNIFFED_BYTES = 16_000


def read_corpus(
    path: Path,
    options: Options,
    shown: str,
    reading: Callable[[float], None] = lambda fraction: None,
    first: Callable[[list[File], Corpus], list[File]] = lambda files, corpus: files,
) -> Corpus:
    """Read a file, folder or zip file whole, so that bad input is found before anything is stored.

    Messages call the path `shown`, which for an upload is nothing. `first` is a reader that takes what it
    knows, and leaves the rest.
    """
    corpus = Corpus(options)
    files = list_files(path, shown, reading)
    corpus.files = [file.place for file in files]
    _read_files(first(files, corpus), corpus)
    if not corpus.topics:
        name = files[0].place if len(files) == 1 else shown or "The upload"
        cause = f"{name} holds no documents that Wherefrom can read. It reads {FORMATS}."
        raise Refusal(" ".join([cause, *corpus.notes()]))
    _filter_by_length(corpus)
    _name_lookalikes(corpus)
    return corpus


def _read_files(files: list[File], corpus: Corpus) -> None:
    tac, crisis = Tac(corpus), CrisisFacts(corpus)
    plain, streams = [], []
    for file in sorted(files, key=lambda file: ".xml" not in file.path.name.lower()):
        start = _start(file)
        if start is not None and tac.take(file, start):
            continue
        if file.suffix in jsonl.SUFFIXES or _is_corpus_json(start or ""):
            _read_json(file, crisis, corpus)
        elif file.suffix in (".csv", ".tsv") and b"unix_timestamp" in file.peek(SNIFFED_BYTES):
            streams.append(file)
        elif file.suffix in rows.SUFFIXES:
            rows.read_rows(file, corpus)
        elif file.suffix in formats.SUFFIXES:
            plain.append(file)
        else:
            corpus.skip("files of other types", file.place)
    for file in streams:
        if not crisis.take_table(file):
            rows.read_rows(file, corpus)
    if tac.recognised or crisis.recognised:
        tac.finish()
        crisis.finish()
        for file in plain:
            corpus.skip("files that are not part of the collection", file.place)
    else:
        documents.read_documents(plain, corpus)


def _start(file: File) -> str | None:
    """The first characters of a file whose name leaves its format open."""
    if file.suffix in (jsonl.SUFFIXES | rows.SUFFIXES | formats.SUFFIXES) - {".txt"}:
        return None
    # Only ASCII markup is looked for, so UTF-16 need only lose its zeros.
    return file.peek(SNIFFED_BYTES).replace(b"\0", b"").decode("ascii", "ignore")


def _is_corpus_json(start: str) -> bool:
    keys = ('"topic"', '"streamID"')
    return start.lstrip("[ \t\r\n").startswith('{"') and any(key in start for key in keys)


def _read_json(file: File, crisis: CrisisFacts, corpus: Corpus) -> None:
    utf8 = as_utf8(file.read(), file.place)
    for number, fields in enumerate(json_objects(utf8, file.place), 1):
        if not crisis.take(fields, file.stem):
            jsonl.add_line(fields, file, number, corpus)


def _name_lookalikes(corpus: Corpus) -> None:
    """They are not joined, since a dataset may hold both from an earlier import."""
    first: dict[str, str] = {}
    for name, topic in corpus.topics.items():
        if topic.documents and (other := first.setdefault(_loosely(name), name)) != name:
            corpus.remark(
                "Topics that differ only in case or punctuation, and are kept apart",
                f"“{other}” and “{name}”",
            )


def _loosely(name: str) -> str:
    return normalize("NFKC", name).casefold().rstrip(".,;:")


def _filter_by_length(corpus: Corpus) -> None:
    for topic in list(corpus.topics.values()):
        if topic.documents and not _passes(topic, corpus.options):
            del corpus.topics[topic.name]
            corpus.skip("topics outside the length limits", topic.name)


def _passes(topic: TopicRecord, options: Options) -> bool:
    lengths = [summary.content.length for summary in topic.summaries] or [0]
    source = sum(document.content.length for document in topic.documents.values())
    return (
        min(lengths) >= (options.min_summary_length or 0)
        and (options.max_summary_length is None or max(lengths) <= options.max_summary_length)
        and source >= (options.min_source_length or 0)
    )
