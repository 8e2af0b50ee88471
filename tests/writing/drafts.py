"""Drafts to test on, and ways to look into what comes back."""

import io
import zipfile
from dataclasses import replace
from functools import cache

import docx
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from lxml import etree
from PIL import Image

from wherefrom.writing.editing import reworded, unedited
from wherefrom.writing.handing import hand_in
from wherefrom.writing.manuscripts import read_manuscript
from wherefrom.writing.records import CurrentSentence, Quotation
from wherefrom.writing.word.fresh import new_word

W = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
SPACES = (
    f'xmlns:w="{W}" xmlns:r="{LINKS}" xmlns:v="urn:schemas-microsoft-com:vml" '
    'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006" '
    'xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math"'
)
BY = 'w:author="Ana" w:date="2024-05-01T10:00:00Z"'
SOURCE = Quotation("Flood report", "The toll rose to 15.", "2024-05-03", 4)
RIVAL = Quotation(
    "Donor list", "China pledged $350 million.", "2024-05-06", reason="the source says $350 million"
)

MARKDOWN = """\
---
title: Flood
---
Flood briefing
==============

The toll rose to __12 people__ on Monday.[^own] See [the report][report] &amp; its `annex`. The river
was at its highest since the war, with 10<sup>6</sup> m³ of water. ![The dam](dam.png "Dam")

<!-- Ask Ana. -->
3. Roads are shut.
   * The *north* bridge fell. Nobody was on it.
4. Schools are open.

| Country | Pledge |
|:--------|-------:|
| China   | **$350** billion |
| A \\| B | |

> Aid is slow.

```
evil.exe 10.0.0.1
```

[^own]: Ana's count.

[report]: https://example.org/report
"""


def run(text, look=""):
    return f'<w:r><w:rPr>{look}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def field(code, result):
    marks = [f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>' for kind in ("begin", "separate", "end")]
    return f"{marks[0]}<w:r><w:instrText>{code}</w:instrText></w:r>{marks[1]}{result}{marks[2]}"


def table(*rows):
    cells = ("".join(f"<w:tc><w:p>{cell}</w:p></w:tc>" for cell in row) for row in rows)
    return "<w:tbl><w:tblPr/><w:tblGrid/>" + "".join(f"<w:tr>{row}</w:tr>" for row in cells) + "</w:tbl>"


def text_box(text):
    box = f"<w:pict><v:shape style='width:200pt;height:40pt'><v:textbox><w:txbxContent><w:p>{run(text)}</w:p>"
    box += "</w:txbxContent></v:textbox></v:shape></w:pict>"
    choices = f'<mc:Choice Requires="v">{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>'
    return f"<w:r><mc:AlternateContent>{choices}</mc:AlternateContent></w:r>"


OWN_NOTE = '<w:r><w:rPr><w:vertAlign w:val="superscript"/></w:rPr><w:footnoteReference w:id="7"/></w:r>'


@cache
def _blank():
    """python-docx's own empty file has 800 kB of styles, which would make the tests slow."""
    return new_word([], [], [], [])


def word_file(*paragraphs, build=None):
    """Each paragraph is the XML inside one, or a whole table. `build` may add more with python-docx."""
    document = docx.Document(io.BytesIO(_blank()) if not build else None)
    link = document.part.relate_to("https://example.org/report", f"{LINKS}/hyperlink", is_external=True)
    for inner in paragraphs:
        whole = inner if inner.startswith("<w:tbl>") else f"<w:p>{inner}</w:p>"
        [paragraph] = parse_xml(f"<w:body {SPACES}>{whole.replace('LINK', link)}</w:body>")
        document.element.body.sectPr.addprevious(paragraph)
    if build:
        build(document)
    if "footnoteReference" in document.element.xml:
        own = f"<w:p><w:r><w:footnoteRef/></w:r>{run(' Counted by Ana.')}</w:p>"
        notes = (
            f"<w:footnotes {SPACES}>"
            '<w:footnote w:type="separator" w:id="0"><w:p><w:r><w:separator/></w:r></w:p></w:footnote>'
            '<w:footnote w:type="continuationSeparator" w:id="1">'
            "<w:p><w:r><w:continuationSeparator/></w:r></w:p></w:footnote>"
            f'<w:footnote w:id="7">{own}</w:footnote></w:footnotes>'
        )
        kind = "application/vnd.openxmlformats-officedocument.wordprocessingml.footnotes+xml"
        part = Part(PackURI("/word/footnotes.xml"), kind, notes.encode(), document.part.package)
        document.part.relate_to(part, f"{LINKS}/footnotes")
    document.save(saved := io.BytesIO())
    return saved.getvalue()


def briefing():
    """A Word file with a little of everything that analysts' files have."""

    def rest(document):
        document.add_paragraph("Roads are shut.", style="List Number")
        item = document.add_paragraph("Schools are open.", style="List Number")
        document.add_comment(item.runs, "Are they?", author="Ana")
        grid = document.add_table(4, 2, style="Light Grid Accent 1")
        cells = [
            "Country",
            "Pledge",
            "China",
            "$350 billion",
            "Norway",
            "",
            "Notes",
            "Aid is slow. It will come.",
        ]
        for at, text in enumerate(cells):
            grid.cell(*divmod(at, 2)).text = text
        Image.new("RGB", (120, 40), "navy").save(picture := io.BytesIO(), "png")
        document.add_picture(picture)
        document.add_paragraph("The dam held.")

    return word_file(
        '<w:pPr><w:pStyle w:val="Heading1"/></w:pPr>' + run("Floods killed 12 people in May"),
        run("The toll rose to ") + run("1", "<w:b/>") + run("2 people", "<w:b/>")
        + run(" on Monday. Two are missing.") + OWN_NOTE
        + run(" See ") + f'<w:hyperlink r:id="LINK">{run("the report.", "<w:i/>")}</w:hyperlink>',
        run("The river ") + f'<w:del w:id="90" {BY}><w:r><w:delText>fell</w:delText></w:r></w:del>'
        + f'<w:ins w:id="91" {BY}>{run("rose by 3 metres. It")}</w:ins>' + run(" held 10")
        + run("6", '<w:vertAlign w:val="superscript"/>') + run(" litres. ")
        + field("REF a", run("Table 1 has the pledges.")),
        run("Rain is due.") + text_box("The levee is weak."),
        build=rest,
    )  # fmt: skip


def edited(manuscript, edits):
    """`edits` maps the start of a sentence to what is typed in its place."""
    sentences = []
    for one in unedited(manuscript):
        typed = next((new for old, new in edits.items() if one.text.startswith(old)), None)
        texts = [one.text] if typed is None else reworded(manuscript, one.original, typed)
        sentences += [CurrentSentence(one.original, text, "not_checked") for text in texts]
    return sentences


def judged(sentences, supported=(), contradicted=()):
    def verdict(one):
        if one.text.startswith(tuple(supported)):
            return replace(one, verdict="supported", citations=(replace(SOURCE, text=one.text),))
        if one.text.startswith(tuple(contradicted)):
            return replace(one, verdict="contradicted", conflicts=(RIVAL,))
        return one

    return list(map(verdict, sentences))


def handed_in(data, name, form, edits=None, supported=(), contradicted=(), **options):
    manuscript = read_manuscript(data, name)
    sentences = judged(edited(manuscript, edits or {}), supported, contradicted)
    return hand_in(manuscript, data, sentences, form, **options)


def texts_of(data, name):
    return [one.text for one in read_manuscript(data, name).sentences]


def parts_of(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def found_in(data, part, path):
    xml = parts_of(data).get(f"word/{part}.xml")
    return etree.fromstring(xml).xpath(path, namespaces={"w": W}) if xml else []


def words_of(element):
    return "".join(element.itertext(f"{{{W}}}t")).strip()


def assert_sound(data):
    """What makes Word call a file damaged."""
    docx.Document(io.BytesIO(data))
    for kind in ("footnote", "comment"):
        marks = found_in(data, "document", f"//w:{kind}Reference/@w:id")
        assert sorted(marks) == sorted(found_in(data, f"{kind}s", f"w:{kind}[not(@w:type)]/@w:id"))
        assert len(set(marks)) == len(marks)
    starts = found_in(data, "document", "//w:commentRangeStart/@w:id")
    assert sorted(starts) == sorted(found_in(data, "document", "//w:commentRangeEnd/@w:id"))
    tracked = found_in(data, "document", "//w:ins/@w:id | //w:del/@w:id | //w:rPrChange/@w:id")
    assert len(set(tracked)) == len(tracked)
    kinds = found_in(data, "document", "//w:fldChar/@w:fldCharType")
    assert kinds.count("begin") == kinds.count("end")
    faults = [
        "//w:r/w:r",
        "//w:t[not(parent::w:r)]",
        "//w:r/w:rPr[position() > 1 or preceding-sibling::*]",
        "//w:pPr[preceding-sibling::*]",
        "//w:tc[not(*[not(self::w:bookmarkStart or self::w:bookmarkEnd)][last()][self::w:p or self::w:sdt])]",
        "//w:tbl[not(w:tr)]",
        "//w:txbxContent[not(w:p)]",
        "//w:txbxContent//w:footnoteReference | //w:txbxContent//w:commentReference",
        "//w:hyperlink//w:footnoteReference",
        "//w:commentRangeStart[@w:id = preceding::w:commentRangeEnd/@w:id]",
    ]
    assert [fault for fault in faults if found_in(data, "document", fault)] == []


def zipped(parts):
    with zipfile.ZipFile(saved := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return saved.getvalue()
