"""A new Word file, for a draft that came in another format."""

import io
import zipfile
from collections.abc import Iterable, Iterator, Sequence

from lxml.etree import _Element as Element

from wherefrom.reading.formats.word import WordFile
from wherefrom.writing.building import cell_spans
from wherefrom.writing.editing import EditedBlock
from wherefrom.writing.layout import (
    SAFE_LINK,
    GridRow,
    StyledText,
    last_filled_cell,
    stretches,
    tables_and_runs,
)
from wherefrom.writing.records import Inset, OwnNote, TextBlock
from wherefrom.writing.remarks import Remarks
from wherefrom.writing.word.notes import Annotations
from wherefrom.writing.word.output import add_closing
from wherefrom.writing.word.parts import Parts
from wherefrom.writing.word.template import BLANK_PARTS, TEXT_WIDTH

PARAGRAPH_STYLES = {"quote": "Quote", "code": "Code", "item": "ListParagraph"}
# In the order that the schema wants.
RUN_SETTINGS = {
    "link": ("rStyle", "Hyperlink"),
    "code": ("rStyle", "CodeText"),
    "bold": ("b", "1"),
    "italic": ("i", "1"),
    "struck": ("strike", "1"),
    "underline": ("u", "single"),
    "raised": ("vertAlign", "superscript"),
    "lowered": ("vertAlign", "subscript"),
}


def new_word(
    blocks: Sequence[EditedBlock],
    own_notes: Sequence[OwnNote],
    remarks: Sequence[Remarks],
    closing: Sequence[str],
) -> bytes:
    blank = io.BytesIO()
    with zipfile.ZipFile(blank, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, xml in BLANK_PARTS.items():
            archive.writestr(name, xml)
    parts = Parts(blank.getvalue(), WordFile(blank.getvalue(), "The new file"))
    writer = _Body(parts, dict(own_notes), remarks)
    section = parts.file.root[0][-1]
    for rows, run in tables_and_runs(blocks):
        for element in [writer.table(rows), parts.make("p")] if rows else writer.paragraphs(run):
            section.addprevious(element)
    add_closing(parts, closing)
    writer.notes.finish()
    return parts.saved()


class _Body:
    def __init__(self, parts: Parts, own_notes: dict[str, str], remarks: Sequence[Remarks]) -> None:
        self.parts, self.make, self.notes = parts, parts.make, Annotations(parts)
        self.own_notes, self.remarks = own_notes, remarks
        self.lists = 1
        self.links: dict[str, str] = {}

    def paragraphs(self, blocks: Iterable[EditedBlock]) -> Iterator[Element]:
        make = self.make
        lists: dict[int, tuple[str, int]] = {}
        for edited in blocks:
            block = edited.block
            style = f"Heading{block.level}" if block.kind == "heading" else PARAGRAPH_STYLES.get(block.kind)
            look = make("pPr", make("pStyle", val=style or "Normal"))
            if block.kind == "item":
                look.append(self._numbering(block, lists))
            elif block.kind == "rule":
                look.append(make("pBdr", make("bottom", val="single", sz="4", space="1", color="808080")))
            content, at = list(self._runs(block, 0, 0, opening=True)), 0
            for number, start, end in edited.sentences:
                content += self._runs(block, at, start)
                runs = list(self._runs(block, start, end))
                opening, ending = self.notes.marks(self.remarks[number])
                content += [*([] if opening is None else [opening]), *runs, *ending]
                at = end
            yield make("p", look, *content, *self._runs(block, at, len(block.text)))

    def table(self, rows: Sequence[GridRow]) -> Element:
        make, columns = self.make, max(sum(row.widths) for row in rows)
        look = make("tblPr", make("tblStyle", val="TableGrid"), make("tblW", w="5000", type="pct"))
        table = make(
            "tbl",
            look,
            make("tblGrid", *(make("gridCol", w=str(TEXT_WIDTH // columns)) for _ in range(columns))),
        )
        for at, row in enumerate(rows):
            is_head = at == 0 and len(rows) > 1 and row.whole is not None
            cells = (
                self._cells(row.whole, is_head)
                if row.whole
                else [list(self.paragraphs(c)) for c in row.cells]
            )
            cells += [[]] * (columns - len(cells))
            table.append(make("tr", *(make("tc", *(cell or [make("p")])) for cell in cells)))
        return table

    def _cells(self, edited: EditedBlock, is_head: bool) -> list[list[Element]]:
        make, row, style = self.make, edited.block, "TableHeading" if is_head else "TableText"
        cells = [
            make("p", make("pPr", make("pStyle", val=style)), *self._runs(row, *span, opening=True))
            for span in cell_spans(row.text)
        ]
        for sentence in edited.sentences:
            opening, ending = self.notes.marks(self.remarks[sentence.number])
            if opening is not None:
                cells[0].insert(1, opening)
            cells[last_filled_cell(row.text)].extend(ending)
        return [[cell] for cell in cells]

    def _numbering(self, item: TextBlock, lists: dict[int, tuple[str, int]]) -> Element:
        """A list goes on while its numbers do. `lists` has the id and last number of each depth."""
        make, depth, key = self.make, min(item.level, 9) - 1, "1"
        if label := item.marker.strip("()."):
            count = int(label) if label.isdecimal() else ord(label[0]) - ord("a") + 1
            key, last = lists.get(depth, ("", -2))
            if count != last + 1:
                key = self._new_list(depth, count, "2" if label.isdecimal() else "3")
            lists[depth] = key, count
        return make("numPr", make("ilvl", val=str(depth)), make("numId", val=key))

    def _new_list(self, depth: int, start: int, definition: str) -> str:
        make, numbering = self.make, self.parts.edit("numbering")
        assert numbering is not None
        self.lists += 1
        restart = make("lvlOverride", make("startOverride", val=str(start)), ilvl=str(depth))
        numbering.append(make("num", make("abstractNumId", val=definition), restart, numId=str(self.lists)))
        return str(self.lists)

    def _runs(self, block: TextBlock, start: int, end: int, opening: bool = False) -> Iterator[Element]:
        for piece in stretches(block, start, end, opening=opening):
            if isinstance(piece, StyledText):
                yield self._stretch(piece)
            elif piece.kind == "note":
                yield self.notes.footnote(self.own_notes.get(piece.text, ""))
            elif piece.kind != "hidden":
                yield self._inset(piece)

    def _inset(self, inset: Inset) -> Element:
        if inset.kind != "image":
            return self._run(inset.text, [inset.kind])
        # A Markdown file only names its pictures, and nothing is fetched.
        return self._run(f"[Picture: {inset.text or inset.target[:100]}]", ["italic"])

    def _stretch(self, stretch: StyledText) -> Element:
        target = next((one.target for one in stretch.emphases if SAFE_LINK.fullmatch(one.target)), "")
        run = self._run(
            stretch.text, [one.style for one in stretch.emphases if target or one.style != "link"]
        )
        if not target:
            return run
        if target not in self.links:
            self.links[target] = self.parts.link("hyperlink", target, is_external=True)
        link = self.make("hyperlink", run)
        link.set(f"{{{self.parts.link_space}}}id", self.links[target])
        return link

    def _run(self, text: str, styles: Sequence[str]) -> Element:
        settings = dict(setting for style, setting in RUN_SETTINGS.items() if style in styles)
        run = self.make(
            "r", self.make("rPr", *(self.make(tag, val=value) for tag, value in settings.items()))
        )
        for at, line in enumerate(text.split("\n")):
            run.extend([self.make("br"), self.parts.text(line)] if at else [self.parts.text(line)])
        return run
