"""A Word file's blocks, each letter traced to its element."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from lxml.etree import _Element as Element

from wherefrom.reading.formats.packages import attribute, children, number, tag_of
from wherefrom.reading.formats.word import NOT_TEXT, Leaf, Look, WordFile, is_on, purpose_of, runs_on
from wherefrom.reading.typography import subscript, superscript
from wherefrom.writing.building import BlockBuilder, Traced, row_blocks
from wherefrom.writing.records import OwnNote, Style, TablePlace
from wherefrom.writing.remarks import is_automatic_footnote

STYLES: dict[str, Style] = {"b": "bold", "i": "italic", "u": "underline"}
WRAPPERS = ("sdt", "sdtContent", "customXml")
NOTE_MARKS = ("footnoteReference", "endnoteReference")
# In the Symbol font.
COMMA = "F02C"
PICTURES = {"blip": "embed", "imagedata": "id"}


class Letter(NamedTuple):
    """The place of a character in the text that an element gives."""

    element: Element
    offset: int = 0


class WordDraft(WordFile):
    def __init__(self, data: bytes, place: str) -> None:
        super().__init__(data, place)
        folder, file = posixpath.split(self.main)
        links = children(self.package.part(posixpath.join(folder, "_rels", f"{file}.rels")))
        self._targets = {link.get("Id"): link.get("Target", "") for link in links}
        self._numbering = _Numbering(self.entries("numbering"))
        self._boxes: list[Element] = []
        self._tables = 0
        # What an earlier check added is replaced by the next, so it is no part of the draft.
        self.earlier_footnotes = {
            key: self.notes.pop(key)
            for key, note in list(self.notes.items())
            if key[0] == "footnote" and is_automatic_footnote("".join(note.itertext("{*}t")))
        }
        self._commas = {comma_before(mark) for mark in self.root.iter("{*}footnoteReference")}
        self.traced = list(self._blocks(self.root))

    def own_notes(self) -> Iterator[OwnNote]:
        for key, label in list(self.labels.items()):
            text = " ".join(" ".join(one.text for one in self.paragraphs(self.notes[key])).split())
            yield OwnNote(label or f"{key[0]}-{key[1]}", text)

    def read_text_box(self, box: Element) -> None:
        self._boxes.append(box)

    def _blocks(self, parent: Element) -> Iterator[Traced[Letter]]:
        leaves: list[Leaf] = []
        for child in children(parent):
            tag = tag_of(child)
            if tag == "p":
                leaves += (leaf for leaf in self.leaves(child) if leaf.element not in self._commas)
                if not runs_on(child):
                    yield from self._paragraph_blocks(leaves, self.look_of(child))
                    leaves = []
            elif tag == "tbl":
                yield from self._paragraph_blocks(leaves, {})
                leaves = []
                yield from self._table(child)
            elif tag not in NOT_TEXT:
                yield from self._blocks(child)
        yield from self._paragraph_blocks(leaves, {})

    def _table(self, table: Element) -> Iterator[Traced[Letter]]:
        self._tables += 1
        own = self._tables
        rows = (row for row in within(table, "tr") if row.find("{*}trPr/{*}del") is None)
        for at, row in enumerate(rows):
            cells = list(within(row, "tc"))
            spans = (number(attribute(cell.find("{*}tcPr/{*}gridSpan"), "val"), 1) for cell in cells)
            place = TablePlace(own, at, None, tuple(min(max(span, 1), 63) for span in spans))
            yield from row_blocks([list(self._blocks(cell)) for cell in cells], place)

    def _paragraph_blocks(self, leaves: list[Leaf], look: Look) -> Iterator[Traced[Letter]]:
        """The paragraph, and then what its text boxes hold."""
        level, is_item, is_code, is_contents = purpose_of(look)
        block = BlockBuilder[Letter]()
        for position, group in groupby(leaves, lambda leaf: leaf.piece.position):
            self._add(block, list(group), position, is_heading=bool(level))
        if block.insets or "".join(block.pieces).strip():
            if is_code or is_contents:
                yield block.finish("code" if is_code else "contents")
            elif level:
                yield block.finish("heading", min(level, 6))
            elif is_item:
                yield block.finish("item", *self._numbering.next(look))
            else:
                yield block.finish("quote" if look.get("name", "").endswith("quote") else "paragraph")
        boxes, self._boxes = self._boxes, []
        for box in boxes:
            yield from self._blocks(box)

    def _add(self, block: BlockBuilder[Letter], leaves: list[Leaf], position: str, is_heading: bool) -> None:
        raw = shown = "".join(leaf.piece.text for leaf in leaves)
        if position == "raised":
            shown = superscript(raw, "".join(block.pieces[-3:]))
            if shown != raw and shown.strip().startswith("["):
                block.inset("raised", raw, Letter(leaves[0].element))
                return
        elif position == "lowered":
            shown = subscript(raw)
        # 10⁶ must not be checked as 106. What has no such letters keeps its position as formatting.
        shown, at = shown if len(shown) == len(raw) else raw, 0
        for element, piece, look in leaves:
            tag, text = tag_of(element), shown[at : at + len(piece.text)]
            at += len(text)
            if position == "note":
                key = tag.removesuffix("Reference"), attribute(element, "id")
                if key in self.notes:
                    block.inset("note", text or "-".join(key), Letter(element))
            elif tag in PICTURES:
                self._picture(block, element)
            elif text:
                styles = list(self._styles(element, look, is_heading))
                if shown == raw and position != "normal":
                    styles.append(("raised" if position == "raised" else "lowered", ""))
                block.add(text, (Letter(element, offset) for offset in range(len(text))), styles)

    def _picture(self, block: BlockBuilder[Letter], picture: Element) -> None:
        link = self.links.get(attribute(picture, PICTURES[tag_of(picture)]))
        drawing = next(picture.iterancestors("{*}drawing"), None)
        about = None if drawing is None else drawing.find(".//{*}docPr")
        description = "" if about is None else about.get("descr", "")
        block.inset("image", " ".join(description.split()), Letter(picture), link.part if link else "")

    def _styles(self, element: Element, look: Look, is_heading: bool) -> Iterator[tuple[Style, str]]:
        link = next(element.iterancestors("{*}hyperlink"), None)
        if target := self._targets.get(attribute(link, "id")):
            yield "link", target
        for name, style in STYLES.items():
            if is_on(look, name) and not (name == "b" and is_heading) and not (name == "u" and target):
                yield style, ""


class _Numbering:
    """Counts the items of each list as Word would."""

    def __init__(self, entries: list[Element]) -> None:
        self.definitions = {
            attribute(entry, "abstractNumId"): entry for entry in entries if tag_of(entry) == "abstractNum"
        }
        self.lists = {attribute(entry, "numId"): entry for entry in entries if tag_of(entry) == "num"}
        self.counts: dict[str, dict[int, int]] = defaultdict(dict)

    def next(self, look: Look) -> tuple[int, str]:
        """The depth and marker of the next item that looks so."""
        name, depth = look.get("numPr", ""), min(max(number(look.get("ilvl")), 0), 8)
        level = self._level(name, depth)
        counts = self.counts[name] = {at: count for at, count in self.counts[name].items() if at <= depth}
        # The styles "List Bullet 2" and so on are lists of their own that only look nested.
        shown = max(depth + 1, min(number(look.get("name", "").rpartition(" ")[2]), 5))
        if level is None or attribute(level.find("{*}numFmt"), "val") in ("bullet", "none"):
            return shown, ""
        counts[depth] = counts.get(depth, number(attribute(level.find("{*}start"), "val"), 1) - 1) + 1
        return shown, f"{counts[depth]}."

    def _level(self, name: str, depth: int) -> Element | None:
        if (used := self.lists.get(name)) is None:
            return None
        levels = children(self.definitions.get(attribute(used.find("{*}abstractNumId"), "val")))
        return next((level for level in levels if attribute(level, "ilvl") == str(depth)), None)


def comma_before(mark: Element) -> Element | None:
    """The symbol that keeps a footnote's mark apart from the one before it."""
    run = mark.getparent()
    before = None if run is None else run.getprevious()
    symbol = None if before is None else before.find("{*}sym")
    return symbol if attribute(symbol, "char") == COMMA else None


def within(parent: Element | None, tag: str) -> Iterator[Element]:
    for child in children(parent):
        if tag_of(child) == tag:
            yield child
        elif tag_of(child) in WRAPPERS:
            yield from within(child, tag)
