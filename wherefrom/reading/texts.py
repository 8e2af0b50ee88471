"""What the reader of one document returns."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

# Where a date came from, in the words that a page shows. Those that say more come first.
DateSource = Literal[
    "given", "metadata", "mail header", "dateline", "under the title", "file name", "file properties", ""
]


@dataclass(frozen=True, slots=True)
class FileText:
    """Offsets count characters of `text`, whose lines end in a bare line feed."""

    text: str
    title: str = ""
    date: str = ""
    date_source: DateSource = ""
    url: str = ""
    # The start and end of each stretch that is never summarized or cited: whole lines, in order.
    boilerplate: tuple[tuple[int, int], ...] = ()
    # Where each page or slide starts. One without text starts where the next does.
    pages: tuple[int, ...] = ()
    # Lines that are no part of the text but may state its date, such as the first page's header.
    masthead: str = ""

    @property
    def without_boilerplate(self) -> str:
        edges = [0, *(edge for stretch in self.boilerplate for edge in stretch), len(self.text)]
        kept = (self.text[start:end].strip() for start, end in zip(edges[::2], edges[1::2], strict=True))
        return "\n\n".join(filter(None, kept))


class Paragraph(NamedTuple):
    """One block of light Markdown."""

    text: str
    is_boilerplate: bool = False


def joined(paragraphs: Iterable[Paragraph]) -> FileText:
    return _joined([paragraphs])[0]


def paged(pages: Iterable[Iterable[Paragraph]]) -> FileText:
    text, starts = _joined(pages)
    return FileText(text.text, boilerplate=text.boilerplate, pages=starts)


def _joined(pages: Iterable[Iterable[Paragraph]]) -> tuple[FileText, tuple[int, ...]]:
    pieces: list[str] = []
    boilerplate, starts, length = [], [], 0
    waiting = 0
    for page in pages:
        waiting += 1
        for paragraph in page:
            text = paragraph.text.replace("\r\n", "\n").replace("\r", "\n").strip()
            if not text:
                continue
            if pieces:
                is_next_row = pieces[-1].endswith(" |") and text.startswith("| ")
                pieces.append("\n" if is_next_row else "\n\n")
                length += len(pieces[-1])
            starts += [length] * waiting
            waiting = 0
            if paragraph.is_boilerplate:
                boilerplate.append((length, length + len(text)))
            pieces.append(text)
            length += len(text)
    return FileText("".join(pieces), boilerplate=tuple(boilerplate)), (*starts, *[length] * waiting)
