import json

import pytest

from tests.formats.factories import odt, rtf, run, word
from tests.formats.test_pages import ARTICLE, STORY
from wherefrom.reading.dates import iso_date, normal_date
from wherefrom.reading.dating import exact_date

DAY = "2024-03-14"
BODY = "\n\n".join(STORY)


@pytest.mark.parametrize(
    "line",
    [
        *(
            "14 March 2024",
            "Thursday, March 14th, 2024",
            "Published: 2024-03-14",
            "*Posted on Mar. 14, 2024*",
        ),
        *(
            "By Ann Lee | 14/03/2024 | 5 min read",
            "By Ann Lee, March 14, 2024 at 9:05 a.m. ET",
            "Date:\t3/14/2024",
        ),
        *("14. März 2024", "14 de marzo de 2024", "2024年3月14日", "| Date | 14 March 2024 |"),
        *("Updated 2 April 2024\nPublished 14 March 2024", "Situation Report 12: 14 March 2024"),
        *("From: Ann   Date: 14 March 2024", "Last updated: 14 March 2024"),
    ],
)
def test_a_date_under_the_title(document, line):
    found = document("2020-01-01 a.txt", f"Shelters open\n\n{line}\n\n{BODY}")
    assert (found.date, found.date_source) == (DAY, "under the title")


@pytest.mark.parametrize(
    "start",
    [
        "GENEVA, 14 March 2024 (Reuters) - ",
        "SAN JOSE, Calif., March 14, 2024 /PRNewswire/ -- ",
        "Oslo (14 March 2024) – ",
    ],
)
def test_a_dateline_also_in_a_line_of_json(document, start):
    for name, content in {"a.txt": start + BODY, "a.jsonl": json.dumps({"text": start + BODY})}.items():
        found = document(name, content)
        assert (found.date, found.date_source) == (DAY, "dateline")


@pytest.mark.parametrize(
    "text",
    [
        f"On 14 March 2024, the river rose.\n{BODY}",
        f"On Thursday, March 14, 2024, the river rose.\n{BODY}",
        f"The flood of 14 March 2024\n{BODY}",
        f"Grants\nDeadline: 14 March 2024\n{BODY}",
        f"Grants\nDeadline:\n14 March 2024\n{BODY}",
        f"Grants\n1 March 2024 – 14 March 2024\n{BODY}",
        f"Grants\n03/04/2024\n{BODY}",
        f"Grants\n03.04.2024\n{BODY}",
        f"Grants\n31 February 2024\n{BODY}",
        "The depot received its tents and stoves from the county on\nMarch 14, 2024.",
        f"{BODY}\n\n14 March 2024\n\nThe river rose.",
    ],
)
def test_other_and_ambiguous_dates_are_not_taken(document, text):
    found = document("a.txt", text)
    assert (found.date, found.date_source) == ("", "")


@pytest.mark.parametrize(
    ("name", "date"),
    [
        *[("sitrep_2024-03-14.txt", DAY), ("20240314-a.txt", DAY), ("a 14 March 2024.txt", DAY)],
        *[
            ("2024-03-14/a.txt", DAY),
            ("a_03-04-2024.txt", ""),
            ("CVE-2024-0314.txt", ""),
            ("120240314.txt", ""),
        ],
    ],
)
def test_a_date_in_the_file_name(document, name, date):
    found = document(name, BODY)
    assert (found.date, found.date_source) == (date, date and "file name")


def test_file_properties_come_last(documents):
    def made(line):
        return word(f"<w:p>{run(line)}</w:p><w:p>{run(STORY[0])}</w:p>", created="2020-01-02T00:00:00")

    files = {"a.docx": made("14 March 2024"), "b 2024-03-15.docx": made("B"), "c.docx": made("C")}
    files |= {"d.docx": made("03/04/2024"), "e.rtf": rtf(r"{\info{\creatim\yr2020\mo1\dy3}}It rose.")}
    files["f.odt"] = odt(
        "<text:p>A.</text:p>", **{"meta.xml": "<m><creation-date>2020-01-04</creation-date></m>"}
    )
    files["g.rtf"] = rtf(r"{\header 14 March 2024\par}{\info{\creatim\yr2020\mo1\dy3}}It rose.")
    assert [(one.date, one.date_source) for one in documents(files)] == [
        *[(DAY, "under the title"), ("2024-03-15", "file name"), ("2020-01-02", "file properties"), ("", "")],
        *[("2020-01-03", "file properties"), ("2020-01-04", "file properties"), (DAY, "under the title")],
    ]


BANNER = "<header><p>Friday, 3 May 2024</p><p>Coast Post</p><p>Since the flood</p></header>"
TEASER = "<aside><time datetime=2023-01-01>Last year</time></aside>"


@pytest.mark.parametrize(
    ("head", "byline", "source"),
    [
        ('<meta property="article:published_time" content="2024-03-14T09:00:00Z">', "", "metadata"),
        ('<meta name="DC.date.issued" content="2024/03/14">', "", "metadata"),
        (
            '<script type="application/ld+json">{"@graph":[{"datePublished": "2024-03-14",}]}</script>',
            "",
            "metadata",
        ),
        ('<link rel=canonical href="https://news.invalid/2024/03/14/a">', "", "metadata"),
        (
            "<meta name=created content=2020-01-01>",
            "<time datetime=2024-03-14>Today</time>",
            "under the title",
        ),
        ("<meta name=date content=03/04/2024>", "<p>By Ann Lee<br>14 March 2024</p>", "under the title"),
        ("", "", ""),
    ],
)
def test_a_pages_date_is_not_the_banners_or_a_teasers(document, head, byline, source):
    article = ARTICLE.replace("</h1>", f"</h1>{byline}")
    page = document("a.html", f"{head}{BANNER}<article>{article}</article>{TEASER}")
    assert (iso_date(page.date), page.date_source) == (source and DAY, source)


@pytest.mark.parametrize(
    ("given", "stored", "day"),
    [
        *[
            ("14/03/2024", DAY, DAY),
            ("01.03.2024", "2024-03-01", "2024-03-01"),
            ("01/03/2024", "01/03/2024", ""),
        ],
        *[("3/14/2024 10:05", "3/14/2024 10:05", DAY), ("Spring", "Spring", ""), ("14-Mar-2024", DAY, DAY)],
    ],
)
def test_a_given_date_loses_nothing(given, stored, day):
    assert (normal_date(given), iso_date(given)) == (stored, day)


@pytest.mark.parametrize(
    ("text", "exact"),
    [
        ("31710410700", ""),
        ("2024-W11", ""),
        ("12-14 March 2024", ""),
        ("v10.3.2024", ""),
        ("192.168.2024.1.1", ""),
        ("2024-03-146000000001", ""),
        ("2024-03-14+01:00", "2024-03-14"),
        ("2024-03-14-15", "2024-03-14"),
        ("2024-03-14 23:59:60", "2024-03-14"),
        ("1985 May 19", "1985-05-19"),
    ],
)
def test_what_only_looks_like_a_date_or_a_time(text, exact):
    assert exact_date(text) == exact
    assert normal_date(text) in (text, exact)
