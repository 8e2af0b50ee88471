"""A block put together piece by piece, remembering where in the file each letter came from."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Generic, TypeVar

from wherefrom.writing.records import (
    BAR_IN_CELL,
    BlockKind,
    Emphasis,
    Inset,
    InsetKind,
    Style,
    TablePlace,
    TextBlock,
)

T = TypeVar("T")
Styles = Iterable[tuple[Style, str]]

ONE_LINE = str.maketrans(dict.fromkeys("\t\n\r\f\v\x85\u2028\u2029", " "))
SENTENCE_BREAK = re.compile(r"[a-z)%”]{2}[.!?]\s+[A-Z]")
LONGEST_CELL = 200


@dataclass(frozen=True)
class Traced(Generic[T]):
    """A block with the origin of each letter and inset. The bars between cells have none."""

    block: TextBlock
    letters: Sequence[T | None]
    insets: Sequence[T]

    def placed(self, place: TablePlace | None) -> "Traced[T]":
        return replace(self, block=replace(self.block, place=place))


class BlockBuilder(Generic[T]):
    def __init__(self) -> None:
        self.pieces: list[str] = []
        self.letters: list[T | None] = []
        self.emphases: list[Emphasis] = []
        self.insets: list[tuple[Inset, T]] = []
        self._latest: dict[tuple[Style, str], int] = {}

    def add(self, text: str, origins: Iterable[T | None], styles: Styles = ()) -> None:
        start = len(self.letters)
        self.pieces.append(text)
        self.letters += origins
        for style, target in styles if text else ():
            self._emphasise(Emphasis(start, start + len(text), style, target))

    def inset(self, kind: InsetKind, text: str, origin: T, target: str = "") -> None:
        self.insets.append((Inset(len(self.letters), kind, text, target), origin))

    def include(self, other: Traced[T], text: str) -> None:
        """`text` is as long as the other's own."""
        shift = len(self.letters)
        self.add(text, other.letters)
        for one in other.block.emphases:
            self._emphasise(one._replace(start=one.start + shift, end=one.end + shift))
        for inset, origin in zip(other.block.insets, other.insets, strict=True):
            self.insets.append((inset._replace(at=inset.at + shift), origin))

    def finish(self, kind: BlockKind, level: int = 0, marker: str = "") -> Traced[T]:
        insets = tuple(inset for inset, _ in self.insets)
        block = TextBlock(kind, "".join(self.pieces), level, marker, tuple(self.emphases), insets)
        return Traced(block, self.letters, [origin for _, origin in self.insets])

    def _emphasise(self, new: Emphasis) -> None:
        at = self._latest.get((new.style, new.target))
        if at is not None and self.emphases[at].end == new.start:
            self.emphases[at] = self.emphases[at]._replace(end=new.end)
        else:
            self._latest[new.style, new.target] = len(self.emphases)
            self.emphases.append(new)


def row_blocks(cells: Sequence[Sequence[Traced[T]]], place: TablePlace) -> list[Traced[T]]:
    """A row of short cells says one thing. Cells that hold prose are checked sentence by sentence."""
    if len(cells) > 1 and all(map(_is_short, cells)):
        return [whole_row(cells).placed(place)]
    empty = BlockBuilder[T]().finish("paragraph")
    return [
        one.placed(place._replace(column=column))
        for column, cell in enumerate(cells)
        for one in cell or [empty]
    ]


def whole_row(cells: Sequence[Sequence[Traced[T]]]) -> Traced[T]:
    row = BlockBuilder[T]()
    for cell in cells:
        row.add("| ", [None] * 2)
        for one in cell:
            row.include(one, one.block.text.translate(ONE_LINE).replace("|", BAR_IN_CELL))
        row.add(" ", [None])
    row.add("|", [None])
    return row.finish("row")


def cell_spans(row: str) -> list[tuple[int, int]]:
    """Where each cell's text lies in a row, without the space on either side of a bar."""
    return [found.span(1) for found in re.finditer(r"\| ([^|]*) (?=\|)", row)]


def _is_short(cell: Sequence[Traced[T]]) -> bool:
    return len(cell) < 2 and all(
        one.block.kind != "row"
        and len(one.block.text) <= LONGEST_CELL
        and not SENTENCE_BREAK.search(one.block.text)
        for one in cell
    )
