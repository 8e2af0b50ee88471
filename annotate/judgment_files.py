"""Reads a file of items and judgments into plain records. Every fault is found before anything is stored."""

import json
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial
from typing import Any, NamedTuple

from annotate.items import TEXT_COLUMNS, NewItem, Texts, statement_key
from annotate.labels import SUPPORT_LABELS, Pick, Task
from annotate.supplement import CodingCells, supplement
from wherefrom.errors import Refusal
from wherefrom.reading.cell_dates import DateColumn
from wherefrom.reading.decoding import decode
from wherefrom.reading.formulas import ESCAPED
from wherefrom.reading.tables import MISSING, TRUTHS, header_key, read_tables
from wherefrom.text.characters import check_text

DEFAULT_ARM = "imported"
MAX_TEXT = 200_000
MAX_ANNOTATORS = 10_000
LENGTHS = {"item": 500, "arm": 201, "topic": 200, "annotator": 150, "group": 100}
TEXTS = (*TEXT_COLUMNS, "question")
EVAL_COLUMN = re.compile(r"eval_\d{1,4}")
CODING = CodingCells._fields
ANSWER = ("annotator", "group", "support", "refute", "refuting", "comment", "seconds", "judged_at", *CODING)
COLUMNS = dict.fromkeys(("item", "arm", "topic", *TEXTS, *ANSWER, "pick", "status", "simulated"), ()) | {
    "item": ("item_id",),
    "eval_1": ("eval",),
}
REQUIRED = ("summary", "eval_1")
UNSHOWN = {Task.ONE: ("eval_2", "eval_3"), Task.TWO: ("context_before", "context_after")}
FROM_ONE = "the eval columns count from eval_1."
PICKS = Pick.values
UNCOUNTED = ("superseded", "late", "check", "excluded")

Row = dict[str, str]


class ImportedAnswer(NamedTuple):
    group: str
    support: str
    refute: bool | None
    refuting: str = ""
    comment: str = ""
    seconds: float | None = None
    judged_at: datetime | None = None
    coding: CodingCells | None = None
    pick: str = Pick.RANDOM


@dataclass
class Contents:
    items: list[NewItem] = field(default_factory=list)
    # For each annotator, their answer to each item, by its place in `items`.
    answers: dict[str, dict[int, ImportedAnswer]] = field(default_factory=dict)
    simulated: bool = False
    # What was left out, and on how many rows.
    omissions: Counter[str] = field(default_factory=Counter)
    skipped_sheets: list[str] = field(default_factory=list)

    @property
    def notes(self) -> list[str]:
        """What the file's author may not have meant."""
        arms = {arm for item in self.items for arm in item.arms}
        groups = {answer.group for answers in self.answers.values() for answer in answers.values()}
        omissions = [f"Left out of {rows:,} rows: {what}." for what, rows in self.omissions.items()]
        omissions += self.skipped_sheets
        return [*omissions, *_lookalikes("arms", arms), *_lookalikes("groups", groups), *self._escapes()]

    def _escapes(self) -> Iterator[str]:
        texts = [text for item in self.items for text in item.texts.cells]
        texts += [answer.comment for answers in self.answers.values() for answer in answers.values()]
        if count := sum(bool(ESCAPED.match(text)) for text in texts):
            yield f"Texts whose leading apostrophe was kept as part of the text: {count:,}."


def read_judgments(data: bytes, name: str, task: int) -> Contents:
    reader = _Reader(task)
    is_json = name.lower().endswith((".jsonl", ".ndjson")) or data.startswith(b'{"')
    if is_json:
        times = DateColumn(lambda: (row["judged_at"] for _, row in _json_rows(data, name)))
        reader.add_all(_json_rows(data, name), name, times)
    else:
        found = read_tables(data, name, COLUMNS, REQUIRED)
        reader.contents.skipped_sheets = found.notes
        for table in found.tables:
            reader.add_all(table.numbered("eval"), table.name, DateColumn(partial(table.cells, "judged_at")))
    if not reader.contents.items:
        raise Refusal(f"{name} holds no items.")
    reader.blank_unasked()
    return reader.contents


class _Reader:
    def __init__(self, task: int) -> None:
        self.task = Task(task)
        self.contents = Contents()
        self.places: dict[tuple[str, Texts], int] = {}
        self.spellings: dict[str, str] = {}
        # The annotators and arms that have something under refute, and the values found there.
        self.asked: set[tuple[str, str]] = set()
        self.refutes: set[bool | None] = set()

    def add_all(self, rows: Iterable[tuple[int, Row]], name: str, times: DateColumn) -> None:
        for line, row in rows:
            try:
                self.add(row, times)
            except Refusal as refusal:
                raise Refusal(f"{name}, line {line}: {refusal}") from None

    def add(self, row: Row, times: DateColumn) -> None:
        if row["status"].strip().lower() in UNCOUNTED:
            self.contents.omissions["superseded, late, excluded and check-item answers"] += 1
            return
        place = self._place(row)
        if row["simulated"]:
            self.contents.simulated |= _truth(row, "simulated")
        if row["support"].strip():
            self._add_answer(row, place, times)
        elif (row["refute"] and _truth(row, "refute")) or _value(row, "codes"):
            raise Refusal("a refutation needs a label under support too.")
        elif row["annotator"].strip():
            self.contents.omissions["annotators with no support label"] += 1

    def blank_unasked(self) -> None:
        """An empty refute means no, unless its annotator left it empty throughout the arm."""
        if self.refutes == {True}:  # The file marks refutations only.
            return
        for name, answers in self.contents.answers.items():
            for place, answer in answers.items():
                if not any((name, arm) in self.asked for arm in self.contents.items[place].arms):
                    answers[place] = answer._replace(refute=None)

    def _place(self, row: Row) -> int:
        texts = self._texts(row)
        key = _name(row, "item") or statement_key(texts)
        items = self.contents.items
        place = self.places.setdefault((key, texts), len(items))
        if place == len(items):
            items.append(NewItem(key, texts, _name(row, "topic")))
        items[place].arms[_name(row, "arm") or DEFAULT_ARM] = None
        return place

    def _texts(self, row: Row) -> Texts:
        first, second = UNSHOWN[self.task]
        if row[first].strip() or row[second].strip():
            self.contents.omissions[f"{first} and {second}, which Task {self.task} does not show"] += 1
        row[first] = row[second] = ""
        more = _more_evals(row) if len(row) > len(COLUMNS) else ()
        if more and self.task == Task.ONE:
            self.contents.omissions["eval_4 and later, which Task 1 does not show"] += 1
            more = ()
        texts = Texts._make([*(_text(row, column) for column in TEXTS), more])
        if not texts.summary or not texts.eval_1:
            raise Refusal(f"{'eval_1' if texts.summary else 'summary'} is empty.")
        if texts.eval_3 and not texts.eval_2:
            raise Refusal("eval_3 is filled, but eval_2 is empty.")
        if more and not texts.eval_3:
            raise Refusal("eval_4 is filled, but eval_3 is empty.")
        return texts

    def _add_answer(self, row: Row, place: int, times: DateColumn) -> None:
        if not (name := _name(row, "annotator")):
            raise Refusal("a judgment needs a name under annotator.")
        name = self.spellings.setdefault(name.lower(), name)
        if len(self.spellings) > MAX_ANNOTATORS:
            raise Refusal(f"a file names at most {MAX_ANNOTATORS:,} annotators.")
        answer = _answer(row, self.task, self.contents.items[place].texts, times)
        if self.contents.answers.setdefault(name, {}).setdefault(place, answer) != answer:
            raise Refusal(f"{name} judged this item differently on an earlier line. Keep one judgment.")
        if _value(row, "refute"):
            self.asked.add((name, _name(row, "arm") or DEFAULT_ARM))
            self.refutes.add(answer.refute)


def _more_evals(row: Row) -> tuple[str, ...]:
    columns = (column for column in row if column not in COLUMNS)
    texts = {int(column.removeprefix("eval_")): text for column in columns if (text := _text(row, column))}
    for expected, number in enumerate(sorted(texts), 4):
        if number != expected:
            raise Refusal(f"eval_{number} is filled, but eval_{expected} is empty." if number else FROM_ONE)
    return tuple(texts[number] for number in sorted(texts))


def _answer(row: Row, task: Task, texts: Texts, times: DateColumn) -> ImportedAnswer:
    support = row["support"].strip().lower().replace(" ", "_").replace("-", "_")
    if support not in SUPPORT_LABELS[task]:
        known = ", ".join(SUPPORT_LABELS[task])
        raise Refusal(f"{row['support'][:40]!r} is not a support label of Task {task}. Choose from: {known}.")
    refute = _truth(row, "refute")
    refuting, coding = _eval_numbers(row, "refuting", texts), _coding(row, texts)
    if (refuting or coding) and not refute:
        raise Refusal(f"{'codes' if coding else 'refuting'} is filled, but refute is not yes.")
    seconds, judged_at = _seconds(_value(row, "seconds")), _time(_value(row, "judged_at"), times)
    comment = _text(row, "comment")
    if (pick := _value(row, "pick").lower() or Pick.RANDOM.value) not in PICKS:
        raise Refusal(f"pick must be one of {', '.join(PICKS)}, not {row['pick'][:40]!r}.")
    return ImportedAnswer(
        _name(row, "group"), support, refute, refuting, comment, seconds, judged_at, coding, pick
    )


def _coding(row: Row, texts: Texts) -> CodingCells | None:
    cells = [_value(row, column) for column in CODING]
    if not any(cells):
        return None
    codes, tags, evals = (" ".join(_words(cell)) for cell in cells[:3])
    return supplement().check_coding(CodingCells(codes, tags, evals, row["code_note"]), len(texts.evals))


def _words(cell: str) -> list[str]:
    return cell.replace(",", " ").replace(";", " ").split()


def _eval_numbers(row: Row, column: str, texts: Texts) -> str:
    if not row[column]:
        return ""
    numbers = set(_words(row[column]))
    if not numbers <= {str(number + 1) for number in range(len(texts.evals))}:
        raise Refusal(f"{column} must list EVAL sentences of this item by number, not {row[column][:40]!r}.")
    return " ".join(sorted(numbers, key=int))


def _text(row: Row, column: str) -> str:
    text = row[column]
    if len(text) > MAX_TEXT:
        raise Refusal(f"{column} is longer than {MAX_TEXT:,} characters.")
    return "" if text.isspace() else text


def _name(row: Row, column: str) -> str:
    name = row[column].strip()
    if len(name) > LENGTHS[column]:
        raise Refusal(f"{column} is longer than {LENGTHS[column]} characters.")
    return name


def _value(row: Row, column: str) -> str:
    """For columns that hold no free text, where R and pandas write a word for what is missing."""
    value = row[column].strip()
    return "" if value.lower() in MISSING else value


def _truth(row: Row, column: str) -> bool:
    if (truth := TRUTHS.get(_value(row, column).lower() or "no")) is None:
        raise Refusal(f"{column} must be yes or no, not {row[column][:40]!r}.")
    return truth


def _seconds(cell: str) -> float | None:
    if not cell:
        return None
    whole, comma, fraction = cell.partition(",")
    try:
        # 1,234 may be a thousand or a fraction, so only other commas are read as decimal points.
        seconds = float(f"{whole}.{fraction}" if comma and len(fraction) != 3 else cell)
    except ValueError:
        seconds = math.nan
    if not 0 <= seconds < math.inf:
        raise Refusal(f"seconds must be a number such as 12.5, not {cell[:40]!r}.")
    return seconds


def _time(cell: str, times: DateColumn) -> datetime | None:
    if not cell:
        return None
    found = times.moments(cell)
    if len(found) > 1:
        raise Refusal(
            f"judged_at {cell[:40]!r} may have its day or its month first, and no other row settles it. "
            "Write the column like 2025-03-31 14:05:00, or save the file as a workbook."
        )
    try:
        [time] = found
        return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        raise Refusal(f"judged_at must look like 2025-03-31 14:05:00, not {cell[:40]!r}.") from None


def _lookalikes(kind: str, names: Iterable[str]) -> list[str]:
    alike = defaultdict(list)
    for name in sorted(names):
        alike[header_key(name)].append(name)
    pairs = [spellings[:2] for spellings in alike.values() if len(spellings) > 1]
    return [
        f"The {kind} {first!r} and {second!r} look alike, but are kept apart." for first, second in pairs[:3]
    ]


def _json_rows(data: bytes, name: str) -> Iterator[tuple[int, Row]]:
    for line, text in enumerate(decode(data, name).split("\n"), 1):
        if not text.strip():
            continue
        try:
            record = json.loads(text)
            row = {column: _cell(record.get(column)) for column in COLUMNS}
            row |= {key: _cell(record[key]) for key in record.keys() - row if EVAL_COLUMN.fullmatch(key)}
        except (ValueError, RecursionError, AttributeError):
            raise Refusal(f"{name}, line {line}: this is not a JSON object of plain values.") from None
        check_text(" ".join(row.values()), f"{name}, line {line}")
        yield line, row


def _cell(value: Any) -> str:
    if isinstance(value, list | dict):
        raise ValueError
    return "" if value is None else str(value)
