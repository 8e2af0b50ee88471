"""Which of a page's blocks are its article.

trafilatura finds the article, but its text loses structure and some lines, so it only votes on our blocks.
"""

import logging
import re
import unicodedata
import warnings
from collections import Counter
from contextlib import suppress
from itertools import chain

from lxml import etree
from lxml.html import HtmlElement

from wherefrom.reading.formats.web.blocks import PageBlock
from wherefrom.reading.texts import Paragraph
from wherefrom.text.blocks import is_terminated

with warnings.catch_warnings():
    # Its downloader, which is never used, would warn of a missing proxy library.
    warnings.filterwarnings("ignore", "SOCKS support")
    import trafilatura
# It logs "discarding data" for a page without an article, whose text is kept all the same.
logging.getLogger("trafilatura").setLevel(logging.CRITICAL)

# trafilatura's time grows faster than the page. One this large is a report, not an article among teasers.
MOST_ELEMENTS = 20_000
FURNITURE_TAGS = {"aside", "footer", "dialog", "form"}
FURNITURE_ROLES = {"complementary", "contentinfo", "banner", "dialog", "alertdialog"}
FURNITURE_NAME = re.compile(
    r"(?<![a-z])(?:cookies?|consent|gdpr|onetrust|cookiebot|newsletter|subscribe|subscription|signup|paywall"
    r"|share|sharing|sharebar|social|related|recommended|recommendations|teasers?|promo|trending|popular"
    r"|most-?read|outbrain|taboola|comments?|disqus|sidebar|breadcrumbs?|footer|advert|advertisement|ads?"
    r"|sponsored|modal|popup|disclaimer|signature)(?![a-z])"
)
# Names that describe an element's subject or surroundings, such as tag-social-media or has-comments.
DESCRIPTION = re.compile(r"(?<!\S)(?:tag|category|topic|has|no|with|is)-\S+")
LETTERS = re.compile(r"[\W_]+")
SAMPLE = 24


def classify(blocks: list[PageBlock], page: HtmlElement) -> list[Paragraph]:
    found = _found_by_trafilatura(blocks, page)
    furniture = _in_furniture(blocks, found, page)
    chosen = [is_found and not is_furniture for is_found, is_furniture in zip(found, furniture, strict=True)]
    if not any(chosen):
        return without_furniture(blocks, page)
    # What stands beside the article's paragraphs belongs to it, unless it only links elsewhere.
    homes = {
        _home(block) for block, is_in in zip(blocks, chosen, strict=True) if is_in and len(block.text) > 50
    }
    places = [at for at, is_in in enumerate(chosen) if is_in]
    links = [2 * block.linked > len(block.text) for block in blocks]
    texts = [at for at in places if len(blocks[at].text) > 50 and not links[at]] or places
    for at, block in enumerate(blocks):
        if links[at]:
            chosen[at] &= texts[0] <= at <= texts[-1] or block.element.tag == "h1" or _home(block) in homes
        elif not (chosen[at] or furniture[at]):
            is_headline = block.element.tag == "h1" and at < places[-1]
            is_inside = places[0] < at < places[-1] or block.element.tag in ("p", "li", "tr")
            is_amid_text = texts[0] < at < texts[-1] and is_terminated(block.text)
            chosen[at] = is_headline or is_amid_text or (is_inside and _home(block) in homes)
    return [Paragraph(block.text, not is_in) for block, is_in in zip(blocks, chosen, strict=True)]


def without_furniture(blocks: list[PageBlock], page: HtmlElement) -> list[Paragraph]:
    furniture = _in_furniture(blocks, [True] * len(blocks), page)
    return [Paragraph(block.text, is_in) for block, is_in in zip(blocks, furniture, strict=True)]


def _found_by_trafilatura(blocks: list[PageBlock], page: HtmlElement) -> list[bool]:
    document = None
    if blocks and page.xpath("count(//*)") <= MOST_ELEMENTS:
        with suppress(RecursionError):
            document = trafilatura.bare_extraction(page, include_comments=False, fast=True)
    if not isinstance(document, trafilatura.settings.Document):
        return [False] * len(blocks)
    whole = _key("".join(document.body.itertext()))
    lines = {
        _key("".join(line.itertext())) for line in document.body.iter("p", "head", "item", "row", "quote")
    }
    starts = {whole[at : at + SAMPLE] for at in range(len(whole))} if len(whole) > 100_000 else whole
    found = []
    for block in blocks:
        key = _key(block.text)
        samples = [
            key[at : at + SAMPLE] for at in range(0, len(key) - SAMPLE + 1, max(SAMPLE, len(key) // 8))
        ]
        found.append(bool(key) and (key in lines or 2 * sum(s in starts for s in samples) > len(samples)))
    return found


def _in_furniture(blocks: list[PageBlock], found: list[bool], page: HtmlElement) -> list[bool]:
    """Whether each block lies in an element that calls itself a notice, a sidebar or the like.

    Wrappers carry such names too, so one that holds the headline and text, or nearly all text, is doubted.
    """
    sizes: Counter[HtmlElement] = Counter()
    for block, is_found in zip(blocks, found, strict=True):
        sizes[block.element] += len(block.text) * is_found
    for _, element in etree.iterwalk(page, ("end",)):
        if element in sizes and element is not page:
            sizes[element.getparent()] += sizes[element]
    headline = next((block.element for block in blocks if block.element.tag == "h1"), None)
    wrappers = set() if headline is None else set(headline.iterancestors())
    inside: set[HtmlElement] = set()
    for element in page.iter():
        if element.getparent() in inside or (
            _is_named_furniture(element)
            and sizes[element] < (0.3 if element in wrappers else 0.8) * sizes[page]
        ):
            inside.add(element)
    return [block.element in inside for block in blocks]


def _is_named_furniture(element: HtmlElement) -> bool:
    if element.tag == "header" and not element.xpath("ancestor::article | ancestor::main | .//h1"):
        return element.getparent().tag != "section"
    if not element.attrib:
        return element.tag in FURNITURE_TAGS
    # A heading's or a section's id is often made from its words, as in "related-work".
    name = element.get("id", "") if element.tag in ("div", "ul", "ol", "p") else ""
    names = re.sub(r"(?<=[a-z])(?=[A-Z])", "-", f"{element.get('class', '')} {name}").lower()
    if "footnote" in names or element.get("role", "").startswith("doc-"):
        return False
    is_marked = element.tag in FURNITURE_TAGS or element.get("role") in FURNITURE_ROLES
    return (
        is_marked
        or element.get("id") == "comments"
        or bool(FURNITURE_NAME.search(DESCRIPTION.sub("", names)))
    )


def _home(block: PageBlock) -> HtmlElement:
    """The element that holds the block among its neighbours, seen through lists, tables and quotations."""
    for element in chain([block.element], block.element.iterancestors()):
        if element.tag in ("div", "section", "article", "main", "body", "td", "header", "figure"):
            return element
    return block.element


def _key(text: str) -> str:
    return LETTERS.sub("", unicodedata.normalize("NFC", text))
