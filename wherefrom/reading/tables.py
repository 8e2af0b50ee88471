"""CSV, TSV and .xlsx files as people save them. Cells come back as text, without a formula's escape."""

import csv
import io
import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice

from wherefrom.errors import Refusal
from wherefrom.reading.archives import SIGNATURES
from wherefrom.reading.decoding import as_utf8
from wherefrom.reading.formulas import Lines, unescaped
from wherefrom.text.characters import check_text

MAX_ROWS = 5_000_000
MAX_SEPARATORS = 1_000_000
HEADER_WITHIN_ROWS = 50
OLD_OFFICE_SIGNATURE = b"\xd0\xcf\x11\xe0"
RULE = re.compile(r"\s*(?:[-=_]{3,}\s*)?")
TRUTHS = dict.fromkeys(("yes", "y", "true", "1"), True) | dict.fromkeys(("no", "n", "false", "0"), False)
# As R and pandas write a missing value.
MISSING = ("", "na", "n/a", "nan")

Columns = Mapping[str, Sequence[str]]

csv.field_size_limit(2**31 - 1)


class MissingColumn(Refusal):
    """No row of the file names all the required columns."""


@dataclass(frozen=True)
class Header:
    line: int
    cells: list[str]
    positions: dict[str, int]


@dataclass(frozen=True)
class Table:
    """Iterate once for `(line number, {column: text})`. A column the file lacks reads as ""."""

    name: str
    wanted: tuple[str, ...]
    header: Header
    lines: Lines

    @property
    def columns(self) -> Collection[str]:
        """The wanted columns that the file has."""
        return self.header.positions.keys()

    def __iter__(self) -> Iterator[tuple[int, dict[str, str]]]:
        header, width = self.header.cells, len(self.header.cells)
        # The last cell of every row is made blank, to stand for the columns that are absent.
        positions = [(column, self.header.positions.get(column, -1)) for column in self.wanted]
        empty = True
        for count, (line, cells) in enumerate(self.lines):
            if count > MAX_ROWS:
                raise Refusal(f"{self.name} has more than {MAX_ROWS:,} rows. Split it.")
            if line <= self.header.line or cells == header or _is_decoration(cells, width):
                continue
            if len(cells) != width:
                cells = self._fit(cells, line)
            empty = False
            cells.append("")
            yield line, {column: cells[position] for column, position in positions}
        if empty:
            raise Refusal(f"{self.name} has a header (line {self.header.line}) but no rows.")

    def _fit(self, cells: list[str], line: int) -> list[str]:
        width = len(self.header.cells)
        if "".join(cells[width:]).strip():
            raise Refusal(
                f"{self.name}, line {line}: {len(cells)} cells, but the header has {width}. "
                "Put double quotes around text that contains the separator."
            )
        return cells[:width] + [""] * (width - len(cells))


def read_table(data: bytes, name: str, columns: Columns, required: Collection[str]) -> Table:
    """Find the header of the file called `name`, and with it the separator or the sheet.

    `columns` maps each wanted column to its other names, best first. Case, spaces and
    punctuation in a header do not matter. Columns that are not wanted are ignored.
    """
    if data.startswith(OLD_OFFICE_SIGNATURE):
        raise Refusal(f"{name} is an old or password-protected workbook. Save it as .xlsx or CSV.")
    read = _read_workbook if data.startswith(SIGNATURES) else _read_delimited
    header, lines = read(data, name, columns, required)
    keys = [header_key(cell) for cell in header.cells]
    for position in header.positions.values():
        if keys.count(keys[position]) > 1:
            twice = header.cells[position].strip()
            raise Refusal(f"{name}, line {header.line}: two columns are called “{twice}”.")
    lines = unescaped(lines, lambda: islice(read(data, name, columns, required)[1], MAX_ROWS))
    return Table(name, tuple(columns), header, lines)


def header_key(cell: str) -> str:
    """`Eval 1`, `eval_1` and ` EVAL-1 ` are one name."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", cell[:200]).casefold())


def _read_workbook(
    data: bytes, name: str, columns: Columns, required: Collection[str]
) -> tuple[Header, Lines]:
    from wherefrom.reading.workbooks import read_sheets

    headers, usable = [], {}
    for title, rows in read_sheets(data, name):
        lines = _checked(enumerate(rows, 1), name)
        top = list(islice(lines, HEADER_WITHIN_ROWS))
        headers.append(header := _best_header(top, columns, required))
        if header.positions and header.positions.keys() >= set(required):
            usable[title] = header, chain(top, lines)
    _choose(headers, name, columns, required)
    most = max(len(header.positions) for header, _ in usable.values())
    titles = [title for title, (header, _) in usable.items() if len(header.positions) == most]
    if len(titles) > 1:
        raise Refusal(f"{name}: sheets “{titles[0]}” and “{titles[1]}” both hold data. Keep one.")
    return usable[titles[0]]


def _checked(lines: Lines, name: str) -> Lines:
    for line, cells in lines:
        check_text(" ".join(cells), f"{name}, row {line}")
        yield line, cells


def _read_delimited(
    data: bytes, name: str, columns: Columns, required: Collection[str]
) -> tuple[Header, Lines]:
    utf8 = as_utf8(data, name)
    separators = "\t,;|" if name.lower().endswith((".tsv", ".tab")) else ",;\t|"
    headers = []
    for separator in separators:
        top = islice(_split(utf8, name, separator, strict=False), HEADER_WITHIN_ROWS)
        headers.append(_best_header(top, columns, required))
    header = _choose(headers, name, columns, required)
    separator = separators[headers.index(header)]
    padded = len(header.cells) > 1 and all(cell[:1] == " " for cell in header.cells[1:])
    quoted = separator != "\t" or _quotes_are_markup(utf8, name, header)
    lines = _split(utf8, name, separator, skip=header.line - 1, padded=padded, quoted=quoted)
    return header, lines


def _split(
    utf8: bytes,
    name: str,
    separator: str,
    *,
    skip: int = 0,
    strict: bool = True,
    padded: bool = False,
    quoted: bool = True,
) -> Lines:
    def text_lines() -> Iterator[str]:
        for number, text in enumerate(io.TextIOWrapper(io.BytesIO(utf8), "utf-8", newline=""), 1):
            if len(text) > MAX_SEPARATORS and text.count(separator) > MAX_SEPARATORS:
                raise Refusal(f"{name}, line {number}: more than {MAX_SEPARATORS:,} cells in one row.")
            yield text

    reader = csv.reader(
        islice(text_lines(), skip, None),
        delimiter=separator,
        strict=strict,
        skipinitialspace=padded,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
    )
    line = skip + 1
    try:
        for cells in reader:
            yield line, cells
            line = skip + reader.line_num + 1
    except csv.Error:
        raise Refusal(
            f"{name}, line {line}: a double quote is never closed, or text follows it. "
            'Inside a quoted cell, write each quote twice ("").'
        ) from None


def _quotes_are_markup(utf8: bytes, name: str, header: Header) -> bool:
    """Spreadsheets quote the cells of a TSV file; scripts join them with tabs, quotes and all."""
    try:
        for _ in _split(utf8, name, "\t", skip=header.line - 1):
            pass
    except Refusal:
        plain = _split(utf8, name, "\t", skip=header.line - 1, quoted=False)
        return any(cells and len(cells) != len(header.cells) for _, cells in plain)
    return True


def _best_header(top: Iterable[tuple[int, list[str]]], columns: Columns, required: Collection[str]) -> Header:
    """The row that names most of the columns: titles and notes may stand above it."""
    names = {column: [*map(header_key, (column, *others))] for column, others in columns.items()}
    headers = []
    for line, cells in top:
        if "".join(cells).strip():
            free = {header_key(cell): position for position, cell in enumerate(cells[:2000])}
            positions = {}
            for column, keys in names.items():
                if key := next((key for key in keys if key in free), None):
                    positions[column] = free.pop(key)
            headers.append(Header(line, cells, positions))
    return max(headers, key=lambda header: _merit(header, required), default=Header(0, [], {}))


def _merit(header: Header, required: Collection[str]) -> tuple[int, int]:
    return sum(column in header.positions for column in required), len(header.positions)


def _choose(headers: list[Header], name: str, columns: Columns, required: Collection[str]) -> Header:
    if not any(header.cells for header in headers):
        raise Refusal(f"{name} is empty.")
    best = max(headers, key=lambda header: _merit(header, required))
    missing = [column for column in required if column not in best.positions]
    if best.positions and not missing:
        return best
    if not best.positions:
        best = max(headers, key=lambda header: len(header.cells))
    column = (missing or list(columns))[0]
    others = f" (or {', '.join(columns[column])})" if columns[column] else ""
    found = ", ".join(cell.strip()[:30] for cell in best.cells[:20] if cell.strip())
    raise MissingColumn(f"{name}, line {best.line}: no column is called {column}{others}. Found: {found}.")


def _is_decoration(cells: list[str], width: int) -> bool:
    """A blank row, a rule of dashes, or a `#` comment on a line of its own."""
    first = cells[0][:1] if cells else ""
    if first.isalnum():
        return False
    if first == "#" and len(cells) == 1 and width > 1:
        return True
    return all(map(RULE.fullmatch, cells))
