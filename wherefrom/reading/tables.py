"""CSV, TSV and workbooks as people save them. Cells come back as text, without a formula's escape."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, islice
from typing import NamedTuple

from wherefrom.errors import Refusal
from wherefrom.reading.decoding import as_utf8
from wherefrom.reading.formulas import Lines, unescaped
from wherefrom.reading.workbooks import is_workbook, read_sheets
from wherefrom.text.characters import check_text

MAX_ROWS = 5_000_000
MAX_SEPARATORS = 1_000_000
HEADER_WITHIN_ROWS = 50
RULE = re.compile(r"\s*(?:[-=_]{3,}\s*)?")
TRUTHS = dict.fromkeys(("yes", "y", "true", "1"), True) | dict.fromkeys(("no", "n", "false", "0"), False)
# As R and pandas write a missing value.
MISSING = ("", "na", "n/a", "nan")

Columns = Mapping[str, Sequence[str]]

csv.field_size_limit(2**31 - 1)


class MissingColumn(Refusal):
    """No row of the file names all the required columns."""

    def __init__(self, message: str, found: Collection[str] = ()) -> None:
        super().__init__(message)
        self.found = found


@dataclass(frozen=True)
class Header:
    line: int
    cells: list[str]
    positions: dict[str, int]


@dataclass(frozen=True)
class FileTable:
    """Iterate once for `(line number, {column: text})`. A column the file lacks reads as ""."""

    name: str
    wanted: tuple[str, ...]
    header: Header
    lines: Lines
    read_again: Callable[[], Lines]
    # Empty unless other sheets of its workbook are read too.
    sheet: str = ""

    def cells(self, column: str) -> Iterator[str]:
        """One column from its top, however far the rows have been read."""
        return (row[column] for _, row in replace(self, lines=self.read_again()))

    def numbered(self, column: str) -> "FileTable":
        """The same table, which also gives every column such as `eval_12` for `eval`."""
        found = (re.fullmatch(rf"{column}(\d{{1,4}})", header_key(cell)) for cell in self.header.cells)
        places = {f"{column}_{int(match[1])}": at for at, match in enumerate(found) if match}
        header = replace(self.header, positions=places | self.header.positions)
        return replace(self, wanted=tuple(dict.fromkeys([*self.wanted, *places])), header=header)

    @property
    def columns(self) -> Collection[str]:
        """The wanted columns that the file has."""
        return self.header.positions.keys()

    def __iter__(self) -> Iterator[tuple[int, dict[str, str]]]:
        header, width = self.header.cells, len(self.header.cells)
        # The last cell of every row is made blank, to stand for the columns that are absent.
        positions = [(column, self.header.positions.get(column, -1)) for column in self.wanted]
        empty = not self.sheet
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


class Tables(NamedTuple):
    # The one with most of the columns comes first.
    tables: list[FileTable]
    # The sheets that hold something else, each with the reason, as in "hidden sheets".
    skipped: dict[str, str]

    @property
    def notes(self) -> list[str]:
        return [f"Skipped {reason}: “{sheet}”." for sheet, reason in self.skipped.items()]


def read_tables(data: bytes, name: str, columns: Columns, required: Collection[str]) -> Tables:
    """Find the header of the file called `name`, and with it the separator or the sheets.

    `columns` maps each wanted column to its other names, best first. Case, spaces and
    punctuation in a header do not matter. Columns that are not wanted are ignored.
    """
    if is_workbook(data):
        return _read_workbook(data, name, columns, required)
    header, lines = _read_delimited(data, name, columns, required)
    table = _table(name, columns, header, lines, lambda: _read_delimited(data, name, columns, required)[1])
    return Tables([table], {})


def read_table(data: bytes, name: str, columns: Columns, required: Collection[str]) -> FileTable:
    """For a file that must hold one table."""
    first, *others = read_tables(data, name, columns, required).tables
    if others and len(others[0].columns) == len(first.columns):
        raise Refusal(f"{name}: sheets “{first.sheet}” and “{others[0].sheet}” both hold data. Keep one.")
    return first


def _table(
    name: str, columns: Columns, header: Header, lines: Lines, again: Callable[[], Lines]
) -> FileTable:
    keys = [header_key(cell) for cell in header.cells]
    for position in header.positions.values():
        if keys.count(keys[position]) > 1:
            twice = header.cells[position].strip()
            raise Refusal(f"{name}, line {header.line}: two columns are called “{twice}”.")
    return FileTable(name, tuple(columns), header, unescaped(lines, lambda: islice(again(), MAX_ROWS)), again)


def header_key(cell: str) -> str:
    """`Eval 1`, `eval_1` and ` EVAL-1 ` are one name."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", cell[:200]).casefold())


def _read_workbook(data: bytes, name: str, columns: Columns, required: Collection[str]) -> Tables:
    def again(title: str, header: Header) -> Lines:
        rows = next(sheet.rows for sheet in read_sheets(data, name) if sheet.title == title)
        return _checked(enumerate(rows, 1), header, name)

    headers, usable, skipped = [], [], {}
    for title, is_hidden, rows in read_sheets(data, name):
        lines = enumerate(rows, 1)
        top = list(islice(lines, HEADER_WITHIN_ROWS))
        header = _best_header(top, columns, required)
        headers += [header] * (not is_hidden)
        if not is_hidden and header.positions and header.positions.keys() >= set(required):
            usable.append((title, header, chain(top, lines)))
        elif header.cells or any("".join(cells).strip() for _, cells in lines):
            skipped[title] = "hidden sheets" if is_hidden else "sheets without the needed columns"
    _choose(headers, name, columns, required)
    tables = []
    for title, header, rest in sorted(usable, key=lambda sheet: -len(sheet[1].positions)):
        place, sheet = (f"{name}, sheet “{title}”", title) if len(usable) > 1 else (name, "")
        table = _table(place, columns, header, _checked(rest, header, place), partial(again, title, header))
        tables.append(replace(table, sheet=sheet))
    return Tables(tables, skipped)


def _checked(lines: Iterable[tuple[int, list[str]]], header: Header, name: str) -> Lines:
    """A sheet's rows, as wide as its header. A header merged downwards is there twice."""
    width, positions = len(header.cells), header.positions.values()
    for line, cells in lines:
        check_text(" ".join(cells), f"{name}, row {line}")
        cells = cells[:width] + [""] * (width - len(cells))
        if line != header.line + 1 or any(cells[at] != header.cells[at] for at in positions):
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
    message = f"{name}, line {best.line}: no column is called {column}{others}. Found: {found}."
    raise MissingColumn(message, best.positions.keys())


def _is_decoration(cells: list[str], width: int) -> bool:
    """A blank row, a rule of dashes, or a `#` comment on a line of its own."""
    first = cells[0][:1] if cells else ""
    if first.isalnum():
        return False
    if first == "#" and len(cells) == 1 and width > 1:
        return True
    return all(map(RULE.fullmatch, cells))
