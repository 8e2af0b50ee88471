import socket

import pytest

from tests.corpus.factories import write_files
from tests.formats.factories import sentences
from wherefrom.reading import read_corpus
from wherefrom.reading.formats.web import read_page
from wherefrom.reading.options import Options

STORY = [
    "The county opened three shelters on Sunday as the river rose above its old mark.",
    "Two hundred people slept there, and the schools will stay shut until Wednesday.",
    "Engineers expect the water to fall slowly over the rest of the week.",
]
ARTICLE = "<h1>Shelters open</h1>" + "".join(f"<p>{sentence}</p>" for sentence in STORY)
ASIDE = "This is a long and well written sentence that has nothing to do with the story at all."


@pytest.mark.parametrize(
    "furniture",
    [
        f"<div class='CookieBanner'><p>{ASIDE}</p></div>",
        f"<div role=dialog><p>{ASIDE}</p></div>",
        f"<aside><p>{ASIDE}</p></aside>",
        f"<section id=comments><p>{ASIDE}</p></section>",
        f"<div class='share-bar'>{ASIDE}</div>",
        f"<ul class='related_posts'><li><a href=/a>{ASIDE}</a></ul>",
    ],
)
@pytest.mark.parametrize("layout", ["{1}<article>{0}</article>", "<article>{0}{1}</article>", "{0}{1}"])
def test_notices_teasers_and_comments_are_boilerplate(document, furniture, layout):
    page = document("a.html", layout.format(ARTICLE, furniture))
    assert sentences(page) == STORY
    assert [line.removeprefix("- ") for line in sentences(page, "boilerplate")] == [ASIDE]


def test_a_thread_longer_than_its_article_is_boilerplate(document):
    thread = "".join(f"<div><p>Reader {n} wrote in. {ASIDE}</p></div>" for n in range(30))
    assert sentences(document("a.html", f"<div>{ARTICLE}</div><div id=comments>{thread}</div>")) == STORY


@pytest.mark.parametrize(
    "wrapper",
    [
        "form",
        "div style=display:none",
        "div class='post tag-social has-comments'",
        "div class=sidebar-layout",
    ],
)
def test_a_wrappers_name_does_not_make_the_article_boilerplate(document, wrapper):
    assert sentences(document("a.html", f"<{wrapper}>{ARTICLE}")) == STORY


def test_short_lines_and_tables_of_the_article_are_kept(document):
    extra = "<p>None died.</p><table><tr><td>Beds<td>300</table><ul><li>Bring water.</ul>"
    page = document("a.html", f"<div>{ARTICLE}{extra}</div></body></html>")
    assert sentences(page, "boilerplate") == []
    assert sentences(page)[3:] == ["None died.", "- Bring water."]


@pytest.mark.parametrize(
    ("declaration", "text", "encoding"),
    [
        ('<meta charset="koi8-r">', "Да.", "koi8-r"),
        ('<meta http-equiv="Content-Type" content="text/html; charset=ISO-8859-2">', "Śnieg.", "iso8859-2"),
        ('<?xml version="1.0" encoding="EUC-JP"?>', "雪。", "euc-jp"),
        ("<!-- <meta charset=koi8-r> --><meta charset=iso-8859-1>", "“5 €.”", "cp1252"),
        ("<meta charset=windows-1252>", "Café.", "utf-8"),
        ("<meta charset=utf-8>", "Café.", "utf-16"),
        ("<meta charset=nonsense>", "Café.", "utf-8"),
    ],
)
def test_the_declared_charset_is_honoured(document, declaration, text, encoding):
    assert document("a.html", f"{declaration}<p>{text}".encode(encoding)).text == text


def test_a_page_as_a_summary_loses_its_boilerplate(tmp_path):
    files = {"t/a.txt": "One.", "t/summary.html": f"<p>{STORY[0]}<footer>{ASIDE}</footer><p>{STORY[1]}"}
    [summary] = read_corpus(write_files(tmp_path, files), Options(), "").topics["t"].summaries
    assert summary.content.text == "\n\n".join(STORY[:2])


def test_reading_a_page_opens_no_connection(document, monkeypatch):
    attempts = []
    monkeypatch.setattr(socket.socket, "connect", lambda *arguments: attempts.append(arguments))
    monkeypatch.setattr(socket, "getaddrinfo", lambda *arguments: attempts.append(arguments))
    page = document("a.html", f"<link rel=canonical href=https://news.invalid/a>{ARTICLE}")
    assert (page.url, attempts) == ("https://news.invalid/a", [])


def test_a_page_without_an_article_is_read_without_a_warning(caplog):
    assert read_page(b"<footer>Closed today.</footer>", "page.html").text == "Closed today."
    assert not caplog.records
