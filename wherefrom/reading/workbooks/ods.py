"""OpenDocument spreadsheets. Each cell holds the text that it shows, beside its value."""

import re
from collections.abc import Iterator

from lxml.etree import _Element as Element

from wherefrom.errors import Refusal
from wherefrom.reading.formats.odt import OpenDocument, open_document
from wherefrom.reading.formats.packages import attribute, children, number, tag_of
from wherefrom.reading.workbooks.cells import Merge, Sheet, as_text, check_area, with_merges

MAX_CHARACTERS = 1_000_000_000
# Only rounded or grouped, so the value says the same, and in no country's spelling.
PLAIN_NUMBER = re.compile(r"[-−]?(?!0\d)[\d.,'\s]+(?:E[-+]?\d+)?")


def read_ods(data: bytes, name: str) -> Iterator[Sheet]:
    document, body = open_document(data, name, "spreadsheet")
    reader = _SheetReader(document, name)
    for table in body.iterfind("{*}table"):
        style = document.styles.get(attribute(table, "style-name"))
        look = None if style is None else style.find("{*}table-properties")
        yield Sheet(attribute(table, "name"), attribute(look, "display") == "false", reader.rows(table))


class _SheetReader:
    def __init__(self, document: OpenDocument, name: str) -> None:
        self.document, self.name = document, name
        self.characters = 0

    def rows(self, table: Element) -> Iterator[list[str]]:
        """A sheet ends in a million repeats of an empty row, so only what precedes a value is counted."""
        filled: list[tuple[int, int, list[str]]] = []
        merges: list[Merge] = []
        height = cells = 0
        for row in table.iter("{*}table-row"):
            repeats = max(number(attribute(row, "number-rows-repeated"), 1), 1)
            if texts := self._texts(row, height, repeats, merges):
                check_area(max(height + repeats, cells := cells + repeats * len(texts)), self.name)
                filled.append((height, repeats, texts))
            height += repeats
        yield from with_merges(_repeated(filled), merges)

    def _texts(self, row: Element, top: int, times: int, merges: list[Merge]) -> list[str]:
        texts: list[str] = []
        column = 0
        for cell in children(row):
            repeats = max(number(attribute(cell, "number-columns-repeated"), 1), 1)
            if tag_of(cell) == "table-cell" and (text := self._shown(cell)):
                check_area(column + repeats, self.name)
                self.characters += len(text) * repeats * times
                if self.characters > MAX_CHARACTERS:
                    limit = f"{MAX_CHARACTERS // 10**6:,} MB"
                    raise Refusal(f"{self.name}: its cells hold more than {limit} of text. Split it.")
                texts += [""] * (column - len(texts)) + [text] * repeats
                if (span := number(attribute(cell, "number-rows-spanned"), 1)) > 1:
                    merges.append(Merge(column, top, top + span - 1))
            column += repeats
        return texts

    def _shown(self, cell: Element) -> str:
        text, kind = self.document.cell_text(cell), attribute(cell, "value-type")
        if text == "" and cell.find("{*}p") is not None:
            return ""
        if kind == "date":
            return attribute(cell, "date-value").removesuffix("T00:00:00")
        if kind == "boolean":
            return attribute(cell, "boolean-value").title()
        if kind in ("float", "percentage", "currency") and (not text or PLAIN_NUMBER.fullmatch(text)):
            try:
                return as_text(float(attribute(cell, "value")))
            except ValueError:
                return text
        return text or attribute(cell, "string-value")


def _repeated(filled: list[tuple[int, int, list[str]]]) -> Iterator[list[str]]:
    height = 0
    for top, repeats, texts in filled:
        yield from ([] for _ in range(top - height))
        yield from (list(texts) for _ in range(repeats))
        height = top + repeats
