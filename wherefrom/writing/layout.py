"""What every writer needs of edited blocks: their tables, and their text in stretches of one formatting."""

import re
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import NamedTuple, TypeVar, get_args

from wherefrom.errors import Refusal
from wherefrom.writing.building import Traced, cell_spans
from wherefrom.writing.editing import EditedBlock
from wherefrom.writing.records import BAR_IN_CELL, Emphasis, Inset, Style, TextBlock

T = TypeVar("T")

SAFE_LINK = re.compile(r"(?:https?://|mailto:)[^\s\0-\x1f]+", re.IGNORECASE)


class StyledText(NamedTuple):
    """Text with its emphases, the outermost first."""

    text: str
    emphases: tuple[Emphasis, ...]


@dataclass(frozen=True)
class GridRow:
    """Either one block that is the `whole` row, or the blocks of each cell."""

    whole: EditedBlock | None
    cells: list[list[EditedBlock]]
    widths: Sequence[int]


def tables_and_runs(blocks: Iterable[EditedBlock]) -> Iterator[tuple[list[GridRow], list[EditedBlock]]]:
    """In order, each table's rows, and each run of blocks between tables. One of the two is empty."""
    kept = (one for one in blocks if not one.is_removed or _is_in_cell(one.block))
    for table, group in groupby(kept, lambda one: one.block.place and one.block.place.table):
        if table is None:
            yield [], list(group)
        else:
            rows = groupby(group, lambda one: one.block.place and one.block.place.row)
            yield [_grid_row(list(row)) for _, row in rows], []


def paired(
    blocks: Sequence[EditedBlock], traced: Sequence[Traced[T]]
) -> Iterator[tuple[EditedBlock, Traced[T]]]:
    """Each block with its place in the file, which is read again and perhaps by a later version."""
    waiting: dict[tuple[str, int], deque[Traced[T]]] = defaultdict(deque)
    for one in traced:
        waiting[one.block.text, len(one.block.insets)].append(one)
    for edited in blocks:
        if found := waiting[edited.original.text, len(edited.original.insets)]:
            yield edited, found.popleft()
        elif edited.sentences or edited.changes:
            raise Refusal(f"“{edited.original.text[:60]}” is not in the original file. Hand it in as HTML.")


def stretches(
    block: TextBlock, start: int, end: int, *, opening: bool = False
) -> Iterator[StyledText | Inset]:
    """An inset belongs to the text before it, unless it stands at an `opening`."""
    insets = [one for one in block.insets if start < one.at <= end or (opening and one.at == start)]
    emphases = sorted(
        (one for one in block.emphases if one.start < end and start < one.end),
        key=lambda one: (one.style == "code", one.start, -one.end, get_args(Style).index(one.style)),
    )
    edges = {start, end, *(one.at for one in insets), *(at for one in emphases for at in one[:2])}
    yield from (one for one in insets if one.at == start)
    for first, last in pairwise(sorted(at for at in edges if start <= at <= end)):
        text = block.text[first:last]
        in_force = tuple(one for one in emphases if one.start <= first < one.end)
        yield StyledText(text.replace(BAR_IN_CELL, "|") if block.kind == "row" else text, in_force)
        yield from (one for one in insets if one.at == last)


def last_filled_cell(row: str) -> int:
    """Where a row's footnote goes."""
    spans = cell_spans(row)
    return max((at for at, (start, end) in enumerate(spans) if row[start:end].strip()), default=0)


def _is_in_cell(block: TextBlock) -> bool:
    return block.place is not None and block.place.column is not None


def _grid_row(blocks: list[EditedBlock]) -> GridRow:
    first = blocks[0].block
    widths = first.place.widths if first.place else ()
    if not _is_in_cell(first):
        return GridRow(blocks[0], [], widths or [1] * len(cell_spans(first.text)))
    columns = groupby(blocks, lambda one: one.block.place and one.block.place.column)
    cells = [[one for one in cell if not one.is_removed] for _, cell in columns]
    return GridRow(None, cells, widths or [1] * len(cells))
