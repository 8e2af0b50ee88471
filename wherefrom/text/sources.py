"""Documents and their sentences, as summaries and citations are made from them."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from wherefrom.text.sentences import Span


@dataclass(frozen=True)
class SourceDocument:
    """A document as `wherefrom.read` returns it."""

    name: str
    text: str = field(repr=False)
    sentences: tuple[Span, ...] = field(repr=False)
    title: str = ""
    date: str = ""
    url: str = ""
    topic: str = ""
    # A post or stream item, which has no context.
    is_snippet: bool = False
    # Where the date came from, such as "metadata" or "file name".
    date_source: str = ""
    # The offset in `text` at which each page or slide starts.
    pages: tuple[int, ...] = field(default=(), repr=False)


class Source(NamedTuple):
    """One sentence of a document. Its ids are those of the database or, without one, places in a list."""

    id: int
    document_id: int
    number: int
    text: str
    kind: str
    is_snippet: bool


def sources_of(documents: Iterable[SourceDocument]) -> list[Source]:
    sources: list[Source] = []
    for place, document in enumerate(documents):
        for number, (start, end, kind) in enumerate(document.sentences):
            text = document.text[start:end]
            sources.append(Source(len(sources), place, number, text, kind, document.is_snippet))
    return sources
