"""Answers from JSON Lines, JSON, CSV or a spreadsheet. A bad line raises `Refusal`, with its place."""

from collections.abc import Iterable, Iterator
from pathlib import PurePath

from wherefrom.answers import layouts
from wherefrom.answers.records import RetrievedPassage, SystemAnswer
from wherefrom.errors import Refusal
from wherefrom.reading.decoding import as_utf8
from wherefrom.reading.json_values import Fields, json_objects
from wherefrom.reading.tables import Columns, header_key, read_tables
from wherefrom.reading.workbooks import is_workbook

JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".xlsx", ".xlsm", ".xls", ".ods")
_KEYS = {
    "question": layouts.QUESTION,
    "answer": layouts.ANSWER,
    # ALCE has it beside `answer`.
    "output": ("output",),
    "passages": layouts.PASSAGES,
    "system": layouts.SYSTEM,
    "question_id": layouts.QUESTION_ID,
}
_PASSAGE_KEYS = {"id": layouts.PASSAGE_ID, "text": layouts.PASSAGE_TEXT} | {
    key: (key,) for key in ("title", "url", "date")
}


def holds_answers(data: bytes, name: str) -> bool:
    """Whether the file begins like one of answers. It may still have bad lines."""
    if not _suffix(name).endswith(JSON_SUFFIXES + TABLE_SUFFIXES):
        return False
    try:
        if _is_json(data, name):
            return layouts.is_answer(next(layouts.unwrapped(next(_objects(data, name)))))
        read_tables(data, name, _columns(_KEYS), ("question", "answer", "passages"))
    except (Refusal, StopIteration):
        return False
    return True


def read_answers(
    data: bytes,
    name: str,
    *,
    system: str = "",
    collection: layouts.Collection | None = None,
    notes: list[str] | None = None,
) -> Iterator[SystemAnswer]:
    """`system`, or else the file's name, is for answers that name none. `notes` gains the skipped sheets."""
    if _is_json(data, name):
        objects = _objects(data, name)
    else:
        objects = _rows(data, name, _KEYS, ("question", "answer", "passages"), notes)
    return answers_of(objects, name, system or default_system(name), collection)


def answers_of(
    objects: Iterable[Fields], name: str, system: str, collection: layouts.Collection | None = None
) -> Iterator[SystemAnswer]:
    empty = True
    for outer in objects:
        for fields in layouts.unwrapped(outer):
            empty = False
            yield layouts.answer_from(fields, system, collection)
    if empty:
        raise Refusal(f"{name} holds no answers.")


def read_collection(data: bytes, name: str) -> dict[str, RetrievedPassage]:
    """The passages that a TREC RAG run gives by id: one a line, or as each query's `candidates`."""
    is_json = _is_json(data, name)
    found = {}
    for line in _objects(data, name) if is_json else _rows(data, name, _PASSAGE_KEYS, ("id", "text"), None):
        values = line.items("candidates") if "candidates" in line else [line.values]
        if not line.values.keys() & {"candidates", *layouts.PASSAGE_ID, *layouts.PASSAGE_TEXT}:
            # One object, with each passage under its id.
            named = ((key, line.values[key.strip().lower()]) for key in line.names())
            values = [(one if isinstance(one, dict) else {"text": one}) | {"id": key} for key, one in named]
        for value in values:
            passage = layouts.passage_from(value, line.place)
            if not passage.id:
                raise Refusal(f"{line.place}: “docid” is missing.")
            found[passage.id] = passage
    return found


def default_system(name: str) -> str:
    return PurePath(name.removesuffix(".gz")).stem[: layouts.MAX_NAME]


def _suffix(name: str) -> str:
    return PurePath(name.lower().removesuffix(".gz")).suffix


def _is_json(data: bytes, name: str) -> bool:
    if is_workbook(data) or _suffix(name) in TABLE_SUFFIXES:
        return False
    return _suffix(name) in JSON_SUFFIXES or data[:100].lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n")[:1] in b"[{"


def _objects(data: bytes, name: str) -> Iterator[Fields]:
    return json_objects(as_utf8(data, name), name)


def _columns(keys: Columns) -> Columns:
    return {column: [name for name in names if name != column] for column, names in keys.items()}


def _rows(
    data: bytes, name: str, keys: Columns, required: tuple[str, ...], notes: list[str] | None
) -> Iterator[Fields]:
    """Each row under the key names that its header has, since they tell which tool saved it."""
    tables = read_tables(data, name, _columns(keys), required)
    if notes is not None:
        notes += tables.notes
    for table in tables.tables:
        written = {
            column: next(key for key in keys[column] if header_key(key) == header_key(table.header.cells[at]))
            for column, at in table.header.positions.items()
        }
        for line, row in table:
            cells = {key: row[column] for column, key in written.items()}
            yield Fields(cells, f"{table.name}, {'row' if is_workbook(data) else 'line'} {line}")
