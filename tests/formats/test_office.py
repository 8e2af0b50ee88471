import io
import random
import re
from contextlib import suppress
from pathlib import PurePosixPath

import pptx
import pytest
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE

from tests.corpus.factories import zipped
from tests.formats.factories import compound_file, mail, odt, outlook_item, rtf, run, sentences, word
from tests.formats.test_meaning import EQUATIONS, SAME
from wherefrom.errors import Refusal
from wherefrom.reading.formats import read_file
from wherefrom.reading.records import Corpus


def test_slides_are_pages_in_the_order_shown(document, caplog):
    deck, data = pptx.Presentation(), io.BytesIO()
    first, hidden, last = (deck.slides.add_slide(deck.slide_layouts[n]) for n in (1, 1, 6))
    first.shapes.title.text, first.placeholders[1].text = "Flood", "It rose."
    first.notes_slide.notes_text_frame.text = "Say when."
    hidden.shapes.title.text = "Spare"
    hidden.element.set("show", "0")
    chart = CategoryChartData()
    chart.categories = ["May", "June"]
    chart.add_series("Beds", [3, 4.5])
    last.shapes.add_chart(XL_CHART_TYPE.PIE, 0, 3_000_000, 9, 9, chart)
    table = last.shapes.add_table(1, 2, 0, 2_000_000, 9, 9).table
    table.cell(0, 0).text, table.cell(0, 1).text = "a", "b"
    last.shapes.add_group_shape().shapes.add_textbox(0, 0, 9, 9).text_frame.text = "It fell."
    deck.save(data)
    found = document("a.pptx", data.getvalue())
    end = "It fell.\n\n| a | b |\n|  | May | June |\n| Beds | 3 | 4.5 |"
    assert (found.title, found.text) == ("Flood", f"## Flood\n\n- It rose.\n\nSay when.\n\n{end}")
    assert found.pages == (0, *[found.text.index(end)] * 2)
    assert "hidden slides: 1" in caplog.text


STRUCTURE = {
    "a.odt": odt(
        '<text:h text:outline-level="2">Да 😀</text:h><text:list><text:list-item><text:p>One</text:p>'
        "</text:list-item></text:list><x:table-row><x:table-cell><text:p>a</text:p>"
        "<text:p>b</text:p></x:table-cell>"
        "<x:table-cell><text:p>c</text:p></x:table-cell></x:table-row><text:p>It <draw:frame><draw:text-box>"
        "<text:p>Boxed.</text:p></draw:text-box></draw:frame>rose.</text:p>"
    ),
    "a.rtf": rtf(
        r"{\stylesheet{\s2 heading 2;}}{\footer Page}\s2{\f2\'c4\'e0} \u-10179?\u-8704?\par\pard"
        r"{\listtext\'b7\tab}"
        r"One\par\trowd\intbl a\par b\cell c\cell\row\pard It {\shp{\*\shpinst{\sp{\sn x}}{\shptxt Boxed.}}"
        r"{\shprslt Boxed.}}{\pict\bin2 }}}rose."
    ),
    "a.docx": word(
        f'<w:p><w:pPr><w:outlineLvl w:val="1"/></w:pPr>{run("Да 😀")}</w:p><w:p><w:pPr><w:numPr/></w:pPr>'
        f"{run('One')}</w:p><w:tr><w:tc><w:p>{run('a')}</w:p><w:p>{run('b')}</w:p></w:tc><w:tc><w:p>{run('c')}"
        f"</w:p></w:tc></w:tr><w:p>{run('It ')}<w:r><mc:Choice><w:txbxContent><w:p>{run('Boxed.')}</w:p>"
        f"</w:txbxContent></mc:Choice><mc:Fallback>{run('Boxed.')}</mc:Fallback></w:r>{run('rose.')}</w:p>"
    ),
}


@pytest.mark.parametrize("name", STRUCTURE)
def test_headings_lists_tables_and_text_boxes(document, name):
    assert document(name, STRUCTURE[name]).text == "## Да 😀\n\n- One\n\n| a; b | c |\n\nIt rose.\n\nBoxed."


def test_a_second_format_of_a_report_keeps_its_extension(documents):
    found = documents({"a.txt": "One.", "a.rtf": rtf("Two."), "b.rtf": rtf("Three.")})
    assert {one.name: (one.topic, sentences(one)) for one in found} == {
        **{"a": ("a", ["One."]), "a.rtf": ("a", ["Two."]), "b": ("b", ["Three."])}
    }


LOCKED = compound_file({"EncryptedPackage": b"x"})
ATTACHED = mail(attachments=[("b.txt", b"It fell.")]).as_bytes()
MESSAGE = compound_file(outlook_item({0x37: "Flood", 0x1000: "It rose."}))
REFUSED = [
    ("a.docx", LOCKED, "a.docx is protected by a password"),
    ("a.pptx", LOCKED, "a.pptx is protected by a password"),
    ("a.odt", odt("", **{"META-INF/manifest.xml": "<m><encryption-data/></m>"}), "a.odt is protected by a"),
    ("a.eml", "Content-Type: application/pkcs7-mime\n\nMIAG", "a.eml is encrypted"),
    ("a.msg", compound_file(outlook_item({0x1A: "IPM.Note.SMIME"})), "a.msg is encrypted"),
    ("a.pptx", word(""), "a.pptx is not a PowerPoint file"),
    ("a.odt", zipped({"content.xml": "<a>"}), "a.odt is damaged"),
    ("a.pptx", SAME["a.pptx"][:-40], "a.pptx: the file is damaged"),
    ("a.rtf", rtf("It rose and fell.")[:-12], "a.rtf is damaged: it ends in the middle"),
    ("a.rtf", "It rose.", "a.rtf: the file is damaged or is not what its name says"),
    ("a.eml", "It rose.", "a.eml is damaged or is not a mail"),
    ("a.eml", ATTACHED[:-60], "a.eml is damaged: it ends in the middle"),
    ("a.msg", MESSAGE[:1100], "a.msg is damaged"),
    ("a.msg", "It rose.", "a.msg is damaged or is not an Outlook message"),
    ("a.rtf", rtf("{" * 300), "nested more than 200 deep"),
    ("a.rtf", rtf("\\b" * 2_000_001), "more than 2,000,000 RTF commands"),
    ("a.eml", "Content-Type: text/plain\n" * 1001, "more than 1,000 parts"),
    ("a.html", "<p>" * 2_000_001, "more than 2,000,000 tags"),
]


@pytest.mark.parametrize(("name", "content", "message"), REFUSED, ids=[case[2] for case in REFUSED])
def test_a_locked_damaged_or_huge_file_is_named_with_the_cause(document, name, content, message):
    with pytest.raises(Refusal, match=re.escape(message)):
        document(name, content)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        *[("a.rtf", STRUCTURE["a.rtf"].encode()), ("a.rtf", EQUATIONS["a.rtf"].encode()), ("a.msg", MESSAGE)],
        *[("a.eml", ATTACHED), ("a.html", SAME["styled.html"].encode())],
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_random_damage_is_read_or_refused(name, content):
    chance, read = random.Random(1), 0
    for _ in range(150):
        data = bytearray(content)
        for _ in range(3):
            data[chance.randrange(len(data))] = chance.choice([*data, chance.randrange(256)])
        with suppress(Refusal):
            read += len(list(read_file(bytes(data), PurePosixPath(name), name, Corpus())))
    assert read


def test_rtf_that_a_script_filled_with_utf8(document):
    assert document("a.rtf", rtf("The café 🔥 shut.")).text == "The café 🔥 shut."
