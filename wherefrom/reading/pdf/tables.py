"""Tables: lines whose gaps stand above each other."""

import re
from bisect import bisect
from collections.abc import Iterator
from functools import partial
from itertools import groupby, pairwise

from wherefrom.reading.pdf.directions import is_right_to_left
from wherefrom.reading.pdf.geometry import Rule, WordRun, cells_of, merged, rows_of

# For each row and each cell, its lines.
Grid = list[list[list[WordRun]]]

CAPTION = re.compile(r"(?:Figure|Fig\.|Table|Chart|Exhibit) ?\d[\d.–-]*(?:[:.]| [A-Z–—])")
FIGURES = re.compile(r"[\W\d]+")
# In ems.
FURTHEST_ROW = 3.5
TALLEST_CELL = 14
MOST_TABLES = 30


class RuledTable(WordRun):
    """Stands for a whole table while the page is put in order, so that no gutter cuts it."""

    __slots__ = ("grid",)

    def __init__(self, bands: list[list[WordRun]], rules: list[Rule]) -> None:
        rows = [row for band in bands for row in rows_of(band)]
        super().__init__([word for cell in rows[0] for word in cell.words])
        self.left, self.right = rules[0].left, rules[0].right
        self.grid = _grid(rows, _borders([_stacks(band) for band in bands]), rules)


def with_ruled_tables(runs: list[WordRun], rules: list[Rule]) -> list[WordRun]:
    """Find the rules of one length that have cells between them."""
    rules = sorted(
        (rule for rule in rules if rule.right - rule.left > 50), key=lambda rule: rule.left - rule.right
    )
    for _ in range(MOST_TABLES):
        if not rules:
            break
        alike = {r for r in rules if abs(r.left - rules[0].left) + abs(r.right - rules[0].right) < 8}
        stack, rules = sorted(alike, reverse=True), [rule for rule in rules if rule not in alike]
        near = [run for run in runs if run.left < stack[0].right and stack[0].left < run.right]
        bands = [
            [run for run in near if low.height <= run.base < high.height] for high, low in pairwise(stack)
        ]
        for is_table, same in groupby(filter(None, bands), partial(_holds_cells, stack[0])):
            if is_table and len(rows := list(same)) > 1:
                inside = {run for band in rows for run in band}
                runs = [*(run for run in runs if run not in inside), RuledTable(rows, stack)]
    return runs


def _holds_cells(rule: Rule, band: list[WordRun]) -> bool:
    if any(
        isinstance(run, RuledTable) or run.left < rule.left - 5 or run.right > rule.right + 5 for run in band
    ):
        return False
    height = max(run.base for run in band) - min(run.base for run in band)
    return height < TALLEST_CELL * band[0].size and len(_stacks(band)) > 1


def _stacks(band: list[WordRun]) -> list[WordRun]:
    """The runs that stand above each other, as one."""
    return cells_of(sorted(band, key=lambda run: run.left))


def lines_and_tables(runs: list[WordRun], rules: list[Rule]) -> Iterator[WordRun | Grid]:
    for _, same in groupby(sorted(runs, key=lambda run: -run.base), type):
        group = list(same)
        tables = [run.grid for run in group if isinstance(run, RuledTable)]
        yield from tables or _lines_and_open_tables(group, rules)


def _lines_and_open_tables(runs: list[WordRun], rules: list[Rule]) -> Iterator[WordRun | Grid]:
    rows = [cells_of(row) for row in rows_of(runs)]
    at = 0
    while at < len(rows):
        if len(rows[at]) == 1 and len(rows) > at + 2 and len(rows[at + 1]) == len(rows[at + 2]) > 1:
            rows[at] = _as_header(rows[at][0], rows[at + 1])
        table = rows[at : _end_of_table(rows, at)]
        if (borders := _borders(table)) and not _is_loose_text(table):
            yield _grid(table, borders, rules)
            at += len(table)
        else:
            yield from _single_line(rows[at])
            at += 1


def _as_header(line: WordRun, below: list[WordRun]) -> list[WordRun]:
    """The titles of narrow columns may stand hardly further apart than words."""
    cuts = [at for at, (a, b) in enumerate(pairwise(line.words), 1) if b.left - a.right > 0.45 * line.size]
    cells = [WordRun(line.words[start:end]) for start, end in pairwise([0, *cuts, len(line.words)])]
    fits = len(cells) == len(below) and all(
        a.left < b.right and b.left < a.right for a, b in zip(cells, below, strict=True)
    )
    return cells if fits else [line]


def _single_line(cells: list[WordRun]) -> Iterator[WordRun | Grid]:
    least = 4 if len(cells) < 4 else 0
    if len(cells) == 1 or any(
        b.left - a.right < least * b.size or b.text[0].islower() for a, b in pairwise(cells)
    ):
        yield merged(cells)
    elif any(CAPTION.match(cell.text) or cell.text.endswith(".") for cell in cells):
        yield from cells
    else:
        yield [[[cell] for cell in cells]]


def _end_of_table(rows: list[list[WordRun]], start: int) -> int:
    end, widest = start + 1, rows[start]
    for at in range(start + 1, len(rows) if len(widest) > 1 else 0):
        row, above = rows[at], rows[at - 1]
        first, drop = row[0], above[0].base - row[0].base
        spanned = [sum(cell.left < o.right and o.left < cell.right for o in widest) for cell in row]
        if drop > FURTHEST_ROW * first.size or first.size > 1.2 * max(cell.size for cell in widest):
            break
        if CAPTION.match(first.text):
            break
        if len(row) > 1:
            if not any(_share_gap(row, other) for other in (above, widest)):
                break
            is_apart = len(above) == 1 or drop > 2.6 * first.size
            touched = {
                at
                for cell in row
                for at, o in enumerate(widest)
                if cell.left < o.right and o.left < cell.right
            }
            if is_apart and at > start + 1 and len(touched) < min(len(row), len(widest)) - (len(widest) > 3):
                break
            end, widest = at + 1, max(row, widest, key=len)
        elif spanned[0] > 1 or at - end > 2 or (first.text.endswith(":") and drop > 1.6 * first.size):
            break
        elif (
            end == at
            and drop < 1.6 * first.size
            and (first.left > widest[0].right or first.text[0].islower())
        ):
            end = at + 1
    return end


def _share_gap(first: list[WordRun], second: list[WordRun]) -> bool:
    return any(
        min(b.left, d.left) - max(a.right, c.right) > 0.5 * a.size
        for a, b in pairwise(first[:30])
        for c, d in pairwise(second[:30])
    )


def _borders(rows: list[list[WordRun]]) -> list[float]:
    """Between the columns of the fullest rows. A header may span several."""
    if sum(len(row) > 1 for row in rows) < 2:
        return []
    spans: list[tuple[float, float]] = []
    for row in sorted(rows, key=len, reverse=True):
        for cell in row:
            touched = [span for span in spans if span[0] < cell.right and cell.left < span[1]]
            if not touched and (len(row) > 1 or not spans):
                spans.append((cell.left, cell.right))
            elif len(touched) == 1 and len(row) > 1:
                spans[spans.index(touched[0])] = min(touched[0][0], cell.left), max(touched[0][1], cell.right)
    borders = [(before[1] + after[0]) / 2 for before, after in pairwise(sorted(spans))]
    # A centred header and short cells at the left are one column, although they never overlap.
    used = [{bisect(borders, cell.left) for cell in row} for row in rows]
    kept, start = [], 0
    for at, border in enumerate(borders):
        if any(at + 1 in row and not row.isdisjoint(range(start, at + 1)) for row in used):
            kept.append(border)
            start = at + 1
    return kept


def _is_loose_text(rows: list[list[WordRun]]) -> bool:
    """Justified lines in a narrow column have wide spaces, which may happen to line up."""
    later = [(before, cell) for row in rows for before, cell in pairwise(row)]
    loose = sum(
        cell.left - before.right < 2.5 * cell.size and cell.text[0].isalpha() for before, cell in later
    )
    continued = sum(row[0].text[0].islower() for row in rows)
    return loose > 0.7 * len(later) and continued >= 0.4 * len(rows) and sum(len(r) > 1 for r in rows) < 5


def _grid(rows: list[list[WordRun]], borders: list[float], rules: list[Rule]) -> Grid:
    heights = [
        rule.height for rule in rules if rule.left < max(borders, default=rows[0][0].right) < rule.right
    ]
    ruled = [any(b[0].base < height < a[0].base for height in heights) for a, b in pairwise(rows)]
    drops = [above[0].base - below[0].base for above, below in pairwise(rows)]
    # Rows are parted by rules or by extra space, if by anything, and the lines of one cell are not.
    is_parted = sum(ruled) >= 2 or (any(ruled[1:]) and len(rows) < 8)
    if not is_parted and drops and max(drops) > 1.3 * min(drops):
        ruled = [
            rule or drop > 1.2 * max(min(drops), rows[0][0].size)
            for rule, drop in zip(ruled, drops, strict=True)
        ]
        is_parted = sum(ruled) >= max(2, len(rows) / 4)
    grid: Grid = []
    for row, is_new in zip(rows, [True, *ruled], strict=True):
        cells: list[list[WordRun]] = [[] for _ in range(len(borders) + 1)]
        for cell in row:
            cells[bisect(borders, cell.left + min(cell.width / 2, 2 * cell.size))].append(cell)
        if is_new or not _continues(grid[-1], cells, is_parted):
            grid.append(cells)
        else:
            grid[-1] = [above + below for above, below in zip(grid[-1], cells, strict=True)]
    backwards = is_right_to_left("".join(cell.text for row in rows for cell in row))
    return [row[::-1] for row in grid] if backwards else grid


def _continues(above: list[list[WordRun]], cells: list[list[WordRun]], is_parted: bool) -> bool:
    stacked = [
        (upper[-1].text, lower[0].text) for upper, lower in zip(above, cells, strict=True) if upper and lower
    ]
    if not stacked and is_parted:
        return True
    if any(FIGURES.fullmatch(upper) and FIGURES.fullmatch(lower) for upper, lower in stacked):
        return False
    wrapped = [lower[0].islower() and not upper.islower() for upper, lower in stacked]
    if all(cells) and all(above):
        return is_parted and any(wrapped)
    return is_parted or any(wrapped) or (not cells[0] and len(stacked) < len(cells) / 2 + 0.5)
