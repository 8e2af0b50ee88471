"""A web page: its article, and the rest of what it shows as boilerplate."""

import codecs
import re
from contextlib import suppress
from dataclasses import replace

from lxml import etree, html

from wherefrom.errors import Refusal
from wherefrom.reading.decoding import decode
from wherefrom.reading.formats.web import about, article, blocks, visible
from wherefrom.reading.texts import FileText, Paragraph, joined
from wherefrom.text.characters import check_text

MAX_DEPTH = 2000
MAX_TAGS = 2_000_000
DECLARATION = re.compile(
    rb"<!--.*?-->|<(?:meta|\?xml)\s[^<>]*?(?:charset|encoding)\s*=\s*[\"']?\s*([\w:-]+)", re.I | re.S
)
# Browsers read these labels as the larger encodings that pages labelled so really use.
SUPERSETS = {
    **{
        "ascii": "cp1252",
        "iso8859-1": "cp1252",
        "iso8859-9": "cp1254",
        "tis-620": "cp874",
        "gb2312": "gb18030",
    },
    **{"gbk": "gb18030", "shift_jis": "cp932", "euc_kr": "cp949", "big5": "big5hkscs"},
}
# Not allowed in an lxml tree, and not shown by a browser.
CONTROL = re.compile("[\x01-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def read_page(data: bytes, place: str) -> FileText:
    labels = (found[1] for found in DECLARATION.finditer(data[:16_000]) if found[1])
    page = _parse(declared_text(data, next(labels, b"").decode(), place), place)
    url, title = about.url_of(page), about.title_of(page)
    found, created = about.metadata_date(page), about.creation_date(page)
    visible.keep_visible(page)
    shown = blocks.blocks_of(page)
    paragraphs = article.classify(shown, page)
    found = found if found.source else about.shown_date(shown, paragraphs, url)
    date, source = found if found.source else created
    return replace(joined(paragraphs), title=title, url=url, date=date, date_source=source)


def read_fragment(text: str, place: str) -> list[Paragraph]:
    """The HTML of a mail, which is all content but for what it marks as a footer or a notice."""
    page = _parse(text, place)
    visible.keep_visible(page)
    return article.without_furniture(blocks.blocks_of(page), page)


def declared_text(data: bytes, label: str, place: str) -> str:
    """The text in its declared encoding. An editor that saves a page as UTF-8 leaves the old label."""
    if b"\0" not in data:
        with suppress(LookupError, UnicodeError):
            name = codecs.lookup(label.lower().removeprefix("x-").replace("windows-", "cp")).name
            with suppress(UnicodeDecodeError):
                if not name.startswith("iso2022"):
                    return data.decode("utf-8-sig")
            if not name.startswith("utf"):
                return check_text(data.decode(SUPERSETS.get(name, name)), place)
    return decode(data, place)


def _parse(text: str, place: str) -> html.HtmlElement:
    if text.count("<") > MAX_TAGS:
        raise Refusal(f"{place} holds more than {MAX_TAGS:,} tags. Split it.")
    parser = html.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True)
    # The parser would drop what follows these, which a browser shows.
    text = re.sub(r"(?i)</(?:body|html)\s*>", "", text)
    page = etree.fromstring(text.encode() or b" ", parser)
    if page is None:
        return html.Element("html")
    # Without a <body> tag, the parser leaves an <article> in the head.
    for head in page.findall("head"):
        head.tag = "div"
    depth = 0
    for event, element in etree.iterwalk(page, ("start", "end")):
        depth += 1 if event == "start" else -1
        if depth > MAX_DEPTH:
            raise Refusal(f"{place}: elements are nested more than {MAX_DEPTH:,} deep.")
        if event == "start":
            for name in ("text", "tail"):
                if (piece := getattr(element, name)) and CONTROL.search(piece):
                    setattr(element, name, CONTROL.sub(" ", piece))
    return page
