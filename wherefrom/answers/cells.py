"""A list inside one cell, as JSON, Python or NumPy spells it."""

import ast
import json
import re
import warnings
from contextlib import suppress
from typing import Any

from wherefrom.errors import Refusal
from wherefrom.reading.json_values import DECODER

MAX_CELL = 5_000_000
OPENS_LIST = re.compile(r"\s*(?:\[\s*(?:['\"{]|\]\s*$)|\(\s*(['\"]).*\1,?\s*\)\s*$)", re.DOTALL)
STRING = r"""(?:'(?:[^'\\\n]|\\.)*+'|"(?:[^"\\\n]|\\.)*+")"""
# NumPy leaves out the commas, and Python would join the strings into one.
NUMPY = re.compile(rf"\[{STRING}(?:\s+{STRING})++\]")


def list_in(cell: str, place: str, key: str) -> list[Any] | None:
    """None if the cell holds ordinary text."""
    if not OPENS_LIST.match(cell):
        return None
    cell = cell.strip()
    with suppress(ValueError, RecursionError):
        return list(DECODER.decode(cell))
    if len(cell) > MAX_CELL:
        raise Refusal(f"{place}: “{key}” has more than {MAX_CELL:,} characters. Save the answers as JSON.")
    if NUMPY.fullmatch(cell):
        cell = f"[{','.join(re.findall(STRING, cell))}]"
    with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        if isinstance(value := ast.literal_eval(cell), list | tuple):
            return list(as_json(value))
    if cell.startswith("("):
        return None
    cut = " A spreadsheet cuts a cell off at 32,767 characters." if 32_000 < len(cell) < 32_768 else ""
    raise Refusal(f"{place}: “{key}” begins like a list, but is not a whole one.{cut}")


def as_json(value: Any) -> Any:
    """Python's values as a JSON file would give them: numbers as text, arrays as lists, NaN as null."""

    def plain(unknown: Any) -> Any:
        if hasattr(unknown, "tolist"):
            return unknown.tolist()
        if hasattr(unknown, "model_dump"):
            return unknown.model_dump()
        return str(unknown)

    return DECODER.decode(json.dumps(value, default=plain, skipkeys=True))
