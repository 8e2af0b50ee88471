"""What a page says about itself: its title, address and date."""

import re
from collections.abc import Iterator

from lxml.html import HtmlElement

from wherefrom.reading.dating import UPDATED, FoundDate, date_in_name, exact_date, stated_date
from wherefrom.reading.formats.web.blocks import PageBlock
from wherefrom.reading.texts import Paragraph

# The names of a <meta> element, without their prefix and punctuation. The surer ones come first.
DATE_NAMES = (
    re.compile(r"(?:first|original)?(?:publi(?:shed|sh|cation)(?:date|time|at|on)?|pubdate|datepublished)$"),
    re.compile(
        r"(?:^|dc|dcdate|dcterms|citation|online|sailthru|article|display|post|release)(?:date|issued)$|^pdate$"
    ),
)
# A pattern copes with the invalid JSON that many sites write.
LINKED_DATE = re.compile(r'"datePublished"\s*:\s*"([^"]{8,40})"')
DATE_CLASS = re.compile(
    r"date|publish|posted|timestamp|byline|(?<![a-z])(?:time|meta)(?![a-z])", re.IGNORECASE
)
LONGEST = 1000
NONE = FoundDate("", "")


def title_of(page: HtmlElement) -> str:
    titles = [
        *page.xpath("//meta[@property='og:title']/@content"),
        *page.xpath("//title[not(ancestor::svg)]/text()"),
    ]
    titles.append(page.xpath("string(//h1)"))
    return next((" ".join(title.split())[:LONGEST] for title in titles if title.strip()), "")


def url_of(page: HtmlElement) -> str:
    urls = page.xpath("//link[@rel='canonical']/@href | //meta[@property='og:url']/@content")
    return next((str(url) for url in urls if re.fullmatch(rf"https?://\S{{1,{LONGEST}}}", url)), "")


def metadata_date(page: HtmlElement) -> FoundDate:
    date = next(filter(None, map(exact_date, _metadata(page))), "")
    return FoundDate(date, "metadata") if date else NONE


def creation_date(page: HtmlElement) -> FoundDate:
    """What a word processor writes into a page that it saves."""
    dates = (
        meta.get("content", "") for meta in page.iter("meta") if "created" in meta.get("name", "").lower()
    )
    return FoundDate(next(dates, ""), "file properties")


def _metadata(page: HtmlElement) -> Iterator[str]:
    named = [
        (re.sub("[^a-z]", "", meta.get(key).lower()), meta.get("content", ""))
        for meta in page.iter("meta")
        for key in ("property", "name", "itemprop")
        if key in meta.attrib
    ]
    yield from (content for name, content in named if DATE_NAMES[0].search(name))
    for script in page.xpath("//script[@type='application/ld+json']/text()"):
        yield from LINKED_DATE.findall(script.replace("\\/", "/"))
    yield from (content for name, content in named if DATE_NAMES[1].search(name))
    for element in page.xpath("//*[contains(@itemprop, 'datePublished') or @pubdate]")[:1]:
        yield element.get("datetime") or element.get("content") or element.text_content()


def shown_date(blocks: list[PageBlock], paragraphs: list[Paragraph], url: str) -> FoundDate:
    """The date beside the headline. Those of teasers, comments and the banner lie elsewhere."""
    body = [at for at, one in enumerate(paragraphs) if not one.is_boilerplate]
    start = next((at for at in body if len(blocks[at].text) > 100 and blocks[at].text[0] not in "#|"), None)
    start = (body or [0])[-1] if start is None else start
    headlines = [at for at in range(start + 1) if blocks[at:] and blocks[at].text.startswith("# ")]
    top = headlines[-1] if headlines else max(min([start, *body]) - 3, 0)
    below, above = blocks[top : start + 1][:25], blocks[max(top - 2, 0) : top]
    home = next(blocks[start].element.iterancestors("article"), None) if blocks else None
    # Blogs sign and date a post at its foot.
    foot = blocks[body[-1] : body[-1] + 3] if body else []
    for block in [*below, *(block for block in [*above, *foot] if home in block.element.iterancestors())]:
        if date := _marked_date(block):
            return FoundDate(date, "under the title")
        if not UPDATED.search(block.text) and (found := stated_date(block.text.removeprefix("- "))):
            return found
    if date := date_in_name(re.sub(r"/(\d{4})/(\w{1,3})/(\d\d?)/", r"/\1-\2-\3/", url)):
        return FoundDate(date, "metadata")
    return stated_date("\n".join(block.text for block in below)) or NONE


def _marked_date(block: PageBlock) -> str:
    if len(block.text) > 200 or UPDATED.match(block.text):
        return ""
    for element in block.element.iter("time", "abbr", "span", "a", block.element.tag):
        if element is not block.element and element.tag == block.element.tag:
            break  # An inner block, which has its own turn.
        names = element.get("class", "")
        if (element.tag == "time" or DATE_CLASS.search(names)) and not re.search("modif|^updat", names):
            written = (element.get("datetime"), element.get("title"), element.text_content()[:100])
            if date := next(filter(None, (exact_date(text or "") for text in written)), ""):
                return date
    return ""
