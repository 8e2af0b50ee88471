"""The workbooks of Excel 97 to 2003."""

import io
from collections.abc import Iterator
from itertools import pairwise

import xlrd

from wherefrom.errors import Refusal
from wherefrom.reading.typography import Piece, Position, in_font, line_of
from wherefrom.reading.workbooks.cells import Merge, Sheet, as_text, shown_number, with_merges

MAX_BYTES = 100_000_000
MAX_CHARACTERS = 1_000_000_000
POSITIONS: dict[int, Position] = {1: "raised", 2: "lowered"}


def read_xls(data: bytes, name: str) -> Iterator[Sheet]:
    if len(data) > MAX_BYTES:
        raise Refusal(f"{name} is larger than {MAX_BYTES // 10**6} MB. Save it as .xlsx or CSV.")
    try:
        book = xlrd.open_workbook(
            file_contents=data, formatting_info=True, ragged_rows=True, logfile=io.StringIO()
        )
    except Exception as error:  # Damage raises whatever the parser happens to run into.
        if "encrypted" in str(error) or "EncryptedPackage".encode("utf-16-le") in data:
            raise Refusal(f"{name} is protected by a password. Save it without one.") from None
        raise Refusal(f"{name} is damaged or is not a workbook.") from None
    # The file stores each text once, however many cells show it.
    values = (value for sheet in book for row in range(sheet.nrows) for value in sheet.row_values(row))
    if sum(len(value) for value in values if isinstance(value, str)) > MAX_CHARACTERS:
        raise Refusal(f"{name}: its cells hold more than {MAX_CHARACTERS // 10**6:,} MB of text. Split it.")
    for sheet in book:
        merges = [Merge(left, top, below - 1) for top, below, left, _ in sheet.merged_cells]
        yield Sheet(sheet.name, bool(sheet.visibility), with_merges(_rows(sheet, name), merges))


def _rows(sheet: xlrd.sheet.Sheet, name: str) -> Iterator[list[str]]:
    try:
        for row in range(sheet.nrows):
            yield [_shown(sheet, row, column) for column in range(sheet.row_len(row))]
    except LookupError:
        raise Refusal(f"{name} is damaged: a cell has a format that the file lacks.") from None


def _shown(sheet: xlrd.sheet.Sheet, row: int, column: int) -> str:
    book, cell = sheet.book, sheet.cell(row, column)
    if cell.value == "":
        return ""
    style = book.xf_list[cell.xf_index]
    if cell.ctype == xlrd.XL_CELL_TEXT:
        runs = [(0, style.font_index), *sheet.rich_text_runlist_map.get((row, column), ()), (None, 0)]
        fonts = ((cell.value[start:end], book.font_list[font]) for (start, font), (end, _) in pairwise(runs))
        return line_of(
            Piece(in_font(text, font.name), POSITIONS.get(font.escapement, "normal"))
            for text, font in fonts
            if not font.struck_out
        )
    if book.font_list[style.font_index].struck_out:
        return ""
    if cell.ctype == xlrd.XL_CELL_DATE and 0 <= cell.value < 2_900_000:
        moment = xlrd.xldate_as_datetime(cell.value, book.datemode)
        return as_text(moment.time() if cell.value < 1 else moment if cell.value % 1 else moment.date())
    if cell.ctype == xlrd.XL_CELL_BOOLEAN:
        return str(bool(cell.value))
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return str(xlrd.error_text_from_code.get(cell.value, "#N/A"))
    return shown_number(float(cell.value), book.format_map[style.format_key].format_str or "")
