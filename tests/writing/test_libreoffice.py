"""What a reader sees when a real word processor opens the file."""

import subprocess

import pypdfium2
import pytest
from lxml import etree

from tests.support.services import program
from tests.writing.drafts import MARKDOWN, briefing, handed_in
from wherefrom.writing.manuscripts import read_manuscript

EDITS = {"The toll": "The toll rose to 15 people on Monday. More rain fell.", "| Norway": "Norway | $5"}
SUPPORTED = ["The toll", "Two", "See", "| Norway", "The levee", "The dam"]
CONTRADICTED = ["More", "| China"]


@pytest.fixture(scope="module")
def convert(tmp_path_factory):
    folder = tmp_path_factory.mktemp("office")
    office = [program("soffice", "libreoffice-writer-nogui"), f"-env:UserInstallation={folder.as_uri()}/own"]

    def converted(data, suffix):
        (folder / "draft.docx").write_bytes(data)
        command = [*office, "--headless", "--convert-to", suffix, "--outdir", folder / "out", "draft.docx"]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
        return (folder / "out" / f"draft.{suffix}").read_bytes()

    return converted


def lines_of(pdf):
    [page] = pypdfium2.PdfDocument(pdf)
    return " ".join(page.get_textpage().get_text_range().split())


def texts(document, tag):
    return [
        " ".join("".join(one.itertext()).split()) for one in etree.fromstring(document).iter(f"{{*}}{tag}")
    ]


def test_each_footnote_shows_its_own_text_beside_the_comments(convert):
    """The comment between the first two footnotes is what once shifted them all."""
    data = handed_in(briefing(), "a.docx", "docx", EDITS, SUPPORTED, CONTRADICTED)
    document = convert(data, "fodt")
    starts = ["“The toll", "Counted by Ana", "“Two are", "“See the", "“The levee", "“| Norway", "“The dam"]
    assert all(start in note for start, note in zip(starts, texts(document, "note-body"), strict=True))
    comments = texts(document, "annotation")
    assert ["Automatic verdict: contradicted" in one for one in comments] == [True, False, True]
    assert "Are they?" in comments[1]
    assert (
        "fell" in texts(document, "text")[0] and texts(document, "deletion") and texts(document, "insertion")
    )
    page = lines_of(convert(data, "pdf"))
    assert "The toll rose to 15 people on Monday.1 More rain fell." in page
    assert "Norway $56 Notes" in page
    assert "7 Flood report, 3 May 2024, p. 4: “The dam held.” (Automatic verdict: supported.)" in page


@pytest.mark.slow
def test_a_markdown_draft_prints_as_a_document(convert):
    page = lines_of(convert(handed_in(MARKDOWN.encode(), "a.md", "docx", {}, ["Aid"]), "pdf"))
    assert "3. Roads are shut. ◦ The north bridge fell. Nobody was on it. 4. Schools are open." in page
    assert "Ana's count." in page and "“Aid is slow.”" in page


@pytest.mark.slow
@pytest.mark.parametrize("suffix", ["docx", "pdf", "odt"])
def test_what_libreoffice_saves_is_a_draft_too(convert, suffix):
    data = convert(handed_in(MARKDOWN.encode(), "a.md", "docx"), suffix)
    assert "Nobody was on it." in [one.text for one in read_manuscript(data, f"a.{suffix}").sentences]
    result = handed_in(data, f"a.{suffix}", "docx", {"Nobody": "Two were on it."}, ["Two"])
    assert "“Two were on it.”" in lines_of(convert(result, "pdf"))
