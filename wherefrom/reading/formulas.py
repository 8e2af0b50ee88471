"""The apostrophe that keeps a spreadsheet from running text as a formula: put on, and taken off again."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

START = r"(?:[\t\r]|\s*[-=+@＝＋－＠])"
FORMULA = re.compile(START)
# Text that only looks escaped gets an apostrophe too, so that taking one off is always exact.
NEEDS_ESCAPE = re.compile(f"'*{START}")
ESCAPED = re.compile(f"'+{START}")
NUMBER = re.compile(r"-[\d.,]+(?:[eE][-+]?\d+)?")

Lines = Iterator[tuple[int, list[str]]]


def escape(cell: Any) -> Any:
    return f"'{cell}" if isinstance(cell, str) and NEEDS_ESCAPE.match(cell) else cell


def unescaped(lines: Lines, read_again: Callable[[], Lines]) -> Lines:
    """A table with a bare formula anywhere was never escaped, so its apostrophes are part of its text."""

    @cache
    def was_escaped() -> bool:
        cells = (cell for _, row in read_again() for cell in row)
        return not any(FORMULA.match(cell) and not NUMBER.fullmatch(cell) for cell in cells)

    for line, cells in lines:
        # The first test only saves time.
        if "\0'" in "\0" + "\0".join(cells) and any(map(ESCAPED.match, cells)) and was_escaped():
            yield line, [cell[1:] if ESCAPED.match(cell) else cell for cell in cells]
        else:
            yield line, cells
