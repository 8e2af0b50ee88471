import pytest

from wherefrom.writing.records import Quotation
from wherefrom.writing.remarks import cited


@pytest.mark.parametrize(
    ("stored", "quoted"),
    [
        ('It drops [ransomware](/glossary "Ransomware").', "It drops ransomware."),
        ("- See ![the note](note.png) and **pay.", "See (the note) and pay."),
        ("It calls evil[.](com) and 10.0.0[.]1.", "It calls evil[.](com) and 10.0.0[.]1."),
    ],
)
def test_a_footnote_quotes_words_without_their_markup(stored, quoted):
    assert cited(Quotation("Report", stored)) == f"Report: “{quoted}”"
