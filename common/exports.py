"""Rows as CSV or JSON Lines, streamed so that memory stays flat."""

import csv
import io
import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header

from wherefrom.chunks import chunks
from wherefrom.reading.formulas import escape

CONTENT_TYPES = {"csv": "text/csv; charset=utf-8", "jsonl": "application/jsonl; charset=utf-8"}


class Table(NamedTuple):
    columns: Sequence[str]
    rows: Iterable[Sequence[Any]]


def encode(table: Table, form: str = "csv", *, raw: bool = False) -> Iterator[bytes]:
    pieces = _csv(table, raw) if form == "csv" else _json_lines(table)
    return (piece.encode() for piece in pieces)


def download(table: Table, name: str, form: str = "csv", *, raw: bool = False) -> StreamingHttpResponse:
    response = StreamingHttpResponse(encode(table, form, raw=raw), content_type=CONTENT_TYPES[form])
    response["Content-Disposition"] = str(content_disposition_header(True, f"{name}.{form}"))
    return response


def _csv(table: Table, raw: bool) -> Iterator[str]:
    # Excel reads UTF-8 only after a byte order mark.
    yield "\ufeff" + _csv_text([table.columns], raw)
    for chunk in chunks(table.rows, 1000):
        yield _csv_text(chunk, raw)


def _csv_text(rows: Iterable[Sequence[Any]], raw: bool) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(rows if raw else (map(escape, row) for row in rows))
    return text.getvalue()


def _json_lines(table: Table) -> Iterator[str]:
    for chunk in chunks(table.rows, 1000):
        records = (dict(zip(table.columns, row, strict=True)) for row in chunk)
        yield "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)
