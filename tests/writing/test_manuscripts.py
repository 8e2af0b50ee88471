import pytest
from lxml import html

from tests.writing.drafts import MARKDOWN, briefing, edited, run, table, texts_of, word_file
from wherefrom.errors import Refusal
from wherefrom.evidence.verdicts.claims import claims_something, standalone
from wherefrom.writing.editing import claims_in, reworded, unedited
from wherefrom.writing.manuscripts import MAX_CHARACTERS, pasted_manuscript, read_manuscript
from wherefrom.writing.markup import Dressing, draft_html


def statements(manuscript):
    return [standalone(one) for one in claims_in(manuscript, unedited(manuscript)) if claims_something(one)]


def shown(manuscript, edits=None):
    markup = draft_html(manuscript, edited(manuscript, edits or {}), lambda at: Dressing({"id": str(at)}))
    return html.fragment_fromstring(markup, create_parent="div")


def words(page, path):
    return [one.text_content() for one in page.xpath(path)]


def test_a_word_draft_is_read_as_it_prints_and_only_statements_are_checked():
    manuscript = read_manuscript(briefing(), "Brief.DOCX")
    assert manuscript.title == "Floods killed 12 people in May"
    checked = statements(manuscript)
    assert checked[:2] == ["The toll rose to 12 people on Monday.", "Two are missing."]
    assert "The river rose by 3 metres." in checked
    assert any(one.endswith("held 10⁶ litres.") for one in checked)
    assert {"The levee is weak.", "Country: China, Pledge: $350 billion", "Aid is slow."} <= set(checked)
    assert not any("Floods killed" in one or one == "Country, Pledge" for one in checked)
    assert manuscript.notes == (("1", "Counted by Ana."),)


def test_a_word_draft_is_shown_with_its_layout():
    page = shown(read_manuscript(briefing(), "a.docx"))
    assert words(page, "h1") == ["Floods killed 12 people in May"]
    assert words(page, "p//strong") == ["12 people"]
    assert words(page, "ol/li") == ["Roads are shut.", "Schools are open."]
    assert words(page, "//tr[2][@id]/td") == ["China", "$350 billion"]
    assert words(page, "//tr[4]/td[2]//span") == ["Aid is slow.", "It will come."]
    assert page.xpath("//a/@href") == ["https://example.org/report"]


def test_markdown_is_read_without_its_markup():
    assert texts_of(MARKDOWN.replace("\n", "\r\n").encode("utf-16"), "a.md") == [
        "Flood briefing",
        "The toll rose to 12 people on Monday.",
        "See the report & its annex.",
        "The river was at its highest since the war, with 10⁶ m³ of water.",
        "Roads are shut.",
        "The north bridge fell.",
        "Nobody was on it.",
        "Schools are open.",
        "| Country | Pledge |",
        "| China | $350 billion |",
        "| A ¦ B |  |",
        "Aid is slow.",
        "evil.exe 10.0.0.1",
    ]
    page = shown(read_manuscript(MARKDOWN.encode(), "a.md"))
    assert words(page, "ol[@start=3]/li/ul/li//em") == ["north"]
    assert "Ask Ana" not in page.text_content()


def test_pasted_text_keeps_its_lists_and_tables_and_its_stars():
    text = "Key findings\nCosts are 2*3*4 now.\n• Roads are shut.\n\nWho\tSum\tDay\nChina\t$5\tMonday\n"
    manuscript = pasted_manuscript(text)
    assert statements(manuscript) == [
        "Costs are 2*3*4 now.",
        "Roads are shut.",
        "Who: China, Sum: $5, Day: Monday",
    ]
    assert words(shown(manuscript), "ul/li | //th") == ["Roads are shut.", "Who", "Sum", "Day"]
    assert words(shown(pasted_manuscript("## Costs\nThey **rose**.")), "h2 | //strong") == ["Costs", "rose"]


def test_a_bold_line_is_a_heading_but_a_line_without_its_full_stop_is_checked():
    data = word_file(run("Costs rose 5% in May", "<w:b/>"), run("Prices rose 9% in June"), run("It rained."))
    assert statements(read_manuscript(data, "a.docx"))[0] == "Prices rose 9% in June"


def test_a_table_does_not_lend_its_head_to_the_next():
    first = table([run("Country"), run("Pledge")], [run("China"), run("$5")])
    second = table([run("Town"), run("Dead")], [run("Galle"), run("12")])
    checked = statements(read_manuscript(word_file(first, "", second), "a.docx"))
    assert checked == ["Country: China, Pledge: $5", "Town: Galle, Dead: 12"]


def test_a_draft_cannot_put_markup_or_scripts_in_a_page():
    text = (
        "# <img src=x onerror=a()>\n\nSee [it](data:text/html,x) and [that](file:///a) <script>a()</script>."
    )
    page = shown(read_manuscript(text.encode(), "a.md"))
    assert not page.xpath("//img | //script | //a")
    assert "<script>a()</script>" in page.text_content()


def test_an_edit_keeps_the_formatting_of_what_it_keeps():
    manuscript = read_manuscript(briefing(), "a.docx")
    page = shown(
        manuscript, {"The toll": "The toll\xa0rose to 15 people on Monday. More rain fell.", "Two": ""}
    )
    assert words(page, "p[1]/span") == [
        "The toll rose to 15 people on Monday.",
        "More rain fell.",
        "See the report.",
    ]
    assert words(page, "p[1]//strong") == ["15 people"]


def test_a_numbered_list_closes_the_gap_of_a_removed_item():
    page = shown(read_manuscript(briefing(), "a.docx"), {"Roads": ""})
    assert words(page, "ol[not(@start)]/li") == ["Schools are open."]


def test_an_edit_of_a_row_keeps_its_cells():
    manuscript = pasted_manuscript("| A | B |\n|---|---|\n| China | $5 |")
    assert reworded(manuscript, 1, "China|$6\x01") == ["| China | $6 |"]
    assert reworded(manuscript, 1, "|  |  |") == []
    with pytest.raises(Refusal, match="This row has 2 cells"):
        reworded(manuscript, 1, "China gave $6")


@pytest.mark.parametrize(
    ("data", "name", "message"),
    [
        (b"", "a.md", "is empty"),
        (b" \n\n", "a.txt", "holds no text"),
        (b"It rose.", "a.doc", "Save it as .docx"),
        (b"It rose.", "a.xlsx", "cannot be read as a draft"),
        (b"It rose.", "a.docx", "damaged"),
        (b"It rose. " * (MAX_CHARACTERS // 8), "a.txt", "characters. Split it"),
    ],
    ids=range(6),
)
def test_what_is_no_draft_is_refused(data, name, message):
    with pytest.raises(Refusal, match=message):
        read_manuscript(data, name)
