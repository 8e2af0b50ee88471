"""The text of an OpenDocument text file as it prints with tracked changes accepted."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import replace

from lxml.etree import _Element as Element

from wherefrom.errors import Refusal
from wherefrom.reading import markdown
from wherefrom.reading.formats.equations import mathml_equation
from wherefrom.reading.formats.packages import Package, attribute, children, number, tag_of
from wherefrom.reading.texts import FileText, Paragraph, joined
from wherefrom.reading.typography import Piece, Position, in_font, line_of, note_mark

# Deleted text, comments, a picture's description and data, a pronunciation guide, and a list's old numbers.
NOT_TEXT = {"tracked-changes", "annotation", "desc", "binary-data", "ruby-text", "number", "script", "forms"}
SPACING = {"s": " ", "tab": "\t", "line-break": "\n"}
TEXT_PROPERTIES = ("display", "text-position", "font-name", "font-family", "text-line-through-style")

# The formatting in force, by the name of its attribute.
Look = dict[str, str]


def open_document(data: bytes, place: str, kind: str) -> tuple["OpenDocument", Element]:
    """The file and its body, which is of the kind `text` or `spreadsheet`."""
    package = Package(data, place)
    manifest = package.part("META-INF/manifest.xml")
    if manifest is not None and manifest.find(".//{*}encryption-data") is not None:
        raise Refusal(f"{place} is protected by a password. Save it without one.")
    content, shared = package.part("content.xml"), package.part("styles.xml")
    body = None if content is None else content.find(f"{{*}}body/{{*}}{kind}")
    if content is None or body is None:
        raise Refusal(f"{place} is not an OpenDocument {kind} file.")
    return OpenDocument(package, [part for part in (shared, content) if part is not None]), body


def read_odt(data: bytes, place: str) -> FileText:
    document, body = open_document(data, place, "text")
    package, parts = document.package, document.parts
    text = joined([*document.paragraphs(body), *document.notes])
    headers = (header for part in parts for header in part.iter("{*}header", "{*}header-first"))
    return replace(
        text,
        title=document.title or package.stated("meta.xml", "title"),
        date=package.stated("meta.xml", "creation-date"),
        date_source="file properties",
        masthead=joined(line for header in headers for line in document.paragraphs(header)).text,
    )


class OpenDocument:
    def __init__(self, package: Package, parts: list[Element]) -> None:
        self.package, self.parts = package, parts
        self.title = ""
        self.styles = {attribute(style, "name"): style for part in parts for style in part.iter("{*}style")}
        self.fonts = {
            attribute(font, "name"): attribute(font, "font-family")
            for part in parts
            for font in part.iter("{*}font-face")
        }
        self.looks: dict[str, Look] = {}
        self.notes: list[Paragraph] = []
        # What a paragraph's frames hold, which follows it.
        self.anchored: list[Paragraph] = []

    def paragraphs(self, parent: Element, is_item: bool = False) -> Iterator[Paragraph]:
        for child in children(parent):
            tag = tag_of(child)
            if tag in NOT_TEXT or (tag == "section" and _is_hidden(child)):
                continue
            if tag in ("p", "h"):
                earlier, self.anchored = self.anchored, []
                paragraph = self._paragraph(child, is_item)
                anchored, self.anchored = self.anchored, earlier
                yield from (paragraph, *anchored)
            elif tag == "table-row":
                yield from map(Paragraph, markdown.table_row(list(self._cells(child))))
            elif tag == "table-of-content":
                yield from (Paragraph(line.text, is_boilerplate=True) for line in self.paragraphs(child))
            else:
                yield from self.paragraphs(child, is_item or tag == "list-item")

    def cell_text(self, cell: Element) -> str:
        """A spreadsheet's cell, whose own style holds for its lines."""
        look = self._style(attribute(cell, "style-name"))
        return "\n".join(line_of(self._pieces(line, look)) for line in cell.iterfind("{*}p"))

    def _cells(self, row: Element) -> Iterator[list[str]]:
        for cell in children(row):
            yield [line.text for line in self.paragraphs(cell) if line.text and tag_of(cell) == "table-cell"]

    def _style(self, name: str) -> Look:
        if name not in self.looks:
            self.looks[name] = {}  # Ends a style that is its own parent.
            if name and (style := self.styles.get(name)) is not None:
                base, properties = (
                    self._style(attribute(style, "parent-style-name")),
                    style.find("{*}text-properties"),
                )
                own = {key: value for key in TEXT_PROPERTIES if (value := attribute(properties, key))}
                if font := own.get("font-family") or self.fonts.get(own.get("font-name", "")):
                    own["font-name"] = font
                self.looks[name] = base | own | {"names": f"{base.get('names', '')} {name} "}
        return self.looks[name]

    def _paragraph(self, element: Element, is_item: bool) -> Paragraph:
        if any(attribute(mark, "is-hidden") == "true" for mark in element.iter("{*}hidden-paragraph")):
            return Paragraph("")
        look = self._style(attribute(element, "style-name"))
        pieces, styles = list(self._pieces(element, look)), look.get("names", "")
        level = number(attribute(element, "outline-level"), 1) if tag_of(element) == "h" else 0
        if found := re.search(r" (?:Heading_20_(\d)|Title|Subtitle) ", styles):
            level = level or int(found[1] or 1)
        if " Title " in styles:
            self.title = self.title or markdown.block(pieces)[:1000]
        return Paragraph(markdown.block(pieces, level, is_item, is_code="Preformatted" in styles))

    def _pieces(self, parent: Element, look: Look) -> Iterator[Piece]:
        yield _text(parent.text, look)
        for child in children(parent):
            tag = tag_of(child)
            if tag in ("span", "a"):
                yield from self._pieces(child, look | self._style(attribute(child, "style-name")))
            elif _is_seen(look) and tag not in NOT_TEXT and attribute(child, "is-hidden") != "true":
                yield from self._inline(child, tag, look)
            yield _text(child.tail, look)

    def _inline(self, element: Element, tag: str, look: Look) -> Iterator[Piece]:
        if tag in SPACING:
            yield Piece(SPACING[tag] * min(number(attribute(element, "c"), 1), 100))
        elif tag == "note":
            label = element.findtext("{*}note-citation") or "*"
            text = joined(self.paragraphs(element)).text
            self.notes.append(Paragraph(f"{note_mark(label)} {text}"))
            yield Piece(label, "note")
        elif tag == "note-ref":
            yield Piece(element.text or "", "note")
        elif ":drawing:" in str(element.tag):
            for embedded in element.iterfind("{*}object"):
                part = self.package.part(posixpath.normpath(f"{attribute(embedded, 'href')}/content.xml"))
                for equation in (embedded if part is None else part).iter("{*}math"):
                    yield Piece(mathml_equation(equation))
            framed = list(self.paragraphs(element))
            self.anchored += framed
        else:
            yield from self._pieces(element, look)


def _is_hidden(section: Element) -> bool:
    """Outright, or by a condition that held when the file was saved."""
    return attribute(section, "display") == "none" or attribute(section, "is-hidden") == "true"


def _is_seen(look: Look) -> bool:
    return look.get("display") != "none" and look.get("text-line-through-style", "none") == "none"


def _text(text: str | None, look: Look) -> Piece:
    if not text or not _is_seen(look):
        return Piece("")
    # "super", "sub", or a percentage of the font's height; then the size.
    shift = look.get("text-position", "0").partition(" ")[0].partition(".")[0].rstrip("%")
    height = {"super": 1, "sub": -1}.get(shift) or number(shift)
    position: Position = "raised" if height > 0 else "lowered" if height < 0 else "normal"
    return Piece(in_font(re.sub(r"[ \t\r\n]+", " ", text), look.get("font-name", "")), position)
