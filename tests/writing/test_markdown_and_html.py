import pytest
from lxml import html

from tests.writing.drafts import (
    MARKDOWN,
    OWN_NOTE,
    assert_sound,
    briefing,
    found_in,
    handed_in,
    run,
    texts_of,
    word_file,
)


def markdown(text, edits=None, supported=(), contradicted=(), **options):
    return handed_in(text.encode(), "a.md", "md", edits, supported, contradicted, **options).decode()


def test_markdown_only_gains_its_marks():
    body, _, notes = markdown(MARKDOWN, {}, ["The toll", "See"], ["| China"]).partition("\n[^source-1]: ")
    assert body == (
        MARKDOWN.replace("Monday.[^own]", "Monday.[^own][^source-1]")
        .replace("`annex`.", "`annex`.[^source-2]")
        .replace("billion |", "billion[^check-1] |")
    )
    assert "[^check-1]: Automatic verdict: contradicted. The source says $350 million." in notes


def test_a_second_check_replaces_the_first_and_line_ends_are_kept():
    text = MARKDOWN.replace("\n", "\r\n")
    first = markdown(text, {}, ["The toll", "evil"], ["| China"])
    assert markdown(first, {}, ["| China"]) == markdown(text, {}, ["| China"])
    assert first.count("\n") == first.count("\r\n")
    assert "check-" not in markdown(first, {}, [], ["| China"], clean=True)


@pytest.mark.parametrize(
    ("text", "edits", "wanted"),
    [
        (
            "It is **12** now.\n\nSo __it__ is.\n",
            {"It": "It is 15 now."},
            "It is **15** now.\n\nSo __it__ is.\n",
        ),
        ("One is.\n\nTwo is.\n\nSix is.\n", {"Two": ""}, "One is.\n\nSix is.\n"),
        ("1. One is.\n    - Two is.\n", {"One": ""}, "- Two is.\n"),
        ("| A | B |\n|---|---|\n| 1 | 2 |\n", {"| A": ""}, "|  |  |\n|---|---|\n| 1 | 2 |\n"),
        ("So.\n\n| A | B |\n|---|---|\n| 1 | 2 |\n", {"| ": ""}, "So.\n\n"),
        ("Title\n-----\n", {"Title": "1. Title"}, "1\\. Title\n-----\n"),
        ("Title\n-----\n", {"Title": "A | B"}, "A &#124; B\n-----\n"),
        ("So `a` and `b`.\n", {"So": "So a b."}, "So `a` `b`.\n"),
        ("So `a.`,`b.`\n", {"So": "So a.b."}, "So `a.b.`\n"),
        ("One is. <!-- c --> Two is.\n", {"One": ""}, "Two is.<!-- c -->\n"),
        ("It is ~~(old)~~ so.\n", {"It": "It was so."}, "It was <del>(old)</del> so.\n"),
        ("It is so.\n", {"It": "# It is <b> *so*."}, "\\# It is \\<b> \\*so\\*.\n"),
    ],
)
def test_an_edit_leaves_the_markdown_around_it_whole(text, edits, wanted):
    assert markdown(text, edits).replace("  so", " so") == wanted


def test_a_mark_never_becomes_code_or_a_link():
    assert "`It rose. It fell.`[^source-1]" in markdown(
        "So `It rose. It fell.`\n", {"So": "Oh It rose."}, ["Oh"]
    )
    assert markdown("```\n10.0.0.1", {}, ["10"]).count("```") == 2
    data = word_file(run("It is so") + OWN_NOTE + run("(once)."))
    assert texts_of(handed_in(data, "a.docx", "md"), "a.md") == ["It is so(once)."]


def test_word_becomes_markdown_with_its_formatting():
    text = handed_in(briefing(), "a.docx", "md", supported=["The toll"]).decode()
    assert text.startswith(
        "# Floods killed 12 people in May\n\nThe toll rose to **12 people** on Monday.[^source-1]"
    )
    assert "1. Roads are shut.\n2. Schools are open.\n\n| Country | Pledge |\n| --- | --- |\n" in text
    assert "[^1]: Counted by Ana." in text and "![](data:image/png;base64," in text


def test_markdown_becomes_word_with_real_headings_lists_tables_and_footnotes():
    result = handed_in(MARKDOWN.encode(), "a.md", "docx", supported=["The toll"], contradicted=["| China"])
    assert_sound(result)
    assert found_in(result, "document", "//w:p[w:pPr/w:pStyle/@w:val='Heading1']//w:t/text()") == [
        "Flood briefing"
    ]
    assert len(found_in(result, "document", "//w:numPr")) == 3
    assert found_in(result, "numbering", "//w:startOverride/@w:val") == ["3"]
    assert len(found_in(result, "document", "//w:tc")) == 6
    assert found_in(result, "footnotes", "//w:t/text()")[0] == " Ana's count."


def test_html_links_each_mark_to_its_note_and_holds_its_pictures():
    page = html.fromstring(handed_in(briefing(), "a.docx", "html", {}, ["The toll"], ["| China"]))
    notes = [page.get_element_by_id(link[1:]).text_content() for link in page.xpath("//main//sup/a/@href")]
    assert [note[:31] for note in notes] == [
        "Flood report, 3 May 2024, p. 4:",
        "Automatic verdict: contradicted",
    ]
    assert page.xpath("//img/@src")[0].startswith("data:image/png")
    clean = handed_in(briefing(), "a.docx", "html", {}, ["The toll"], ["| China"], clean=True)
    assert b"contradicted" not in clean and b"Flood report" in clean
