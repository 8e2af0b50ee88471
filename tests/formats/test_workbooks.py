import datetime
import io
import re

import openpyxl
import pytest
import xlwt
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont

from annotate.judgment_files import read_judgments
from tests.corpus.factories import workbook, write_files, zipped
from tests.formats.factories import OPEN_DOCUMENT, compound_file, sentences
from wherefrom.errors import Refusal
from wherefrom.reading import read_corpus
from wherefrom.reading.options import Options
from wherefrom.reading.workbooks import read_sheets
from wherefrom.reading.workbooks.cells import shown_number

HEADER = ["id", "topic", "text", "date"]
DAY = datetime.date(2024, 3, 14)


@pytest.fixture
def corpus(tmp_path):
    return lambda name, data: read_corpus(write_files(tmp_path, {name: data}) / name, Options(), name)


def saved(book):
    book.save(data := io.BytesIO())
    return data.getvalue()


def xlsx():
    book = openpyxl.Workbook()
    sheet = book.active
    raised, struck = InlineFont(vertAlign="superscript"), InlineFont(strike=True)
    first = CellRichText("It holds 10", TextBlock(raised, "6"), " litres.")
    second = CellRichText("It has ", TextBlock(struck, "40"), "14 taps.")
    for row in ([], [None, *HEADER], [None, 7, "Dam", first, DAY], [None, 12, None, second, 45365]):
        sheet.append(row)
    sheet["B3"].number_format = sheet["B4"].number_format = "000"
    sheet.merge_cells("C3:C4")
    book.create_sheet("Old").append(["text"])
    book["Old"].sheet_state = "hidden"
    return saved(book)


def xls():
    book = xlwt.Workbook()
    sheet, padded = book.add_sheet("Data"), xlwt.easyxf(num_format_str="000")
    for column, name in enumerate(HEADER):
        sheet.write(0, column, name)
    sheet.write(1, 0, 7, padded)
    sheet.write(2, 0, 12, padded)
    sheet.write_merge(1, 2, 1, 1, "Dam")
    sheet.write_rich_text(1, 2, ["It holds 10", ("6", xlwt.easyfont("escapement superscript")), " litres."])
    sheet.write_rich_text(2, 2, ["It has ", ("40", xlwt.easyfont("struck_out on")), "14 taps."])
    sheet.write(1, 3, DAY, xlwt.easyxf(num_format_str="d/m/yy"))
    sheet.write(2, 3, 45365)
    old = book.add_sheet("Old")
    old.write(0, 0, "text")
    old.visibility = 1
    return saved(book)


def cell(text, more=""):
    return f"<x:table-cell {more}><text:p>{text}</text:p></x:table-cell>"


def number(value, shown):
    return cell(shown, f'office:value-type="float" office:value="{value}"')


def ods(*rows):
    styles = (
        '<style:style style:name="up"><style:text-properties style:text-position="super 58%"/></style:style>'
        '<style:style style:name="no"><style:text-properties style:text-line-through-style="solid"/>'
        '</style:style><style:style style:name="off"><style:table-properties x:display="false"/>'
        "</style:style>"
    )
    rows = rows or (
        "".join(map(cell, HEADER)),
        number(7, "007")
        + cell("Dam", 'x:number-rows-spanned="2"')
        + cell('It holds 10<text:span text:style-name="up">6</text:span> litres.')
        + cell("14.03.24", 'office:value-type="date" office:date-value="2024-03-14"'),
        number(12, "012")
        + "<x:covered-table-cell/>"
        + cell('It has <text:span text:style-name="no">40</text:span>14 taps.')
        + number(45365, "45.365,00"),
    )
    empty = '<x:table-row x:number-rows-repeated="1048000"><x:table-cell x:number-columns-repeated="16384"/>'
    data = "".join(f"<x:table-row>{row}</x:table-row>" for row in rows)
    body = (
        f'<x:table x:name="Data">{data}{empty}</x:table-row></x:table>'
        f'<x:table x:name="Old" x:style-name="off"><x:table-row>{cell("text")}</x:table-row></x:table>'
    )
    content = f"{styles}<office:body><office:spreadsheet>{body}</office:spreadsheet></office:body>"
    return zipped({"content.xml": f"<office:document {OPEN_DOCUMENT}>{content}</office:document>"})


@pytest.mark.parametrize("make", [xlsx, xls, ods])
def test_cells_read_as_they_are_shown(corpus, make):
    found = corpus(name := f"a.{make.__name__}", make())
    assert [(topic, d.name, d.content.text, d.date) for topic, d in found.documents()] == [
        ("Dam", "007", "It holds 10⁶ litres.", "2024-03-14"),
        ("Dam", "012", "It has 14 taps.", "2024-03-14"),
    ]
    assert found.notes() == [f"Skipped hidden sheets: 1 ({name}, sheet “Old”)."]


@pytest.mark.parametrize(
    ("value", "number_format", "shown"),
    [
        (1234, "000", "1234"),
        (0, "000", "000"),
        (21340001, "00000\\-0000", "02134-0001"),
        (7, '"ID-"000', "ID-007"),
        (0.125, "0%", "13%"),
        (0.005, "0.0%", "0.5%"),
        (-1234.5, "[$€-407]#,##0.00", "-€1,234.50"),
        (-5, '"$"0_);[Red]\\("$"0\\)', "($5)"),
        (-5, '0" °C";[Red]0" °C"', "-5 °C"),
        (2_500_000, '0.0,," m"', "2.5 m"),
        (2.5, 'General" kg"', "2.5 kg"),
        (1234.5678, "#,##0.00", "1234.5678"),
        (0.1 + 0.2, "General", "0.3"),
        (1500, "0.00E+00", "1500"),
        (5, '[>100]0" big";0" small"', "5"),
    ],
)
def test_number_formats(value, number_format, shown):
    assert shown_number(float(value), number_format) == shown


def test_every_sheet_is_read_or_named(corpus):
    sheets = {
        "May": [["text"], ["B."]],
        "June": [["text", "title"], ["A.", "T"]],
        "Key": [["x"]],
        "Blank": [],
    }
    found = corpus("a.xlsx", workbook(**sheets, July=[["text"]]))
    # The fullest sheet's rows have the names that they would have alone.
    assert [(d.name, d.content.text) for _, d in found.documents()] == [("a-1", "A."), ("a-May-1", "B.")]
    assert found.notes() == ["Skipped sheets without the needed columns: 1 (a.xlsx, sheet “Key”)."]


def test_a_header_merged_downwards_is_no_row(corpus):
    book = openpyxl.Workbook()
    for row in (["text", "Counts"], [None, "Boats"], ["It rose.", 4]):
        book.active.append(row)
    book.active.merge_cells("A1:A2")
    assert [d.content.text for _, d in corpus("a.xlsx", saved(book)).documents()] == ["It rose."]


def test_a_workbook_of_figures_is_one_document(corpus, document):
    data = workbook(Catch=[["Boat", "Tonnes"], ["Ada", 4]])
    assert sentences(document("a.xlsx", data), "heading", "table") == [
        "## Catch",
        "| Boat | Tonnes |",
        "| Ada | 4 |",
    ]
    assert "Read as one document" in corpus("a.xlsx", data).notes()[0]


def test_topics_that_differ_in_case_are_named(corpus):
    [note] = corpus("a.csv", "topic,text\nDam,A.\ndam,B.\nDam.,C.").notes()
    assert note.endswith("“Dam” and “dam”; “Dam” and “Dam.”.")


@pytest.mark.parametrize(
    ("cells", "dates"),
    [
        (["45365", "45365,5", "2024"], ["2024-03-14", "2024-03-14 12:00:00", "2024"]),
        (["03/04/2024", "14/03/2024"], ["2024-04-03", "2024-03-14"]),
        (["3/4/24", "3/14/24 1:05 PM"], ["2024-03-04", "2024-03-14 13:05:00"]),
        (["03/04/2024", "2024-03-14"], ["03/04/2024", "2024-03-14"]),
        (["3/4/2024", "14/3/2024", "3/14/2024"], ["3/4/2024", "2024-03-14", "2024-03-14"]),
    ],
)
def test_a_column_of_dates(corpus, cells, dates):
    found = corpus("a.csv", "date;text\n" + "".join(f"{cell};It rose.\n" for cell in cells))
    assert [document.date for _, document in found.documents()] == dates


@pytest.mark.parametrize(
    "cell",
    [
        *(
            "3/14/2024 10:05",
            "14/03/2024 10:05:00",
            "14.03.24 10:05",
            "3/14/24 10:05\u202fAM",
            "45365.4201388889",
        ),
        *(
            "14-Mar-24 10:05",
            "March 14, 2024 at 10:05 a.m.",
            "2024/03/14 11:05 +01:00",
            "2024-03-14 10:05 UTC",
        ),
        datetime.datetime(2024, 3, 14, 10, 5),
    ],
)
def test_judged_at_as_spreadsheets_save_it(cell):
    header = ["summary", "eval_1", "annotator", "support", "judged_at"]
    sheets = {name: [header, ["A.", "B.", name, "full_support", cell]] for name in ("ann", "bob")}
    found = read_judgments(workbook(**sheets, Key=[["x"]]), "a.xlsx", 2)
    assert [answers[0].judged_at.isoformat() for answers in found.answers.values()] == [
        "2024-03-14T10:05:00+00:00"
    ] * 2
    assert found.notes == ["Skipped sheets without the needed columns: “Key”."]


LOCKED_ODS = {"META-INF/manifest.xml": "<m><encryption-data/></m>", "encrypted-package": "?"}
# The record that opens a workbook, and the one that says that the rest is encrypted.
LOCKED_XLS = bytes.fromhex("0908100000060500" + "00" * 12 + "2f000600000001000100")


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.xlsx", compound_file({"EncryptedPackage": b"?"}), "a.xlsx is protected by a password"),
        ("a.xls", compound_file({"Workbook": LOCKED_XLS}), "a.xls is protected by a password"),
        ("a.ods", zipped(LOCKED_ODS), "a.ods is protected by a password"),
        ("a.xls", xls()[:1500], "a.xls is damaged"),
        ("a.ods", zipped({"content.xml": "<a>"}), "a.ods is damaged"),
        ("a.ods", ods(cell("A.", 'x:number-columns-repeated="40000000"')), "spans more than"),
        ("a.ods", ods(cell("A" * 10**5, 'x:number-columns-repeated="20000"')), "more than 1,000 MB of text"),
        ("a.xlsx", workbook(A=[["id", "story"], [1, "It rose."]]), "no column is called text"),
    ],
    ids=range(8),
)
def test_refusals(corpus, name, data, message):
    with pytest.raises(Refusal, match=re.escape(message)):
        corpus(name, data)


def test_a_duration_is_in_hours_and_an_endless_one_is_refused():
    book = openpyxl.Workbook()
    book.active.append([datetime.timedelta(hours=30, seconds=5), datetime.timedelta(minutes=-90)])
    assert list(next(read_sheets(saved(book), "times.xlsx")).rows) == [["30:00:05", "-1:30:00"]]
    book.active["C1"] = 1e15
    book.active["C1"].number_format = "[h]:mm:ss"
    with pytest.raises(Refusal, match="cannot be read"):
        list(next(read_sheets(saved(book), "times.xlsx")).rows)
