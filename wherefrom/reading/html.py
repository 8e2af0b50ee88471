"""The readable text of a web page."""

from collections.abc import Mapping

from lxml import etree

from wherefrom.errors import Refusal
from wherefrom.reading import markdown

MAX_DEPTH = 2000
UNSEEN = {"script", "style", "template", "noscript", "svg", "iframe", "select", "button", "nav"}
UNSEEN_ROLES = {"navigation", "contentinfo", "search"}
HEADINGS = {f"h{level}": level for level in range(1, 7)}
BLOCKS = {
    *("p", "div", "section", "article", "main", "header", "footer", "aside", "blockquote", "body"),
    *("ul", "ol", "li", "dl", "dt", "dd", "table", "caption", "tr", "td", "th", "pre", "hr"),
    *("figure", "figcaption", "address", "details", "summary", "form", "center", "title"),
    *HEADINGS,
}
LINE_BREAK = "\0"  # Cannot occur in decoded text.
DATE_NAMES = {"article:published_time", "date", "dc.date", "datepublished"}


def read_html(text: str, place: str) -> tuple[str, dict[str, str]]:
    """The page as Markdown, and its title and date."""
    page = _Page(place)
    parser = etree.HTMLParser(target=page, encoding="utf-8", huge_tree=True)
    if text.strip():
        etree.fromstring(text.encode(), parser)
    return markdown.join_blocks(page.containers[0]), page.about


class _Page:
    """Receives the parser's events, which are balanced however untidy the page is."""

    def __init__(self, place: str) -> None:
        self.place = place
        self.about: dict[str, str] = {}
        self.containers: list[list[str]] = [[]]  # The page's blocks, then each open cell's.
        self.rows: list[list[list[str]]] = []
        self.pieces: list[str] = []
        self.depth = self.unseen = self.preformatted = self.level = 0
        self.bullet = ""

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise Refusal(f"{self.place}: elements are nested more than {MAX_DEPTH:,} deep.")
        hidden = "hidden" in attributes or attributes.get("role") in UNSEEN_ROLES
        if self.unseen or hidden or tag in UNSEEN or (tag == "footer" and self.depth <= 4):
            self.unseen += 1
        elif tag == "br":
            self.pieces.append(LINE_BREAK)
        elif tag == "meta":
            if (attributes.get("property") or attributes.get("name", "")).lower() in DATE_NAMES:
                self.about.setdefault("date", " ".join(attributes.get("content", "").split())[:100])
        elif tag in BLOCKS:
            self._open_block(tag)

    def _open_block(self, tag: str) -> None:
        self._flush()
        self.level = HEADINGS.get(tag, self.level)
        self.preformatted += tag == "pre"
        if tag == "li":
            self.bullet = "- "
        elif tag == "tr":
            self.rows.append([])
        elif tag in ("td", "th"):
            self.containers.append([])

    def end(self, tag: str) -> None:
        self.depth -= 1
        if self.unseen:
            self.unseen -= 1
        elif tag == "title":
            self.about.setdefault("title", "".join(self.pieces))
            self.pieces.clear()
        elif tag in BLOCKS:
            self._close_block(tag)

    def _close_block(self, tag: str) -> None:
        self._flush()
        self.preformatted -= tag == "pre"
        if tag in HEADINGS:
            self.level = 0
        elif tag == "li":
            self.bullet = ""
        elif tag == "tr":
            self.containers[-1] += markdown.table_row(self.rows.pop())
        elif tag in ("td", "th"):
            cell = self.containers.pop()
            if self.rows:
                self.rows[-1].append(cell)
            else:
                self.containers[-1] += cell

    def data(self, text: str) -> None:
        if not self.unseen:
            self.pieces.append(text)

    def close(self) -> None:
        self._flush()

    def _flush(self) -> None:
        lines = "".join(self.pieces).split(LINE_BREAK)
        self.pieces.clear()
        text = "\n".join(" ".join(line.split()) for line in lines).strip()
        if not text:
            return
        if self.preformatted:
            text = markdown.code("\n".join(lines))
        elif self.level:
            text = markdown.heading(text, self.level)
        self.containers[-1].append(self.bullet + text if not self.preformatted else text)
        self.bullet = ""
