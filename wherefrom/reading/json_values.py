"""JSON objects, each with its line, whether one to a line, in arrays, or spread over lines."""

import io
import json
import re
from collections.abc import Iterable, Iterator
from typing import Any, BinaryIO

from wherefrom.errors import Refusal

MAX_MARKS = 25_000_000
BETWEEN_VALUES = re.compile(r"[\s,\ufeff]*")
# Numbers stay as written: an id of 1.10 is not 1.1.
DECODER = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda _: None)


class Fields:
    """A JSON object whose values are checked as they are taken. Keys may be in any case."""

    def __init__(self, value: Any, place: str) -> None:
        if not isinstance(value, dict):
            raise Refusal(f"{place}: expected an object in braces, but found {_describe(value)}.")
        self.values = {key.strip().lower(): item for key, item in value.items()}
        self.place = place
        self._as_written = value

    def names(self) -> list[str]:
        return list(self._as_written)

    def __contains__(self, key: str) -> bool:
        return self.values.get(key.lower()) is not None

    def text(self, key: str, default: str | None = None) -> str:
        return str(self._take(key, str, "text", default))

    def items(self, key: str) -> list[Any]:
        return list(self._take(key, list, "a list", []))

    def mapping(self, key: str) -> dict[str, Any]:
        return dict(self._take(key, dict, "an object", {}))

    def number(self, key: str) -> float:
        text = self.text(key)
        if not re.fullmatch(r"[0-9]{1,15}(\.[0-9]+)?", text):
            raise Refusal(f"{self.place}: “{key}” must be a number.")
        return float(text)

    def _take(self, key: str, kind: type, wanted: str, default: Any) -> Any:
        value = self.values.get(key.lower())
        if value is None and default is None:
            raise Refusal(f"{self.place}: “{key}” is missing.")
        if value is not None and not isinstance(value, kind):
            raise Refusal(f"{self.place}: “{key}” must be {wanted}, not {_describe(value)}.")
        return default if value is None else value


def json_objects(utf8: bytes, name: str) -> Iterator[Fields]:
    if not utf8 or utf8.isspace():
        raise Refusal(f"{name} is empty.")
    # Each may stand for a value, which takes some twenty times its bytes in memory.
    if sum(map(utf8.count, b",[{")) > MAX_MARKS:
        raise Refusal(f"{name} holds more than {MAX_MARKS:,} commas and opening brackets. Split it.")
    yield from streamed_objects(io.BytesIO(utf8), name)


def streamed_objects(lines: BinaryIO, name: str) -> Iterator[Fields]:
    """For UTF-8 that is not read whole unless a value runs over several lines."""
    for number, line in enumerate(lines, 1):
        try:
            found: Iterable[Fields] = list(_objects(line.decode(), name, number))
        except Refusal:
            # A line at a time saves memory, but this value may go on below.
            found = _objects((line + lines.read()).decode(), name, number)
        yield from found


def _objects(text: str, name: str, first_line: int) -> Iterator[Fields]:
    at = counted = 0
    line, array_line = first_line, 0
    while (at := _skip(text, at)) < len(text):
        line += text.count("\n", counted, at) or text.count("\r", counted, at)
        counted = at
        if text[at] == ("]" if array_line else "["):
            array_line, at = 0 if array_line else line, at + 1
            continue
        value, at = _decode(text, at, f"{name}, line {line}", first_line)
        yield Fields(value, f"{name}, line {line}")
    if array_line:
        raise Refusal(f"{name}, line {array_line}: the list that opens here is never closed.")


def _decode(text: str, at: int, place: str, first_line: int) -> tuple[Any, int]:
    try:
        return DECODER.raw_decode(text, at)
    except json.JSONDecodeError as error:
        cause = error.msg.removesuffix(" at").removesuffix(" starting")
        where = f"line {first_line + error.lineno - 1}, column {error.colno}"
        raise Refusal(f"{place}: not valid JSON ({cause} at {where}).") from None
    except RecursionError:
        raise Refusal(f"{place}: the JSON is nested too deeply.") from None


def _skip(text: str, at: int) -> int:
    found = BETWEEN_VALUES.match(text, at)
    return found.end() if found else at


def _describe(value: Any) -> str:
    kinds = {dict: "an object", list: "a list", str: "a single value", bool: "true or false"}
    return kinds.get(type(value), "null")
