import gzip
import re
import resource
import struct
import zlib

import pytest

from tests.corpus.factories import pdf, workbook, write_files, zipped
from wherefrom.errors import Refusal

WORD = '<!DOCTYPE d [{}]><d xmlns:w="w"><w:p><w:t>&e;</w:t></w:p></d>'
LAUGHS = "".join(f'<!ENTITY {"e" * n} "{f"&{chr(101) * (n + 1)};" * 10}">' for n in range(1, 12))
REPEATED_TEXT = {
    "xl/sharedStrings.xml": f"<sst><si><t>a</t></si><si><t>{'a' * 10**6}</t></si></sst>",
    "xl/worksheets/sheet1.xml": '<row><c t="s"><v>1</v></c></row>' * 1001,
}


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a.zip": zipped({"../out.txt": "Out."})}, "“../out.txt” points outside"),
        ({"a.zip": zipped({"..\\out.txt": "Out."})}, "points outside"),
        ({"a.zip": zipped({"/out.txt": "Out."})}, "points outside"),
        ({"a.zip": zipped({"b.zip": zipped({"a.txt": "A."})})}, "holds another zip file"),
        ({"a.zip": zipped({"d/" * 21 + "a.txt": "A."})}, "nested more than 20 deep"),
        ({"d/" * 21 + "a.txt": "A."}, "nested more than 20 deep"),
        ({"a.jsonl": '{"a":' * 100_000}, "nested too deeply"),
        ({"a.html": "<div>" * 3000 + "A."}, "nested more than 2,000 deep"),
        ({"a.csv": "text,id\n" + "," * 1_000_001}, "line 2: more than 1,000,000 cells"),
        ({"a.docx": zipped({"word/document.xml": "<p/>" * 2_000_001})}, "more than 2,000,000 XML tags"),
        ({"a.txt": "a\n" * 1_000_001}, "over 1,000,000 lines"),
        (
            {"a.docx": zipped({"word/document.xml": WORD.format('<!ENTITY e SYSTEM "b.txt">')})},
            "XML entities",
        ),
        ({"a.docx": zipped({"word/document.xml": WORD.format(LAUGHS)})}, "a.docx"),
        ({"a.xlsx": workbook(Data=[["text"], *[[]] * 2000, {"XFD": "far"}])}, "spans more than"),
        ({"a.xlsx": zipped({"sheet.xml": "<row>" + "<c/>" * 16_000 + '<row r="6000"><c/>'})}, "spans more"),
        ({"a.xlsx": zipped(REPEATED_TEXT)}, "its cells hold more than 1,000 MB"),
    ],
)
def test_hostile_files_are_refused(read, files, message):
    with pytest.raises(Refusal, match=re.escape(message)):
        read(files)


@pytest.mark.parametrize(
    ("limit", "files", "message"),
    [
        (
            "files.MAX_UNPACKED_BYTES",
            {"a.zip": zipped({"a.txt": "A."}), "b.txt": "B."},
            "b.txt: one import reads",
        ),
        ("json_values.MAX_MARKS", {"a.json": "[{},{}]"}, "more than 3 commas"),
        ("pdf.MAX_PAGES", {"a.pdf": pdf(*[["A."]] * 4)}, "more than 3 pages"),
        ("pdf.MAX_DOCUMENT_CHARACTERS", {"a.pdf": pdf(["Long."])}, "more than 3 characters"),
        ("files.MAX_FILE_BYTES", {"a.txt": "Long."}, "is larger than"),
        ("files.MAX_MEMBERS", dict.fromkeys(["a.txt", "b.txt", "c.txt", "d.txt"], "A."), "up to 3 files"),
        ("records.MAX_DOCUMENTS", {"a.csv": "topic,text" + "\nt,A." * 4}, "line 5: one import takes up to 3"),
        ("records.MAX_DOCUMENT_CHARACTERS", {"a.txt": "Long."}, "over 3 characters"),
    ],
)
def test_limits_lowered_to_three(read, monkeypatch, limit, files, message):
    monkeypatch.setattr(f"wherefrom.reading.{limit}", 3)
    with pytest.raises(Refusal, match=message):
        read(files)


def test_blank_rows_count_towards_the_limit(read, monkeypatch):
    monkeypatch.setattr("wherefrom.reading.tables.MAX_ROWS", 3)
    with pytest.raises(Refusal, match="more than 3 rows"):
        read({"a.csv": "text\n\n\n\nA."})


def test_a_pdf_that_unpacks_past_the_memory_limit_is_refused(read, monkeypatch):
    drawing = zlib.compress(b"BT /F 10 Tf 50 750 Td (A page.) Tj ET" + b" " * 80_000_000, 1)
    stream = b"<</Filter/FlateDecode/Length %d>>stream\n%s\nendstream" % (len(drawing), drawing)
    files = {"a.pdf": re.sub(rb"(?s)<</Length.*endstream", lambda _: stream, pdf(["A page."]))}
    assert read(files).topics
    monkeypatch.setattr("wherefrom.reading.pdf.MAX_MEMORY", 60_000_000)
    with pytest.raises(Refusal, match="takes over 60 MB of memory"):
        read(files)


def test_an_unclosed_id_in_tac_topics_is_passed_over(read):
    assert list(read({"t.xml": "<docsetA id=' D1101A-A '><doc id='" + " " * 100_000}).topics) == ["D1101-A"]


def claiming(size):
    """A zip file whose one member unpacks to 30 MB, whatever its directory says."""
    data = bytearray(zipped({"a.txt": b"a" * 30_000_000}))
    struct.pack_into("<I", data, data.rindex(b"PK\x01\x02") + 24, size)
    return bytes(data)


def test_bombs_are_refused_under_a_cap_on_memory_and_time(site, tmp_path):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))
        resource.setrlimit(resource.RLIMIT_CPU, (20, 20))

    bombs = {
        "honest.zip": (claiming(4 * 10**9), "unpacks to more than 1,000 MB"),
        "lying.zip": (claiming(100), "is damaged"),
        "huge.txt.gz": (gzip.compress(b"a" * 10**7) * 1000, "is larger than 500 MB"),
    }
    for name, (data, message) in bombs.items():
        path = write_files(tmp_path, {name: data}) / name
        assert site.start("import", path, "--dataset", "d", preexec_fn=cap).wait() == 1
        assert message in site.log.read_text().splitlines()[-1]
    assert "Traceback" not in site.log.read_text()


def test_a_name_that_is_not_utf8_is_refused_and_leaves_backups_working(site, tmp_path):
    folder = write_files(tmp_path / "caf\udce9", {"a.txt": "A."})
    (tmp_path / "link").symlink_to(folder)
    for path in (folder, tmp_path / "link"):
        assert "caf?” is not valid UTF-8" in site.run("import", path, "--dataset", "d", check=False).stderr
    site.run("backup", tmp_path / "backup.zip")
