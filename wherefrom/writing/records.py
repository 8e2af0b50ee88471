"""A draft as it came in, which never changes, and its sentences as they now stand."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from wherefrom.evidence.verdicts.records import VerdictName
from wherefrom.text.blocks import Kind

# "text" stands for every format that cannot be handed back as the same file.
Format = Literal["docx", "md", "text"]
Form = Literal["docx", "md", "html"]
BlockKind = Literal["paragraph", "heading", "item", "quote", "code", "row", "rule", "contents"]
Style = Literal["link", "bold", "italic", "underline", "raised", "lowered", "code"]
InsetKind = Literal["note", "image", "struck", "raised", "hidden"]

# A row of a table is one sentence, written `| China | $60 million |`. This stands for a bar inside a cell.
BAR_IN_CELL = "¦"


class Emphasis(NamedTuple):
    """The formatting of a stretch of a block. A link has a `target`."""

    start: int
    end: int
    style: Style
    target: str = ""


class Inset(NamedTuple):
    """What stands between a block's letters and is no part of a sentence, such as a footnote's mark."""

    at: int
    kind: InsetKind
    text: str
    target: str = ""


class TablePlace(NamedTuple):
    """A block without a `column` is a whole row. `widths` counts the columns that each of its cells spans."""

    table: int
    row: int
    column: int | None = None
    widths: tuple[int, ...] = ()


@dataclass(frozen=True)
class TextBlock:
    """A paragraph or the like. `level` is a heading's rank or an item's depth, from 1."""

    kind: BlockKind
    text: str
    level: int = 0
    # "3." for an item of a numbered list, and empty for a bullet.
    marker: str = ""
    emphases: tuple[Emphasis, ...] = ()
    insets: tuple[Inset, ...] = ()
    place: TablePlace | None = None


class OriginalSentence(NamedTuple):
    """A sentence as it came in, with its place in its block's text. `kind` is that of a `Claim`."""

    text: str
    kind: Kind
    block: int
    start: int
    end: int


class OwnNote(NamedTuple):
    """A footnote or endnote that the draft came with. It is shown and kept, but not checked."""

    label: str
    text: str


@dataclass(frozen=True)
class Manuscript:
    """A draft as it came in. A sentence's number is its place in `sentences`."""

    name: str
    format: Format
    blocks: tuple[TextBlock, ...]
    sentences: tuple[OriginalSentence, ...]
    notes: tuple[OwnNote, ...] = ()

    @property
    def title(self) -> str:
        heading = next((block.text for block in self.blocks[:5] if block.kind == "heading"), "")
        return " ".join(heading.split())[:200]


@dataclass(frozen=True)
class Quotation:
    """A source sentence. One that conflicts has a `reason`, such as "the source says $350 million"."""

    document: str
    text: str
    date: str = ""
    page: int | None = None
    url: str = ""
    reason: str = ""


@dataclass(frozen=True)
class Overruling:
    """A person's decision. Without a verdict, the sentence is their own assessment."""

    by: str
    verdict: VerdictName | None = None
    reason: str = ""
    date: str = ""


@dataclass(frozen=True)
class CurrentSentence:
    """A sentence that stands where the sentence numbered `original` stood.

    Several with one number are a sentence that was split, and a number that none has was removed.
    `verdict` is the automatic one, or None if there is none yet.
    """

    original: int
    text: str
    verdict: VerdictName | None = None
    citations: tuple[Quotation, ...] = ()
    conflicts: tuple[Quotation, ...] = ()
    # The words that the sources do not support.
    unsupported: str = ""
    # Why a sentence that claims something has no verdict.
    note: str = ""
    overruling: Overruling | None = None
