"""A page's headings, paragraphs, list items, table rows and code, as light Markdown."""

from typing import NamedTuple

from lxml import etree
from lxml.html import HtmlElement

from wherefrom.reading import markdown
from wherefrom.reading.typography import Piece, in_font

HEADINGS = {f"h{level}": level for level in range(1, 7)}
BLOCKS = {
    *("p", "div", "section", "article", "main", "header", "footer", "aside", "blockquote", "body", "html"),
    *("ul", "ol", "li", "dl", "dt", "dd", "table", "caption", "tr", "td", "th", "pre", "hr", "dialog"),
    *("figure", "figcaption", "address", "details", "summary", "form", "center", "fieldset", "legend"),
    *HEADINGS,
}
LINE_BREAK = "\0"  # Cannot occur in decoded text.


class PageBlock(NamedTuple):
    text: str
    element: HtmlElement
    # How many of its characters are the text of links.
    linked: int = 0


def blocks_of(page: HtmlElement) -> list[PageBlock]:
    writer = _BlockWriter()
    for event, element in etree.iterwalk(page, ("start", "end")):
        if event == "start":
            writer.start(element)
        else:
            writer.end(element)
        writer.add(element.text if event == "start" else element.tail)
    return writer.containers[0]


class _BlockWriter:
    def __init__(self) -> None:
        self.containers: list[list[PageBlock]] = [[]]  # The page's blocks, then each open cell's.
        self.rows: list[list[list[PageBlock]]] = []
        self.open: list[HtmlElement] = []
        self.pieces: list[str] = []
        self.preformatted = self.level = self.in_link = self.linked = 0
        self.is_item = False

    def add(self, text: str | None) -> None:
        if text:
            self.pieces.append(text)
            self.linked += len(text.strip()) if self.in_link else 0

    def start(self, element: HtmlElement) -> None:
        tag = element.tag
        if tag == "br":
            self.pieces.append(LINE_BREAK)
        elif tag == "a":
            self.in_link += "href" in element.attrib
        elif tag in BLOCKS:
            self._flush()
            self.open.append(element)
            self.level = HEADINGS.get(tag, self.level)
            self.preformatted += tag == "pre"
            self.is_item |= tag == "li"
            if tag == "tr":
                self.rows.append([])
            elif tag in ("td", "th"):
                self.containers.append([])

    def end(self, element: HtmlElement) -> None:
        tag = element.tag
        if tag == "a":
            self.in_link -= "href" in element.attrib
        elif tag in BLOCKS:
            self._flush()
            self.open.pop()
            self.preformatted -= tag == "pre"
            self.level = 0 if tag in HEADINGS else self.level
            self.is_item &= tag != "li"
            if tag == "tr":
                self._end_row(element)
            elif tag in ("td", "th") and self.rows:
                self.rows[-1].append(self.containers.pop())
            elif tag in ("td", "th"):
                cell = self.containers.pop()
                self.containers[-1] += cell

    def _end_row(self, row: HtmlElement) -> None:
        cells = self.rows.pop()
        inner = [block for cell in cells for block in cell]
        texts = markdown.table_row([[block.text for block in cell] for cell in cells])
        # A table with a headline or several paragraphs in a cell only lays out the page.
        is_layout = any(len(cell) > 2 or (len(cell) > 1 and cell[0].text.startswith("#")) for cell in cells)
        if is_layout or texts == [block.text for block in inner]:
            self.containers[-1] += inner
        else:
            self.containers[-1].append(PageBlock(texts[0], row, sum(block.linked for block in inner)))

    def _flush(self) -> None:
        raw, linked = "".join(self.pieces), self.linked
        self.pieces.clear()
        self.linked = 0
        if not raw or raw.isspace():
            return
        lines = raw.split(LINE_BREAK)
        text = "\n".join(lines if self.preformatted else (" ".join(line.split()) for line in lines))
        # Two line breaks are how older pages end a paragraph.
        for part in [text] if self.preformatted else text.split("\n\n"):
            if block := markdown.block(
                [Piece(in_font(part, ""))], self.level, self.is_item, self.preformatted > 0
            ):
                self.containers[-1].append(PageBlock(block, self.open[-1], linked * len(part) // len(text)))
                self.is_item = False
