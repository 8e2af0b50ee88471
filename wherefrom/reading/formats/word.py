"""The text of a Word file as it prints with tracked changes accepted."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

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


class Leaf(NamedTuple):
    """An element that is seen, with its text and formatting."""

    element: Element
    piece: Piece
    look: Look


class Purpose(NamedTuple):
    """What a paragraph's style makes it. A heading has a level."""

    level: int
    is_item: bool
    is_code: bool
    is_contents: bool


def read_word(data: bytes, place: str) -> FileText:
    document = WordFile(data, place)
    package = document.package
    text = joined([*document.paragraphs(document.root), *document.cited_notes()])
    return replace(
        text,
        title=document.title or package.stated(PROPERTIES, "title"),
        date=package.stated(PROPERTIES, "created"),
        date_source="file properties",
        masthead=joined(document.headers()).text,
    )


class WordFile:
    def __init__(self, data: bytes, place: str) -> None:
        self.package = Package(data, place)
        self.main = self.package.main_part("word/document.xml")
        root = self.package.part(self.main)
        if root is None or tag_of(root) in ("presentation", "workbook"):
            raise Refusal(f"{place} is not a Word file.")
        self.root, self.links = root, self.package.links(self.main)
        self.title = ""
        self.styles = {attribute(style, "styleId"): style for style in self.entries("styles")}
        self.looks: dict[str, Look] = {}
        self.notes = {
            (kind, attribute(note, "id")): note
            for kind in ("footnote", "endnote")
            for note in self.entries(f"{kind}s")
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
                pieces += (leaf.piece for leaf in self.leaves(child))
                if not runs_on(child):
                    yield self._paragraph(pieces, self.look_of(child))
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

    def look_of(self, paragraph: Element) -> Look:
        return self._style_of(paragraph) | _look(paragraph.find("{*}pPr"))

    def leaves(self, paragraph: Element) -> Iterator[Leaf]:
        return self._leaves(paragraph, self._style_of(paragraph))

    def read_text_box(self, box: Element) -> None:
        earlier, self.anchored = self.anchored, []
        self.anchored = [*earlier, *self.paragraphs(box)]

    def entries(self, kind: str) -> list[Element]:
        name = next((link.part for link in self.links.values() if link.kind == kind), f"word/{kind}.xml")
        return children(self.package.part(name))

    def _style_of(self, paragraph: Element) -> Look:
        return self._style(attribute(paragraph.find("{*}pPr/{*}pStyle"), "val"))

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
        if look.get("name") == "title":
            self.title = self.title or markdown.block(pieces)[:1000]
        level, is_item, is_code, is_contents = purpose_of(look)
        return Paragraph(markdown.block(pieces, level, is_item, is_code), is_boilerplate=is_contents)

    def _leaves(self, parent: Element, look: Look) -> Iterator[Leaf]:
        for child in children(parent):
            tag = tag_of(child)
            if tag == "r":
                own = _look(child.find("{*}rPr"))
                in_force = look | self._style(own.get("rStyle", "")) | own
                if not any(is_on(in_force, name) for name in UNSEEN):
                    yield from self._leaves(child, in_force)
            elif tag in ("oMath", "oMathPara"):
                yield Leaf(child, Piece(office_equation(child)), look)
            elif tag == "fldChar":
                self._field(attribute(child, "fldCharType"))
            elif tag in NOT_TEXT or any(self.in_field_code):
                continue
            elif tag == "txbxContent":
                self.read_text_box(child)
            elif tag in ("relIds", "chart"):
                self.anchored += map(Paragraph, linked_blocks(child, self.package, self.links))
            elif len(child) and tag != "blip":
                yield from self._leaves(child, look)
            else:
                yield Leaf(child, self._piece(child, tag, look), look)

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


def purpose_of(look: Look) -> Purpose:
    style = look.get("name", "")
    level = (number(look.get("outlineLvl"), 9) + 1) % 10
    if found := re.fullmatch(r"heading (\d)|(?:sub)?title", style):
        level = int(found[1] or 1)
    is_item = look["numPr"] != "0" if "numPr" in look else style.startswith("list ")
    is_code = bool(re.search(r"\bcode\b|preformatted", style))
    return Purpose(level, is_item, is_code, bool(re.fullmatch(r"(?:toc|contents) \d", style)))


def runs_on(paragraph: Element) -> bool:
    """A paragraph whose end was deleted runs on into the next."""
    return paragraph.find("{*}pPr/{*}rPr/{*}del") is not None


def is_on(look: Look, name: str) -> bool:
    return look.get(name, "0") not in ("0", "false", "off", "none")


def _look(properties: Element | None) -> Look:
    look = {}
    for child in children(properties):
        tag = tag_of(child)
        if tag == "rFonts":
            if font := attribute(child, "ascii") or attribute(child, "asciiTheme"):
                look[tag] = font
        else:
            if tag == "numPr":
                look["ilvl"] = attribute(child.find("{*}ilvl"), "val")
            look[tag] = attribute(child.find("{*}numId") if tag == "numPr" else child, "val") or "1"
    return look
