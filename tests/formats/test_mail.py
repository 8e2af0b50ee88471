import struct
from hashlib import sha256

import compressed_rtf
import pytest

from tests.corpus.factories import workbook, write_files
from tests.formats.factories import compound_file, mail, outlook_item, rtf, run, sentences, word
from wherefrom.reading import read_corpus
from wherefrom.reading.options import Options

SENT = "2024-03-14 23:30:00-05:00"
REPORT = word(f"<w:p>{run('It fell.')}</w:p>", created="2020-01-01")


def test_attachments_are_documents_of_the_mails_topic(tmp_path):
    attachments = [
        *[("summary.docx", REPORT), ("summary.txt", b"1 March 2024\n\nIt held."), ("map.png", b"\x89PNG")],
        *[("broken.docx", b"PK"), ("../beds.xlsx", workbook(Beds=[["North", 12]]))],
        ("", mail("It froze.", attachments=[("c.txt", b"It thawed.")], subject="Ice")),
    ]
    data = mail(attachments=attachments).as_bytes()
    corpus = read_corpus(write_files(tmp_path, {"a.eml": data}), Options(), "")
    [topic] = corpus.topics.values()
    assert {name: (one.content.text, one.date) for name, one in topic.documents.items()} == {
        "a": ("# Flood\n\nIt rose.", SENT),
        "a/summary": ("It fell.", SENT),
        "a/summary-2": ("1 March 2024\n\nIt held.", "2024-03-01"),
        "a/.. beds": ("## Beds\n\n| North | 12 |", SENT),
        "a/Ice": ("# Ice\n\nIt froze.", SENT),
        "a/Ice/c": ("It thawed.", SENT),
    }
    assert {one.digest for one in topic.documents.values()} == {sha256(data).hexdigest()}
    assert not topic.summaries
    other, broken = corpus.notes()
    assert "a.eml, attachment map.png" in other and "attachment broken.docx: the file is damaged" in broken


def test_encodings_flowed_lines_quotes_and_signatures(document):
    data = (
        b"Subject: =?koi8-r?b?5ME=?=\r\nContent-Type: text/plain; charset=iso-8859-2; format=flowed\r\n\r\n"
        b"\xa6nieg fell \r\nTwice.\r\n\r\n> It had \r\n> rained.\r\n\r\n"
        b"Sent from my phone\r\n-- \r\nAnn is away.\r\n"
    )
    found = document("a.eml", data)
    assert (found.title, sentences(found)) == ("Да", ["Śnieg fell Twice.", "It had rained."])


def test_an_outlook_message_with_a_file_and_a_message_attached(documents):
    noon = struct.pack("<HH4xQ", 0x40, 0x39, 133_548_912_000_000_000)
    inner = outlook_item({0x37: "Ice", 0x1000: "It froze."}, header=24)
    message = outlook_item(
        {0x37: "Flood", 0x1000: "106 l.", 0x1013: b"<p>It was 10<sup>6</sup> litres."}, noon
    )
    message["__attach_version1.0_#00000000"] = outlook_item({0x3707: "report.docx", 0x3701: REPORT})
    message["__attach_version1.0_#00000001"] = outlook_item({0x3001: "Ice", 0x3701: inner})
    found = documents({"a.msg": compound_file(message)})
    assert [(one.name, sentences(one)) for one in found] == [
        *[("a", ["It was 10⁶ litres."]), ("a/report", ["It fell."]), ("a/Ice", ["It froze."])]
    ]
    assert {(one.date, one.date_source) for one in found} == {("2024-03-14 12:00:00+00:00", "mail header")}


@pytest.mark.parametrize(
    "body",
    [
        rtf(r"It hit {\strike 40}14."),
        r"{\rtf1\ansi\fromhtml1 {\*\htmltag <p>}\htmlrtf {\b x\par \htmlrtf0 It hit {\*\htmltag <s>}40"
        r"{\*\htmltag </s>}14.\htmlrtf }\htmlrtf0}",
    ],
)
def test_outlooks_rich_text_is_preferred_to_its_plain_copy(document, body):
    message = outlook_item({0x1000: "It hit 4014.", 0x1009: compressed_rtf.compress(body.encode())})
    assert document("a.msg", compound_file(message)).text == "It hit 14."


@pytest.mark.parametrize("end", ["\n", "\r", "  \r\n"])
def test_a_line_that_is_joined_to_the_next(document, end):
    head = "From: a@example.org\nContent-Transfer-Encoding: quoted-printable\n\n".replace(
        "\n", end.strip(" ")
    )
    assert sentences(document("a.eml", f"{head}The ri={end}ver rose.")) == ["The river rose."]
