"""A Word draft handed back as the same file."""

from collections.abc import Sequence
from copy import deepcopy

from lxml.etree import _Element as Element

from wherefrom.reading.formats.packages import attribute, children, tag_of
from wherefrom.writing.building import Traced
from wherefrom.writing.editing import EditedBlock
from wherefrom.writing.layout import paired
from wherefrom.writing.remarks import Remarks
from wherefrom.writing.word.blocks import Letter, WordDraft, within
from wherefrom.writing.word.notes import Annotations
from wherefrom.writing.word.parts import Parts, remove
from wherefrom.writing.word.runs import BlockRuns, above

# A paragraph or row that still has one of these is emptied, not removed.
KEPT = (
    *("t", "delText", "drawing", "pict", "object", "oMath", "fldChar", "br", "sectPr"),
    *("commentRangeStart", "commentRangeEnd", "commentReference", "footnoteReference", "endnoteReference"),
    *("moveFromRangeStart", "moveFromRangeEnd", "moveToRangeStart", "moveToRangeEnd", "permStart", "permEnd"),
)


def amended_word(
    data: bytes,
    name: str,
    blocks: Sequence[EditedBlock],
    remarks: Sequence[Remarks],
    closing: Sequence[str],
    clean: bool,
) -> bytes:
    draft = WordDraft(data, name)
    parts = Parts(data, draft)
    notes = Annotations(parts)
    notes.remove_footnotes(draft.earlier_footnotes)
    if clean:
        notes.remove_comments()
    else:
        notes.remove_automatic_comments()
    boxes: set[Element] = set()
    for edited, traced in paired(blocks, draft.traced):
        said = [
            one for one in edited.sentences if remarks[one.number].footnote or remarks[one.number].comment
        ]
        if not edited.changes and not said:
            continue
        runs = BlockRuns(traced, parts)
        if edited.changes:
            boxes.update(box for one in runs.paragraphs for box in one.iterancestors("{*}txbxContent"))
            _edit(runs, edited, traced, notes)
        for number, start, end in said:
            runs.surround(start, end, *notes.marks(remarks[number]))
    for box in boxes:
        _mirror(box)
    add_closing(parts, closing)
    notes.finish()
    return parts.saved()


def add_closing(parts: Parts, lines: Sequence[str]) -> None:
    make, body = parts.make, parts.file.root.find("{*}body")
    if body is None:
        return
    section = body.find("{*}sectPr")
    for at, line in enumerate(lines):
        rule = make("pBdr", make("top", val="single", sz="4", space="6", color="808080"))
        look = make("pPr", rule, make("spacing", before="360")) if at == 0 else make("pPr")
        paragraph = make("p", look, make("r", make("rPr", make("sz", val="18")), parts.text(line)))
        (body.append if section is None else section.addprevious)(paragraph)


def _edit(runs: BlockRuns, edited: EditedBlock, traced: Traced[Letter], notes: Annotations) -> None:
    runs.apply(edited.changes)
    for letter in (traced.insets[at] for at in edited.dropped):
        if (tag := tag_of(letter.element)).endswith("Reference"):
            notes.remove_footnotes([(tag.removesuffix("Reference"), attribute(letter.element, "id"))])
        else:
            runs.remove_inset(letter)
    if not edited.is_removed:
        return
    if runs.row is not None:
        _remove_row(runs.row)
        return
    for paragraph in runs.paragraphs:
        # A cell or text box must keep a paragraph, and so must the gap between two tables.
        beside = (paragraph.getprevious(), paragraph.getnext())
        if _is_empty(paragraph) and any(one is not None and tag_of(one) == "p" for one in beside):
            _remove_keeping_bookmarks(paragraph)


def _remove_row(row: Element) -> None:
    table = above(row, "tbl")
    if table is not None and _is_empty(row):
        _remove_keeping_bookmarks(row if len(list(within(table, "tr"))) > 1 else table)


def _is_empty(element: Element) -> bool:
    found = element.iter(*(f"{{*}}{tag}" for tag in KEPT))
    return all(tag_of(one) == "t" and not (one.text or "").strip() for one in found)


def _remove_keeping_bookmarks(element: Element) -> None:
    for mark in list(element.iter("{*}bookmarkStart", "{*}bookmarkEnd")):
        element.addprevious(mark)
    remove(element)


def _mirror(box: Element) -> None:
    """Word keeps a second copy of a text box for older programs."""
    if (choice := above(box, "Choice")) is None:
        return
    for fallback in choice.itersiblings("{*}Fallback"):
        pairs = zip(choice.iter(box.tag), list(fallback.iter(box.tag)), strict=False)
        for copy in (copy for first, copy in pairs if first is box):
            copy[:] = [deepcopy(one) for one in children(box)]
