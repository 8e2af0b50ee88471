import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import html
from markdown_it import MarkdownIt

from reader.exports import plain, web_link
from tests.reader.support import attributed_topic, tree, url

HOSTILE = '<img src=x onerror="alert(1)"> [a](javascript:alert(1)) </style></title><script>x</script>'


def test_markdown_has_footnotes_and_verdicts(checked, guest):
    response = guest.get(url("api:reader-export", checked, "md"), headers={"accept": "text/markdown"})
    assert response["Content-Disposition"] == 'attachment; filename="storm-alpha.md"'
    assert [line for line in response.text.splitlines() if line] == [
        "# The storm",
        "The harbour wall collapsed.[^1]",
        "About 450 homes in Zandor lost power.",
        "A harbour cat won a prize for bravery.[^1]",
        "Ferries sailed again.[^2]",
        "## To check",
        "- “About 450 homes in Zandor lost…” Automatic verdict: contradicted. "
        "The source says 300: “About 300 homes lost power.” (Storm hits, 1 Mar 2024).",
        "- “A harbour cat won a prize…” Automatic verdict: unsupported.",
        "- “Ferries sailed again.” Automatic verdict: partly supported. No source says “again”.",
        "*Dataset: news. Summary: alpha. Citations: fused. Exported from Wherefrom.*",
        "[^1]: “The harbour wall collapsed overnight.” — "
        "[Storm hits](<https://news.example.org/storm>), 1 Mar 2024",
        "[^2]: “Ferries sailed again on Tuesday.” — Toll rises, 5 Mar 2024",
    ]


def test_footnotes_without_verdicts_do_not_pass_for_support(topic, guest):
    assert "4 of 4 sentences have no verdict" in guest.get(url("reader-export", topic, "md")).text


def test_html_links_each_number_to_its_note(topic, guest):
    page = tree(guest.get(url("reader-export", topic, "html")))
    notes = [page.get_element_by_id(href[1:]) for href in page.xpath("//sup/a/@href")]
    assert [note.getparent().index(note) + 1 for note in notes] == [1, 2, 1, 3]
    assert " ".join(notes[1].text_content().split()) == "“About 300 homes lost power.” Storm hits, 1 Mar 2024"


def test_text_stays_text(desk):
    about = {"title": HOSTILE, "date": HOSTILE, "stream": HOSTILE, "url": "javascript:alert(1)"}
    topic = attributed_topic('<b>"?#%', [{"id": "d", "text": HOSTILE, **about}], [HOSTILE], title=HOSTILE)
    markdown = desk.get(url("reader-export", topic, "md")).text
    for page in (
        tree(desk.get(url("reader-topic", topic))).get_element_by_id("reader"),
        tree(desk.get(url("reader-export", topic, "html"))),
        html.fromstring(MarkdownIt().render(markdown)),
    ):
        assert page.text_content().count(HOSTILE) >= 3
        assert not page.xpath(".//img | .//script | .//b | .//a[starts-with(@href, 'javascript')]")


SIGNS = st.sampled_from([*"\\`*_[]()<>#|~&!-+=:.;\n 1a", "&amp;", "1. ", "    ", "http://a.b"])


@given(st.lists(SIGNS, max_size=12).map("".join).filter(str.strip))
def test_escaped_markdown_renders_as_what_was_written(text):
    rendered = html.fromstring(
        MarkdownIt().enable(["table", "strikethrough"]).render(f"Before\n{plain(text)}")
    )
    assert (rendered.tag, len(rendered), rendered.text) == ("p", 0, f"Before\n{' '.join(text.split())}")


@pytest.mark.parametrize(
    "address", ["javascript:x", "data:text/html,x", "//example.org", "file:///x", "http://"]
)
def test_only_web_addresses_are_linked(address):
    assert web_link(address) == ""


def test_an_address_cannot_end_its_link():
    assert web_link('HTTPS://example.org/a>"\\?b=%20') == "HTTPS://example.org/a%3E%22%5C?b=%20"
