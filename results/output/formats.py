"""One table, written for a page, a terminal, a spreadsheet or a paper."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import accumulate, groupby
from typing import Any, NamedTuple

from common import exports
from results import wording
from results.figures import Share

# A value for each column's name.
Row = Mapping[str, object]


class Cell(NamedTuple):
    text: str
    # Smaller print beside the figure, such as its interval.
    detail: str = ""
    numeric: bool = True

    def __str__(self) -> str:
        return f"{self.text} ({self.detail})" if self.detail else self.text


class Kind(NamedTuple):
    show: Callable[[Any], Cell]
    # A value with parts takes a CSV column for each.
    parts: tuple[str, ...] = ()
    numeric: bool = True


TEXT = Kind(lambda text: Cell(text, numeric=False), numeric=False)
COUNT = Kind(lambda count: Cell(f"{count:,}"))
PERCENT = Kind(lambda rate: Cell(wording.percent(rate)))
COEFFICIENT = Kind(lambda value: Cell(wording.coefficient(value)))
SECONDS = Kind(lambda seconds: Cell(f"{seconds:.1f} s"))
SHARE = Kind(lambda share: Cell(wording.percent(share.rate), f"{share.count:,}"), ("count", "rate"))
RATE = Kind(
    lambda rate: Cell(wording.percent(rate.rate), f"{rate.count:,} · {wording.span(rate)}"),
    ("count", "rate", "low", "high"),
)
ESTIMATE = Kind(lambda rate: Cell(wording.percent(rate.rate), wording.span(rate)), ("rate", "low", "high"))
GAP = Kind(
    lambda gap: Cell(
        wording.points(gap.difference), f"{wording.points(gap.low)} to {wording.points(gap.high)}"
    ),
    ("difference", "low", "high"),
)


class Column(NamedTuple):
    name: str
    heading: str
    kind: Kind = TEXT
    # A heading above this one, which neighbouring columns may share.
    over: str = ""

    def cell(self, row: Row) -> Cell:
        value = row.get(self.name)
        if value is None or (isinstance(value, Share) and value.rate is None):
            return Cell(wording.UNDEFINED, numeric=self.kind.numeric)
        return self.kind.show(value)

    def flat(self, row: Row) -> list[object]:
        value = row.get(self.name)
        if isinstance(value, Share) and value.rate is None:
            value = None
        return [value and getattr(value, part) for part in self.kind.parts] or [value]


@dataclass
class FigureTable:
    title: str
    columns: list[Column]
    rows: list[Row]
    notes: list[str] = field(default_factory=list)
    caveats: list[str] = field(default_factory=list)
    # Whether cells hold running text.
    prose: bool = False

    def cells(self) -> Iterator[list[Cell]]:
        return ([column.cell(row) for column in self.columns] for row in self.rows)

    @property
    def spans(self) -> list[tuple[str, int]]:
        """The upper row of headings, each with its number of columns. Most tables have none."""
        overs = [column.over for column in self.columns]
        return [(over, len(list(run))) for over, run in groupby(overs)] if any(overs) else []


def as_csv(table: FigureTable) -> bytes:
    """Rates are fractions, unrounded. A last column carries any caveat, such as simulated judgments."""
    return b"".join(exports.encode(_flattened(table)))


def as_records(table: FigureTable) -> list[dict[str, object]]:
    """The rows of the CSV, for JSON."""
    names, rows = _flattened(table)
    return [dict(zip(names, row, strict=True)) for row in rows]


def _flattened(table: FigureTable) -> exports.Table:
    columns = [*table.columns, Column("caveats", "")] if table.caveats else table.columns
    names = [name for c in columns for name in [f"{c.name}_{part}" for part in c.kind.parts] or [c.name]]
    rows = ([value for column in columns for value in column.flat(row)] for row in table.rows)
    return exports.Table(names, rows)


def as_text(table: FigureTable) -> str:
    grid = [[one_line(f"{column.over} {column.heading}") for column in table.columns]]
    grid += [[one_line(str(cell)) for cell in row] for row in table.cells()]
    widths = [max(map(len, column)) for column in zip(*grid, strict=True)]
    aligns = [">" if column.kind.numeric else "<" for column in table.columns]
    lines = [
        "  ".join(f"{text:{align}{width}}" for text, align, width in zip(row, aligns, widths, strict=True))
        for row in grid
    ]
    return "\n".join([table.title, *(f"  {line}".rstrip() for line in [*lines, *map(one_line, table.notes)])])


LATEX_ESCAPES = str.maketrans(
    {
        **{character: f"\\{character}" for character in "&%$#_{}"},
        # After the \\ that ends a row, a bare [ or * would be read as its argument.
        **{character: f"{{{character}}}" for character in "[]*`"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "–": "--",
        "−": "$-$",
    }
)


def as_latex(table: FigureTable) -> bytes:
    caption = rf"\caption{{{_latex(' '.join([f'{table.title}.', *table.caveats, *table.notes]))}}}"
    lines = _latex_records(table, caption) if table.prose else _latex_grid(table, caption)
    return "\n".join([r"% Needs \usepackage{booktabs,graphicx,longtable}", *lines, ""]).encode()


def _latex_grid(table: FigureTable, caption: str) -> Iterator[str]:
    layout = "".join("r" if column.kind.numeric else "l" for column in table.columns)
    yield r"\begin{table}\centering"
    yield r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"
    yield rf"\begin{{tabular}}{{{layout}}}\toprule"
    if table.spans:
        yield from _latex_spans(table.spans)
    yield " & ".join(_latex(column.heading) for column in table.columns) + r" \\ \midrule"
    for row in table.cells():
        yield " & ".join(_latex(cell.text) for cell in row) + r" \\"
        if any(cell.detail for cell in row):
            yield " & ".join(rf"\scriptsize {_latex(cell.detail)}" for cell in row) + r" \\ \addlinespace"
    yield from (r"\bottomrule\end{tabular}}", caption, r"\end{table}")


def _latex_spans(spans: list[tuple[str, int]]) -> Iterator[str]:
    yield " & ".join(rf"\multicolumn{{{size}}}{{c}}{{{_latex(over)}}}" for over, size in spans) + r" \\"
    for (over, size), last in zip(spans, accumulate(size for _, size in spans), strict=True):
        if over:
            yield rf"\cmidrule(lr){{{last - size + 1}-{last}}}"


def _latex_records(table: FigureTable, caption: str) -> Iterator[str]:
    """Running text needs the page's width, so each row becomes a block of named lines."""
    yield from (r"\begin{longtable}{lp{0.72\linewidth}}", caption + r" \\")
    for row in table.cells():
        yield r"\midrule"
        named = zip(table.columns, row, strict=True)
        yield from (
            rf"{_latex(column.heading)} & {_latex(cell.text)} \\" for column, cell in named if cell.text
        )
    yield r"\bottomrule\end{longtable}"


def _latex(text: str) -> str:
    # TeX would join two hyphens into a dash, and two commas or apostrophes into a quotation mark.
    parts = re.split(r"(?<=([-,']))(?=\1)", one_line(text))[::2]
    return "{}".join(part.translate(LATEX_ESCAPES) for part in parts)


def one_line(text: str) -> str:
    """Without the control characters that would steer a terminal or break an SVG."""
    if not text.isprintable():
        text = "".join(" " if unicodedata.category(c) in ("Cc", "Cs", "Cn") else c for c in text)
    return " ".join(text.split())
