import pytest
from hypothesis import given
from hypothesis import strategies as st

from wherefrom.text.figures import figures


def only(text):
    [figure] = figures(text)
    return figure


@pytest.mark.parametrize(
    ("stated", "source"),
    [
        ("fifteen", "15"),
        ("twenty-five", "25"),
        ("two hundred and five", "205"),
        ("a dozen", "12"),
        ("$350,000,000", "$350 million"),
        ("$350m", "350 million U.S. dollars"),
        ("half a billion dollars", "500,000,000 USD"),
        ("€2.4 million", "2,412,000 euros"),
        ("about 700", "684"),
        ("more than 80,000", "121,000"),
        ("fewer than 30", "25"),
        ("3 to 5 million", "4 million"),
        ("between 10 and 20 percent", "15%"),
        ("1.5 km", "1,500 metres"),
        ("two weeks", "14 days"),
        ("0.9 TB", "900 GB"),
        ("March 23", "23rd of March, 2007"),
        ("March 2007", "2007-03-23"),
        ("3 p.m.", "15:00"),
        ("149.56.106.83", "149.56.106[.]83"),
        ("evil.example.com", "evil[.]example[.]com"),
    ],
)
def test_a_figure_follows_however_it_is_written(stated, source):
    assert only(stated).follows_from(only(source))
    assert not only(stated).clashes_with(only(source))


@pytest.mark.parametrize(
    ("stated", "source"),
    [
        ("$350 billion", "$350 million"),
        ("fourteen", "15"),
        ("about 700", "52"),
        ("fewer than 25", "more than 25"),
        ("more than 200", "150"),
        ("900 TB", "900 GB"),
        ("-5", "5"),
        ("10-20%", "35%"),
        ("April 23", "March 23"),
        ("149.56.106.84", "149.56.106[.]83"),
        ("CVE-2021-26085", "CVE-2021-26084"),
    ],
)
def test_another_value_clashes(stated, source):
    assert only(stated).clashes_with(only(source))
    assert not only(stated).follows_from(only(source))


@pytest.mark.parametrize(
    ("stated", "source"), [("15%", "15"), ("$5", "€5"), ("1500", "1.500"), ("March 23, 2007", "March 23")]
)
def test_some_figures_neither_follow_nor_clash(stated, source):
    assert not only(stated).follows_from(only(source))
    assert not only(stated).clashes_with(only(source))


def test_a_change_is_no_range_and_a_pronoun_no_number():
    assert [figure.low for figure in figures("One of them rose from 9 to 12, no one knows why.")] == [9, 12]


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        ("$5\xa0million", "$5,000,000"),
        ("5\u202fkm", "5,000 metres"),
        ("5\r\n  million", "5,000,000"),
        ("March\xa023", "March 23"),
        ("12\u202f500", "12,500"),
        ("1,23,456", "123,456"),
        ("$0.0 billion", "$0"),
        (".5 percent", "0.5%"),
        ("-$5 million", "-5,000,000 dollars"),
        ("$-5", "-5 dollars"),
        ("-2 to 3 million", "-2,000,000 to 3,000,000"),
        ("one and a half million", "1,500,000"),
        ("two-and-a-half hours", "150 minutes"),
    ],
)
def test_rarer_spellings_have_the_plain_ones_value(written, plain):
    figure = only(f"It  was {written}.")
    assert figure.is_same(only(plain))
    assert (figure.start, figure.text) == (8, written)


@pytest.mark.parametrize("text", ["2024-13-45", "45:30", "00:99"])
def test_there_is_no_such_day_or_time(text):
    assert not any(figure.unit == "clock" or any(figure.key[1:]) for figure in figures(text))


PIECES = [
    "1",
    "20",
    "3,000",
    "0",
    ".",
    ",",
    "-",
    " ",
    "$",
    "%",
    "m",
    " million",
    " to ",
    "May ",
    "one",
    "½",
    "٣",
]
PIECES += ["İ", "ſix", "K", "about ", "[.]", ":", "between ", " and ", "ſept. ", "uſd ", "\xa0", "\n", "  "]


@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_figures_are_stretches_of_the_text_in_order(text):
    end = 0
    for figure in figures(text):
        assert end <= figure.start < figure.end
        assert text[figure.start : figure.end] == figure.text
        assert figure.follows_from(figure)
        end = figure.end


@pytest.mark.parametrize("text", ["5 mıles", "5 MİLLİON", "fıve", "aprıl 5", "3 ſeconds", "ın exceſs of 5"])
def test_letters_that_only_look_english_do_no_harm(text):
    assert all(figure.text in text for figure in figures(text))
