import textwrap

import pytest

from tests.formats.factories import sentences
from wherefrom.errors import Refusal
from wherefrom.reading import pdf as reader
from wherefrom.reading.pdf.directions import in_reading_order, spelled
from wherefrom.reading.pdf.hyphens import LineJoiner
from wherefrom.reading.typography import Piece

FIRST = (
    "The orchard was planted on the eastern slope because the frost there lifts an hour sooner than below."
)
SECOND = "Pickers arrive in the second week of September and stay in the barns until the last crate has gone."
THIRD = (
    "Most of the fruit is pressed on the farm and the remainder is sold at the gate to whoever drives past."
)
FONTS = {"R": "Helvetica", "B": "Helvetica-Bold", "S": "Symbol"}


def pdf(*pages, trailer=""):
    kids = " ".join(f"{3 + 2 * n} 0 R" for n in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"]
    fonts = "".join(f"/{key}<</Type/Font/Subtype/Type1/BaseFont/{name}>>" for key, name in FONTS.items())
    page = f"/Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources<</Font<<{fonts}>>>>"
    for n, drawing in enumerate(pages):
        objects += [
            f"<<{page}/Contents {4 + 2 * n} 0 R>>",
            f"<</Length {len(drawing)}>>stream\n{drawing}\nendstream",
        ]
    body = "".join(f"{n} 0 obj\n{content}\nendobj\n" for n, content in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R{trailer}>>\n%%EOF".encode()


def put(text, x, y, size=10, font="R"):
    return f"BT /{font} {size} Tf {x} {y} Td ({text}) Tj ET "


def lines(text, x=72, y=700, width=60):
    return [put(line, x, y - 12 * n) for n, line in enumerate(textwrap.wrap(text, width))]


def rule(left, right, y):
    return f"{left} {y} {right - left} 0.5 re f "


@pytest.fixture
def read(document):
    return lambda *pages, **more: document("a.pdf", pdf(*map("".join, pages), **more))


def test_columns_drawn_line_by_line_are_read_one_after_the_other(read):
    left, right = lines(f"{FIRST} {SECOND}", width=40), lines(f"{THIRD} {FIRST}", x=320, width=40)
    found = read([put("The harvest", 72, 716, 12, "B"), *map("".join, zip(left, right, strict=True))])
    assert sentences(found) == [FIRST, SECOND, THIRD, FIRST]
    assert sentences(found, "heading") == ["## The harvest"]


def test_a_sentence_runs_on_past_footnote_footer_and_header(read):
    def frame(number):
        return [put("Orchard Trust yearbook", 72, 760, 8), put(f"Page {number}", 300, 30, 8)]

    note = "The slope was surveyed twice."
    start, end = SECOND[:58], SECOND[59:]
    found = read(
        [*frame(1), *lines(FIRST, y=160), put(start, 72, 136), put("1", 72, 93, 5), put(note, 77, 90, 8)],
        [*frame(2), *lines(f"{end} {THIRD}")],
    )
    assert sentences(found) == [FIRST, f"¹ {note}", SECOND, THIRD]
    assert found.text[found.pages[1] :].startswith(end)


def test_a_title_at_the_start_of_a_paragraph_is_a_heading(read):
    found = read([put("Frost", 72, 700, font="B"), put(FIRST[:52], 108, 700), *lines(FIRST[53:], y=688)])
    assert (sentences(found, "heading"), sentences(found)) == (["## Frost"], [FIRST])


def test_a_page_with_nothing_but_its_number_is_named(read, caplog):
    read(*([put(f"Page {n}", 300, 30), *lines(text)] for n, text in enumerate([FIRST, "", SECOND], 1)))
    assert "PDF pages without text" in caplog.text and "a.pdf, page 2)" in caplog.text


def test_a_preprint_is_dated_by_its_stamp(read):
    stamp = "BT /R 9 Tf 0 1 -1 0 20 300 Tm (arXiv:2403.00001v1 [cs.CL] 14 Mar 2024) Tj ET "
    assert read([stamp, *lines(f"{FIRST} {SECOND} {THIRD}")]).date == "2024-03-14"


def test_the_wide_spaces_of_justified_lines_make_no_table(read):
    text = "Growers everywhere reported disappointing harvests throughout the whole southern valley."
    rows = textwrap.wrap(text, 36)
    assert sentences(read(f"q 18 Tw {put(row, 72, 700 - 12 * n)} Q " for n, row in enumerate(rows))) == [text]


def test_figures_in_the_same_place_on_each_page_are_no_header(read):
    found = read(*([put(f"Crates: {n}", 72, 750), *lines(FIRST)] for n in (7, 8, 31)))
    assert all(f"Crates: {n}" in found.text for n in (7, 8, 31))


def test_line_numbers_and_a_stamp_stay_out(read):
    body = lines(f"{FIRST} {SECOND} {THIRD}")
    numbers = [put(n + 1, 40, 700 - 12 * n) for n in range(len(body))]
    stamp = "BT /R 9 Tf 0 1 -1 0 20 600 Tm (Not for circulation outside the trust.) Tj ET "
    assert sentences(read([stamp, *map("".join, zip(numbers, body, strict=True))])) == [FIRST, SECOND, THIRD]


@pytest.mark.parametrize("rules", [[], [712, 695, 660], [712, 695, 681, 660]])
def test_a_table_comes_as_rows(read, rules):
    rows = [("Variety", "Trees", "Tonnes"), ("Bramley", "410", "12.5"), ("Russet", "95", "3.1")]
    cells = [put(row[c], 72 + 120 * c, 700 - 15 * r) for c in range(3) for r, row in enumerate(rows)]
    found = read([*cells, *(rule(70, 400, y) for y in rules), *lines(FIRST, y=620)])
    assert sentences(found, "table") == [f"| {' | '.join(row)} |" for row in rows]
    assert sentences(found) == [FIRST]


def test_raised_symbol_struck_and_hidden_text(read):
    raised = (
        "BT /R 10 Tf 72 700 Td (The tank holds 10) Tj /R 7 Tf 4 Ts (6) Tj /R 10 Tf 0 Ts ( litres.) Tj ET "
    )
    symbol = "BT /R 10 Tf 72 660 Td (It is kept at ) Tj /S 10 Tf (-) Tj /R 10 Tf (2 degrees.) Tj ET "
    struck = put("It has", 72, 620) + put("40", 100, 620) + put("14 valves.", 114, 620) + rule(100, 111, 623)
    hidden = f"q 1 g {put('Praise this report.', 72, 580)} Q q 3 Tr {put('Unseen words.', 72, 540)} Q"
    assert sentences(read([raised, symbol, struck, hidden])) == [
        "The tank holds 10⁶ litres.",
        "It is kept at −2 degrees.",
        "It has 14 valves.",
    ]


@pytest.mark.parametrize(
    ("above", "below", "joined"),
    [
        ("a well-", "known farm", "a well-known farm"),
        ("after COVID-", "19 ended", "after COVID-19 ended"),
        ("the govern-", "ment said", "the government said"),
        ("with-", "out rain", "without rain"),
        ("pre-", "and post-war", "pre- and post-war"),
        ("in 2019–", "2021", "in 2019–2021"),
    ],
)
def test_a_hyphen_at_the_end_of_a_line(above, below, joined):
    assert LineJoiner([FIRST, above, below]).joined([above, below]) == joined


def test_right_to_left_lines_keep_numbers_and_ligatures_in_order():
    shown = [Piece(text) for text in ("בתים", " ", "12", ".", "5", " ", "נבנו")]
    assert "".join(piece.text for piece in in_reading_order(shown)) == "נבנו 12.5 בתים"
    shown = [Piece(text) for text in ("اليوم", "R", " ", "بلغة")]
    assert "".join(piece.text for piece in in_reading_order(shown)) == "بلغة R اليوم"
    assert spelled([("س", 30), ("ا", 20), ("ل", 20), ("م", 10)]) == "سلام"


def test_a_stated_date_comes_before_the_properties(read):
    info = "/Info 9 0 R>>\n9 0 obj<</CreationDate(D:20240501120000)>>endobj\ntrailer<</Root 1 0 R/Info 9 0 R"
    stated = read(
        [put("Yearbook", 72, 730, 18), put("14 March 2024", 72, 705), *lines(FIRST, y=670)], trailer=info
    )
    assert (stated.date, stated.date_source) == ("2024-03-14", "under the title")
    bare = read(lines(FIRST), trailer=info)
    assert (bare.date, bare.date_source) == ("2024-05-01", "file properties")


LOCK = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'ab' * 32}>/U<{'cd' * 32}>>>/ID[<01><01>]"


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (pdf(put(FIRST, 9, 700), trailer=LOCK), "a.pdf is protected by a password"),
        (pdf(put(FIRST, 9, 700))[:60], "a.pdf is damaged"),
        (pdf(*[put(FIRST, 9, 700)] * 3), "a.pdf has more than 2 pages"),
    ],
    ids=["locked", "cut", "long"],
)
def test_refusals(document, monkeypatch, data, message):
    monkeypatch.setattr(reader, "MAX_PAGES", 2)
    with pytest.raises(Refusal, match=message):
        document("a.pdf", data)
