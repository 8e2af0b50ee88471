import csv
import datetime
import io
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from common import exports
from tests.corpus.factories import workbook
from wherefrom.errors import Refusal
from wherefrom.reading.tables import read_table

COLUMNS = {"id": (), "text": ("body",), "absent": ()}
CLEAN = "id,text\n007,Le café de la gare a fermé à midi.\nNA,Le maître était déjà là.\n"


def rows(data, name="t.csv"):
    data = data.encode() if isinstance(data, str) else data
    return [(row["id"], row["text"]) for _, row in read_table(data, name, COLUMNS, ["text"])]


@pytest.mark.parametrize(
    "data",
    [
        *(CLEAN.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252")),
        *(CLEAN.replace(",", separator) for separator in (";", "\t", "|", ", ")),
        *(CLEAN.replace("\n", end) for end in ("\r\n", "\r", "\n\n,\n", ",,\n")),
        "Flood, all reports\nExported on Monday\n\n" + CLEAN,
        "sep=;\n" + CLEAN.replace(",", ";"),
        CLEAN.replace("id,text", "ID , Body"),
        CLEAN.replace("NA", "id,text\nNA"),
        workbook(Notes=[["Read me"]], Data=[["Title"], [], *csv.reader(CLEAN.splitlines())]),
    ],
)
def test_tables_as_people_save_them(data):
    assert rows(data) == [("007", "Le café de la gare a fermé à midi."), ("NA", "Le maître était déjà là.")]


@given(st.lists(st.text(",;\t\"'\n é=a🔥", max_size=12), min_size=1, max_size=5), st.sampled_from(",;\t"))
def test_what_a_spreadsheet_writes_is_read_back(texts, separator):
    written = [(f"d{n}", text) for n, text in enumerate(texts)]
    file = io.StringIO()
    written.append(("formula", "=1"))
    csv.writer(file, delimiter=separator).writerows([("id", "text"), *written])
    assert rows(file.getvalue()) == written


@given(st.lists(st.text("'=-@＋ \t\r\n1a", max_size=5), min_size=1, max_size=5))
def test_an_export_is_safe_in_a_spreadsheet_and_reads_back_exactly(texts):
    written = [(f"d{n}", text) for n, text in enumerate(texts)]
    data = b"".join(exports.encode(exports.Table(["id", "text", "score"], [(*w, -1e-9) for w in written])))
    for _, cell, _ in csv.reader(io.StringIO(data.decode(), newline="")):
        assert not cell.lstrip().startswith(tuple("=-@＋")) and not cell.startswith(tuple("\t\r"))
    assert rows(data) == written


def test_an_export_that_was_saved_as_a_workbook_loses_its_escapes_too():
    assert rows(workbook(Data=[["id", "text"], ["a", "'=1"]])) == [("a", "=1")]


def test_a_script_may_leave_quotes_in_a_tsv_file():
    assert rows('id\ttext\n1\t"Go," he said.\n', "t.tsv") == [("1", '"Go," he said.')]


def test_numbers_and_dates_of_a_workbook_become_text():
    assert rows(workbook(Data=[["id", "text"], [12, datetime.date(2024, 3, 1)]])) == [("12", "2024-03-01")]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("", "t.csv is empty"),
        ("id,text\n", "has a header (line 1) but no rows"),
        ("id,story\n1,A.", "line 1: no column is called text (or body). Found: id, story."),
        ("text,Text\nA,B", "two columns are called"),
        ('id,text\n1,"A\nB"\n2,C, D', "line 4: 3 cells, but the header has 2"),
        ('id,text\n1,A\n2,"B\n3,C', "line 3: a double quote is never closed"),
        (workbook(A=[["text"], ["a"]], B=[["text"], ["b"]]), "sheets “A” and “B” both hold data"),
        (b"\xd0\xcf\x11\xe0", "t.csv is damaged or is not a workbook"),
        (workbook(A=[["text"], ["a"]])[:-100], "damaged"),
    ],
)
def test_refusals(data, message):
    with pytest.raises(Refusal, match=re.escape(message)):
        rows(data)


def test_too_many_rows(monkeypatch):
    monkeypatch.setattr("wherefrom.reading.tables.MAX_ROWS", 1)
    with pytest.raises(Refusal, match="more than 1 rows"):
        rows(CLEAN)
