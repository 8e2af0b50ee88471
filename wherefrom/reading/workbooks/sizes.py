"""How much memory an .xlsx workbook would take, found before it is loaded."""

import re

from wherefrom.errors import Refusal
from wherefrom.reading.archives import MAX_UNPACKED_BYTES
from wherefrom.reading.workbooks.cells import check_area

FILLED_CELL = re.compile(rb"""\sr\s*=\s*["']([A-Za-z]{1,7})(\d{1,10})["'][^<>]{0,500}+(?<!/)>""")
CELL = re.compile(rb"<(?:\w{1,20}:)?c[\s/>]")
UNPLACED_CELL = re.compile(rb"<(?:\w{1,20}:)?c(?=[\s/>])(?![^<>]{0,500}?\sr\s*=)")
ROW = re.compile(rb"""<(?:\w{1,20}:)?row\b(?:[^<>]{0,500}?\sr\s*=\s*["'](\d{1,10}))?""")
SHARED_TEXT = re.compile(rb"<(?:\w{1,20}:)?si\b")
SHARED_CELL = re.compile(rb"""t=["']s["'][^<>]{0,200}>\s*<(?:\w{1,20}:)?v>(\d{1,10})""")


def check_size(parts: dict[str, bytes], name: str) -> None:
    # A sheet is loaded as a full rectangle, so one stray cell far away could exhaust memory.
    for part in parts.values():
        check_area(_area(part), name)
    _check_repeated_text(parts, name)


def _area(part: bytes) -> int:
    columns, height = {b"A"}, 0
    for cell in FILLED_CELL.finditer(part):
        columns.add(cell[1])
        height = max(height, int(cell[2]))
    width = max(map(column_number, columns))
    if not UNPLACED_CELL.search(part):
        return height * width
    # A cell or row without an address follows the one before it.
    row = longest = start = 0
    for found in ROW.finditer(part + b"<row>"):
        longest = max(longest, sum(1 for _ in CELL.finditer(part, start, found.start())))
        row, start = int(found[1] or row + 1), found.end()
        height = max(height, row)
    return height * (width + longest)


def _check_repeated_text(parts: dict[str, bytes], name: str) -> None:
    """A workbook stores each text once, but every cell that shows it is loaded with a copy."""
    texts = b"".join(part for path, part in parts.items() if path.endswith("sharedstrings.xml"))
    sizes = dict(enumerate(map(len, SHARED_TEXT.split(texts)[1:])))
    uses = (int(use[1]) for part in parts.values() for use in SHARED_CELL.finditer(part))
    if sum(sizes.get(use, 0) for use in uses) > MAX_UNPACKED_BYTES:
        raise Refusal(
            f"{name}: its cells hold more than {MAX_UNPACKED_BYTES // 10**6:,} MB of text. Split it."
        )


def column_number(letters: bytes) -> int:
    return sum((code - 64) * 26**place for place, code in enumerate(letters.upper()[::-1]))
