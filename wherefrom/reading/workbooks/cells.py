"""What a cell shows, whichever kind of workbook holds it."""

import datetime
import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache
from typing import NamedTuple

from wherefrom.errors import Refusal

MAX_SHEET_AREA = 30_000_000
LONGEST_FORMAT = 255
# Quoted or escaped text, a currency, a colour or condition, padding, and any other character.
TOKEN = re.compile(r'"([^"]*)"|\\(.)|\[\$([^\]-]*)[^\]]*\]|(\[[^\]]*\]|[_*].)|(General|.)', re.DOTALL)
DIGITS = ("0", "#", "?")


class Sheet(NamedTuple):
    title: str
    is_hidden: bool
    # From row 1 and column A.
    rows: Iterator[list[str]]


class Merge(NamedTuple):
    """A merged cell, by its first column and its first and last rows, counted from 0."""

    column: int
    top: int
    bottom: int


class FormatSection(NamedTuple):
    """How a number format writes one kind of number. Text that is no placeholder starts with a quote."""

    tokens: tuple[str, ...]
    is_understood: bool


def check_area(area: int, name: str) -> None:
    if area > MAX_SHEET_AREA:
        raise Refusal(
            f"{name}: a sheet spans more than {MAX_SHEET_AREA:,} cells. "
            "Delete stray cells far from the table, or save it as CSV."
        )


def with_merges(rows: Iterable[list[str]], merges: Iterable[Merge]) -> Iterator[list[str]]:
    """A cell merged downwards belongs to each of its rows that holds anything else."""
    starting = defaultdict(list)
    for merge in merges:
        if merge.bottom > merge.top:
            starting[merge.top].append(merge)
    open_cells: dict[int, tuple[int, str]] = {}
    for number, row in enumerate(rows):
        if open_cells and any(row):
            open_cells = {column: cell for column, cell in open_cells.items() if cell[0] >= number}
            for column, (_, text) in open_cells.items():
                row += [""] * (column + 1 - len(row))
                row[column] = text
        for column, _, bottom in starting.get(number, ()):
            if column < len(row):
                open_cells[column] = bottom, row[column]
        yield row


def as_text(value: object) -> str:
    if isinstance(value, float):
        # A spreadsheet shows 15 digits, so 0.1 + 0.2 is 0.3.
        return str(int(value)) if value.is_integer() else f"{value:.15g}"
    if isinstance(value, datetime.timedelta):
        minutes, seconds = divmod(round(abs(value.total_seconds())), 60)
        return f"{'-' * (value.days < 0)}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return value.isoformat() if isinstance(value, datetime.date | datetime.time) else str(value)


def adds_meaning(number_format: str) -> bool:
    """It gives leading zeros, a percent sign or a unit. Other formats only round or group the digits."""
    tokens, is_understood = _sections(number_format)[0]
    whole = tokens[: tokens.index(".")] if "." in tokens else tokens
    has_text = any(token == "%" or (token[0] == '"' and token[1:].strip()) for token in tokens)
    return is_understood and (has_text or whole.count("0") > 1)


def shown_number(value: float, number_format: str) -> str:
    """7 in the format 000 is 007, and 0.25 in 0% is 25%."""
    sections = _sections(number_format)
    own = sections[1] if value < 0 and len(sections) > 1 else sections[0]
    if not (adds_meaning(number_format) and own.is_understood and math.isfinite(value)):
        return as_text(value)
    tokens = own.tokens
    shown = _written(abs(Decimal(f"{value:.15g}")) * 100 ** tokens.count("%"), tokens)
    # A format may show a loss by its colour alone.
    return f"-{shown}" if value < 0 and not re.search("[-−(]", shown) else shown


def _written(number: Decimal, tokens: tuple[str, ...]) -> str:
    if "General" in tokens:
        return "".join(as_text(float(number)) if t == "General" else t.removeprefix('"') for t in tokens)
    point = tokens.index(".") if "." in tokens else len(tokens)
    places = [token for token in tokens[point:] if token in DIGITS]
    last = max(at for at, token in enumerate(tokens) if token in DIGITS)
    # Each comma after the digits divides by a thousand.
    number /= 1000 ** tokens[last:].count(",")
    rounded = number.quantize(Decimal(10) ** -len(places), ROUND_HALF_UP, Context(prec=1000))
    whole, _, fraction = f"{rounded:{',' if ',' in tokens[:last] else ''}f}".partition(".")
    whole = whole.lstrip("0").zfill(tokens[:point].count("0")) or "0"
    fraction = fraction.rstrip("0").ljust(places.count("0"), "0")
    slots = [at for at, token in enumerate(tokens[:point]) if token in DIGITS] or [point]
    written = [token[1:] if token[0] == '"' else "%" * (token == "%") for token in tokens]
    if point < len(tokens) and fraction:
        written[point] = f".{fraction}"
    for at in reversed(slots):
        cut = 0 if at == slots[0] else max(len(whole) - 1, 0)
        whole, written[at] = whole[:cut], whole[cut:] + written[at]
    return "".join(written).strip()


@lru_cache(1000)
def _sections(number_format: str) -> list[FormatSection]:
    """For positive numbers, then negative ones. Dates, fractions and conditions are not understood."""
    sections: list[list[str]] = [[]]
    for quoted, escaped, currency, hidden, other in TOKEN.findall(number_format[:LONGEST_FORMAT]):
        if other == ";":
            sections.append([])
        elif other in (*DIGITS, ".", ",", "%", "General"):
            sections[-1].append(other)
        elif (other.isascii() and other.isalpha()) or other in ("/", "@") or hidden[1:2] in tuple("<>="):
            sections[-1].append("unknown")
        elif not hidden:
            sections[-1].append(f'"{quoted}{escaped}{currency}{other}')
    return [
        FormatSection(
            tuple(tokens), "unknown" not in tokens and any(t in (*DIGITS, "General") for t in tokens)
        )
        for tokens in sections
    ]
