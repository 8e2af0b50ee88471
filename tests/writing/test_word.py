from dataclasses import replace

import pytest

from tests.writing.drafts import (
    BY,
    OWN_NOTE,
    RIVAL,
    SOURCE,
    W,
    assert_sound,
    briefing,
    field,
    found_in,
    handed_in,
    parts_of,
    run,
    table,
    texts_of,
    word_file,
    words_of,
    zipped,
)
from wherefrom.errors import Refusal
from wherefrom.writing.editing import unedited
from wherefrom.writing.handing import hand_in
from wherefrom.writing.manuscripts import read_manuscript
from wherefrom.writing.records import Overruling
from wherefrom.writing.remarks import cited


@pytest.fixture(scope="module")
def draft():
    return briefing()


def checked(data, edits=None, supported=(), contradicted=(), **options):
    result = handed_in(data, "a.docx", "docx", edits, supported, contradicted, **options)
    assert_sound(result)
    return result


def footnotes(data):
    return [words_of(note) for note in found_in(data, "footnotes", "w:footnote[not(@w:type)]")]


def comments(data):
    return [(one.get(f"{{{W}}}author"), words_of(one)) for one in found_in(data, "comments", "w:comment")]


def test_the_file_is_untouched_apart_from_its_notes(draft):
    result = checked(draft, {}, ["The toll", "See", "| Norway"], ["| China", "The river"])
    before, after = parts_of(draft), parts_of(result)
    changed = {name for name in after if after[name] != before.get(name)}
    assert changed == {"word/document.xml", "word/footnotes.xml", "word/comments.xml"}
    for path in ("//w:t", "//w:ins//w:t", "//w:r[w:rPr/w:b]/w:t", "//w:delText", "//w:instrText"):
        assert "".join(found_in(result, "document", f"{path}/text()")) == "".join(
            found_in(draft, "document", f"{path}/text()")
        )
    assert footnotes(result)[:2] == [
        "Flood report, 3 May 2024, p. 4: “The toll rose to 12 people on Monday.” "
        "(Automatic verdict: supported.)",
        "Counted by Ana.",
    ]
    assert comments(result)[:2] == [
        ("Ana", "Are they?"),
        (
            "Wherefrom (automatic)",
            "Automatic verdict: contradicted."
            "The source says $350 million. Donor list, 6 May 2024: “China pledged $350 million.”",
        ),
    ]


def test_edits_change_only_their_words(draft):
    edits = {"The toll": "The toll rose to 15 people on Monday.", "| Norway": "Norway | $5", "Roads": ""}
    result = checked(
        draft, edits | {"The river": "The river rose by 4 metres.", "The levee": "The levee fell."}
    )
    assert "".join(found_in(result, "document", "//w:r[w:rPr/w:b]/w:t/text()")) == "15 people"
    assert "".join(found_in(result, "document", "//w:ins//w:t/text()")) == "rose by  metres. It"
    assert [words_of(box) for box in found_in(result, "document", "//w:txbxContent")] == [
        "The levee fell."
    ] * 2
    assert "| Norway | $5 |" in texts_of(result, "a.docx")
    assert len(found_in(result, "document", "//w:p")) == len(found_in(draft, "document", "//w:p")) - 1


def test_a_removed_sentence_takes_its_footnote_field_or_row_but_leaves_a_colleagues_comment(draft):
    result = checked(draft, {"Two": "", "Table 1": "", "| China": "", "Schools": ""})
    assert footnotes(result) == found_in(result, "document", "//w:fldChar") == []
    assert len(found_in(result, "document", "//w:tr")) == 3
    assert comments(result) == [("Ana", "Are they?")]


def test_a_clean_copy_has_footnotes_and_tracked_changes_but_no_comments(draft):
    result = checked(draft, {}, ["The toll"], ["| China"], clean=True)
    assert not any(b"comment" in xml for name, xml in parts_of(result).items() if name.endswith(".rels"))
    assert "word/comments.xml" not in parts_of(result)
    assert b"comment" not in parts_of(result)["word/document.xml"] + parts_of(result)["[Content_Types].xml"]
    assert len(footnotes(result)) == 2
    assert found_in(result, "document", "//w:delText/text()") == ["fell"]


def test_a_second_check_replaces_the_first(draft):
    first = checked(draft, {}, ["The toll", "Two"], ["| China"])
    second = checked(first, {}, ["| China"], ["The toll"])
    assert [note[:7] for note in footnotes(second)] == ["Counted", "Flood r"]
    assert [author for author, _ in comments(second)] == ["Ana", "Wherefrom (automatic)"]
    assert found_in(first, "document", "//w:sym") and not found_in(second, "document", "//w:sym")


@pytest.mark.parametrize("form", ["docx", "md", "html"])
def test_a_persons_decision_is_shown_as_theirs(form):
    data = word_file(run("China gave more. It will rain."))
    manuscript = read_manuscript(data, "a.docx")
    first, second = unedited(manuscript)
    decision = Overruling("Ana Roy", "supported", "The list is old.", "2024-05-07T10:00:00")
    sentences = [
        replace(first, verdict="contradicted", citations=(SOURCE,), conflicts=(RIVAL,), overruling=decision),
        replace(second, verdict="unsupported", overruling=Overruling("Ana Roy")),
    ]
    result = hand_in(manuscript, data, sentences, form, closing=["Signed by Ben."])
    text = (b"".join(parts_of(result).values()) if form == "docx" else result).decode()
    assert "“The toll rose to 15.” (Judged supported by Ana Roy.)" in text
    assert "Judged supported by Ana Roy on 7 May 2024: The list is old." in text
    assert "Automatic verdict: contradicted." in text and "Automatic verdict: supported" not in text
    assert "Marked as own assessment by Ana Roy." in text and "Signed by Ben." in text
    assert form != "docx" or {author for author, _ in comments(result)} == {"Ana Roy"}


def test_marks_stay_out_of_links_fields_and_plain_controls():
    control = (
        f"<w:sdt><w:sdtPr><w:text/></w:sdtPr><w:sdtContent>{run('Three is here.')}</w:sdtContent></w:sdt>"
    )
    link = f'<w:hyperlink r:id="LINK">{run("One is here.")}</w:hyperlink>'
    result = checked(
        word_file(link, field("REF a", run("Two is here.")), control), {}, ["One", "Two", "Three"]
    )
    assert len(found_in(result, "document", "//w:p/*[last()]/w:footnoteReference")) == 3


def test_added_words_are_no_power_link_or_tracked_change():
    power = run("It held 10") + run("6", '<w:vertAlign w:val="superscript"/>')
    link = f'<w:hyperlink r:id="LINK">{run("See the report")}</w:hyperlink>'
    data = word_file(power, link, f'<w:ins w:id="1" {BY}>{run("Rain fell today.")}</w:ins>')
    edits = {"It": "It held 10⁶ litres", "See": "See the report now", "Rain": "Rain fell hard today."}
    plain = found_in(checked(data, edits), "document", "//w:p/w:r[not(w:rPr/*)]/w:t/text()")
    assert [text.strip() for text in plain] == ["It held 10", "litres", "now", "hard"]


def test_words_added_inside_an_equation_land_where_they_were_typed():
    data = word_file(run("So ") + "<m:oMath><m:r><m:t>x+y=3</m:t></m:r></m:oMath>" + run(" holds."))
    assert texts_of(checked(data, {"So": "So x+(2)y=3 holds."}), "a.docx") == ["So x+(2)y=3 holds."]


def test_words_added_inside_a_field_stay_in_order():
    data = word_file(field("REF a", run("Rain fell") + '<w:proofErr w:type="gramEnd"/>' + run(".  Then")))
    assert texts_of(checked(data, {"Rain": "Rain fell hard."}), "a.docx") == ["Rain fell hard.", "Then"]


def test_a_table_whose_last_row_is_emptied_goes():
    result = checked(word_file(run("It is so."), table([run("China"), run("12")]), ""), {"| China": "| | |"})
    assert not found_in(result, "document", "//w:tbl")


def test_a_strict_file_gets_strict_parts():
    strict = b"http://purl.oclc.org/ooxml/wordprocessingml/main"
    parts = {
        name: xml.replace(W.encode(), strict) for name, xml in parts_of(word_file(run("It is so."))).items()
    }
    result = parts_of(handed_in(zipped(parts), "a.docx", "docx", supported=["It"]))
    assert strict in result["word/footnotes.xml"] and W.encode() not in b"".join(result.values())
    assert (
        b"purl.oclc.org/ooxml/officeDocument/relationships/footnotes"
        in result["word/_rels/document.xml.rels"]
    )


def test_a_source_with_characters_that_xml_lacks_is_quoted():
    data = word_file(run("It is so.") + OWN_NOTE)
    manuscript = read_manuscript(data, "a.docx")
    odd = replace(SOURCE, text="A\x02b\ufffe <c>\x0c&")
    sentences = [replace(one, verdict="supported", citations=(odd,)) for one in unedited(manuscript)]
    assert "“Ab <c> &”" in footnotes(hand_in(manuscript, data, sentences, "docx"))[1]


def test_quotations_lose_their_markup_and_share_their_documents_name():
    texts = ["### Tolls", "It **rose** by 2**3 at [the dam](https://a.org) near evil[.]com."]
    assert cited(*(replace(SOURCE, text=text) for text in texts)) == (
        "Flood report, 3 May 2024, p. 4: “Tolls” and “It rose by 2**3 at the dam near evil[.]com.”"
    )


def test_another_file_than_the_original_is_refused(draft):
    manuscript = read_manuscript(draft, "a.docx")
    with pytest.raises(Refusal, match="is not in the original file"):
        hand_in(manuscript, word_file(run("Other.")), unedited(manuscript), "docx")
