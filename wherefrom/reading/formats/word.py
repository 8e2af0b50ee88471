"""The text of a Word file as it prints with tracked changes accepted."""

import re
from collections.abc import Iterator
from dataclasses import replace

from lxml.etree import _Element as Element

from wherefrom.errors import Refusal
from wherefrom.reading import markdown
from wherefrom.reading.formats.drawings import linked_blocks
from wherefrom.reading.formats.equations import office_equation
from wherefrom.reading.formats.packages import Package, attribute, children, number, tag_of
from wherefrom.reading.texts import FileText, Paragraph, joined
from wherefrom.reading.typography import Piece, Position, in_font, note_mark

SPACING = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# Moved or deleted text, the second copy of a text box, a pronunciation guide, and settings.
NOT_TEXT = {"moveFrom", "del", "Fallback", "rt", "pPr", "rPr", "sdtPr"}
UNSEEN = ("vanish", "strike", "dstrike")
POSITIONS: dict[str, Position] = {"superscript": "raised", "subscript": "lowered"}
PROPERTIES = "docProps/core.xml"

# The formatting in force, by the name of its element.
Look = dict[str, str]


def read_word(data: bytes, place: str) -> FileText:
    package = Package(data, place)
    main = package.main_part("word/document.xml")
    root = package.part(main)
    if root is None or tag_of(root) in ("presentation", "workbook"):
        raise Refusal(f"{place} is not a Word file.")
    document = _WordFile(package, main)
    text = joined([*document.paragraphs(root), *document.cited_notes()])
    return replace(
        text,
        title=document.title or package.stated(PROPERTIES, "title"),
        date=package.stated(PROPERTIES, "created"),
        date_source="file properties",
        masthead=joined(document.headers()).text,
    )


class _WordFile:
    def __init__(self, package: Package, main: str) -> None:
        self.package, self.links = package, package.links(main)
        self.title = ""
        self.styles = {attribute(style, "styleId"): style for style in self._entries("styles")}
        self.looks: dict[str, Look] = {}
        self.notes = {
            (kind, attribute(note, "id")): note
            for kind in ("footnote", "endnote")
            for note in self._entries(f"{kind}s")
        }
        self.labels: dict[tuple[str, str], str] = {}
        # What a paragraph's text boxes and charts hold, which follows it.
        self.anchored: list[Paragraph] = []
        self.in_field_code: list[bool] = []

    def paragraphs(self, parent: Element) -> Iterator[Paragraph]:
        pieces: list[Piece] = []
        for child in children(parent):
            tag = tag_of(child)
            if tag == "p":
                look = self._style(attribute(child.find("{*}pPr/{*}pStyle"), "val"))
                pieces += self._pieces(child, look)
                # A paragraph whose end was deleted runs on into the next.
                if child.find("{*}pPr/{*}rPr/{*}del") is None:
                    yield self._paragraph(pieces, look | _look(child.find("{*}pPr")))
                    anchored, self.anchored, pieces = self.anchored, [], []
                    yield from anchored
            elif tag == "tr":
                yield from map(Paragraph, markdown.table_row(list(self._cells(child))))
            elif tag in ("oMath", "oMathPara"):
                yield Paragraph(office_equation(child))
            elif tag not in NOT_TEXT:
                yield from self.paragraphs(child)
        yield Paragraph(markdown.block(pieces))

    def cited_notes(self) -> Iterator[Paragraph]:
        for key, label in list(self.labels.items()):
            blocks = [block.text for block in self.paragraphs(self.notes[key]) if block.text]
            if blocks and label:
                blocks[0] = f"{note_mark(label)} {blocks[0]}"
            yield from map(Paragraph, blocks)

    def headers(self) -> Iterator[Paragraph]:
        for link in self.links.values():
            if link.kind == "header" and (header := self.package.part(link.part)) is not None:
                yield from self.paragraphs(header)

    def _entries(self, kind: str) -> list[Element]:
        name = next((link.part for link in self.links.values() if link.kind == kind), f"word/{kind}.xml")
        return children(self.package.part(name))

    def _style(self, name: str) -> Look:
        if name not in self.looks:
            self.looks[name] = {}  # Ends a style that is based on itself.
            if name and (style := self.styles.get(name)) is not None:
                base = self._style(attribute(style.find("{*}basedOn"), "val"))
                own = {"name": attribute(style.find("{*}name"), "val").lower()}
                self.looks[name] = base | own | _look(style.find("{*}pPr")) | _look(style.find("{*}rPr"))
        return self.looks[name]

    def _cells(self, row: Element) -> Iterator[list[str]]:
        for child in children(row):
            if tag_of(child) == "tc":
                yield [paragraph.text for paragraph in self.paragraphs(child) if paragraph.text]
                # A cell across columns keeps those after it under their headers.
                span = number(attribute(child.find("{*}tcPr/{*}gridSpan"), "val"), 1)
                if child.getnext() is not None:
                    yield from [[]] * (min(span, 63) - 1)
            elif tag_of(child) in ("sdt", "sdtContent", "customXml"):
                yield from self._cells(child)

    def _paragraph(self, pieces: list[Piece], look: Look) -> Paragraph:
        style = look.get("name", "")
        level = (number(look.get("outlineLvl"), 9) + 1) % 10
        if found := re.fullmatch(r"heading (\d)|(?:sub)?title", style):
            level = int(found[1] or 1)
        if style == "title":
            self.title = self.title or markdown.block(pieces)[:1000]
        is_item = look["numPr"] != "0" if "numPr" in look else style.startswith("list ")
        is_code = bool(re.search(r"\bcode\b|preformatted", style))
        text = markdown.block(pieces, level, is_item, is_code)
        return Paragraph(text, is_boilerplate=bool(re.fullmatch(r"(?:toc|contents) \d", style)))

    def _pieces(self, parent: Element, look: Look) -> Iterator[Piece]:
        for child in children(parent):
            tag = tag_of(child)
            if tag == "r":
                own = _look(child.find("{*}rPr"))
                in_force = look | self._style(own.get("rStyle", "")) | own
                if all(in_force.get(name, "0") in ("0", "false", "off") for name in UNSEEN):
                    yield from self._pieces(child, in_force)
            elif tag in ("oMath", "oMathPara"):
                yield Piece(office_equation(child))
            elif tag == "fldChar":
                self._field(attribute(child, "fldCharType"))
            elif tag in NOT_TEXT or any(self.in_field_code):
                continue
            elif tag == "txbxContent":
                earlier, self.anchored = self.anchored, []
                self.anchored = [*earlier, *self.paragraphs(child)]
            elif tag in ("relIds", "chart"):
                self.anchored += map(Paragraph, linked_blocks(child, self.package, self.links))
            elif len(child):
                yield from self._pieces(child, look)
            else:
                yield self._piece(child, tag, look)

    def _piece(self, element: Element, tag: str, look: Look) -> Piece:
        if tag in ("footnoteReference", "endnoteReference"):
            key = tag.removesuffix("Reference"), attribute(element, "id")
            has_own_mark = attribute(element, "customMarkFollows") in ("1", "true", "on")
            if key in self.notes:
                self.labels.setdefault(key, "" if has_own_mark else str(len(self.labels) + 1))
            return Piece(self.labels.get(key, ""), "note")
        if tag == "sym" and re.fullmatch("[0-9A-Fa-f]{2,4}", code := attribute(element, "char")):
            text = in_font(chr(int(code, 16)), attribute(element, "font"))
        elif tag == "t":
            text = in_font(element.text or "", look.get("rFonts", ""))
        else:
            return Piece(SPACING.get(tag, ""))
        if re.fullmatch("(?:foot|end)note (?:reference|anchor)", look.get("name", "")) and text.isalnum():
            return Piece(text, "note")
        # Text can also be moved by hand, in half points. A whole line that is moved is only layout.
        shift = number(look.get("position")) if len(text) <= 3 else 0
        moved: Position = "raised" if shift >= 4 else "lowered" if shift <= -4 else "normal"
        return Piece(text, POSITIONS.get(look.get("vertAlign", ""), moved))

    def _field(self, mark: str) -> None:
        """A field is its code and then its result. The result of a field within a code is not shown."""
        if mark != "begin":
            del self.in_field_code[-1:]
        if mark != "end":
            self.in_field_code.append(mark == "begin")


def _look(properties: Element | None) -> Look:
    look = {}
    for child in children(properties):
        tag = tag_of(child)
        if tag == "rFonts":
            if font := attribute(child, "ascii") or attribute(child, "asciiTheme"):
                look[tag] = font
        else:
            look[tag] = attribute(child.find("{*}numId") if tag == "numPr" else child, "val") or "1"
    return look
