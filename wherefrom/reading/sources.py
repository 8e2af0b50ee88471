"""`wherefrom.read`, and what the other calls accept as sources."""

import logging
import re
from collections import Counter
from collections.abc import Iterable
from os import PathLike, fspath
from os.path import lexists
from pathlib import Path

from wherefrom.errors import Refusal
from wherefrom.reading import read_corpus
from wherefrom.reading.copies import recognise_copies
from wherefrom.reading.options import Options
from wherefrom.reading.records import DocumentRecord, document_record
from wherefrom.text.sentences import spans_of
from wherefrom.text.sources import SourceDocument

logger = logging.getLogger("wherefrom")
AS_DOCUMENTS = Options(read_as="documents")

Sources = str | PathLike[str] | SourceDocument | Iterable[str | PathLike[str] | SourceDocument]


def read(path: str | PathLike[str]) -> list[SourceDocument]:
    """The documents of a file, folder or zip file. What is passed over is logged as a warning."""
    if not isinstance(path, str | PathLike) or not fspath(path):
        raise Refusal(f"Give the path of a file or folder, not {path!r:.60}.")
    name = fspath(path)
    if "\0" in name or (isinstance(path, str) and _is_text(name)):
        raise Refusal(
            f"No file is called {name[:50] + '…' * (len(name) > 50)!r}, and a single string is taken for a "
            "path. Put a text in a list: [text]."
        )
    corpus = read_corpus(
        Path(name).expanduser() if name[:2] in ("~", "~/") else Path(name), AS_DOCUMENTS, name
    )
    recognise_copies(corpus)
    for note in corpus.notes():
        logger.warning(note)
    uses = Counter(record.name for _, record in corpus.documents())
    return [
        _document(record, f"{topic}/{record.name}" if uses[record.name] > 1 else record.name, topic)
        for topic, record in corpus.documents()
    ]


def documents_of(sources: Sources) -> list[SourceDocument]:
    """A string alone is a path. In a list it is a text, named by its place there."""
    if isinstance(sources, str | PathLike):
        sources = read(sources)
    documents: list[SourceDocument] = []
    for place, source in enumerate(sources if isinstance(sources, Iterable) else [sources]):
        if isinstance(source, SourceDocument):
            documents.append(source)
        elif isinstance(source, PathLike):
            documents += read(source)
        elif not isinstance(source, str):
            raise Refusal(f"A source is a document, a path or a string, not {type(source).__name__}.")
        elif source.strip():
            documents.append(_given(source, str(place)))
    if not documents:
        raise Refusal("The sources hold no text.")
    return documents


def _is_text(name: str) -> bool:
    """It names nothing, and is long or reads like a sentence."""
    is_prose = " " in name and not re.search(r"\.\w{1,8}$|^[~.]*/", name)
    is_long = len(name) > 200 and not name.startswith(("/", "~/"))
    return (is_prose or is_long or "\n" in name or name[-1] in "。！？") and not lexists(name)


def _document(record: DocumentRecord, name: str, topic: str) -> SourceDocument:
    spans, is_snippet = tuple(record.spans(AS_DOCUMENTS)), record.is_snippet(AS_DOCUMENTS)
    about = record.title, record.date, record.url
    return SourceDocument(
        name, record.content.text, spans, *about, topic, is_snippet, record.date_source, record.pages
    )


def _given(text: str, name: str) -> SourceDocument:
    """Checked like a file's text, but kept to the character, so that a citation's offsets fit it."""
    record = document_record(name, text, f"Source {name}")
    return SourceDocument(name, text, tuple(spans_of(text)), date=record.date, date_source=record.date_source)
