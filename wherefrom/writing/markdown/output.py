"""A checked draft as Markdown, with footnotes as GitHub and Pandoc write them."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise

from wherefrom.writing.building import Traced, cell_spans
from wherefrom.writing.editing import Change, EditedBlock, applied
from wherefrom.writing.layout import GridRow, last_filled_cell, paired, stretches, tables_and_runs
from wherefrom.writing.manuscripts import markdown_source
from wherefrom.writing.markdown.blocks import MarkdownDraft, Spot
from wherefrom.writing.markdown.earlier import COMMENT_LABEL, without_earlier_check
from wherefrom.writing.markdown.inline import Bit, escaped, inline_markdown, inset_markdown, opening
from wherefrom.writing.pictures import Pictures
from wherefrom.writing.records import Inset, OwnNote
from wherefrom.writing.remarks import Remarks


class _Notes:
    """Gives each sentence's marks, and keeps their texts for the end of the file."""

    def __init__(self, remarks: Sequence[Remarks], taken: Iterable[str]) -> None:
        self.remarks, self.taken = remarks, set(taken)
        self.counts = dict.fromkeys(("source", COMMENT_LABEL), 0)
        self.texts: list[str] = []

    def marks(self, number: int) -> str:
        own = self.remarks[number]
        return self._mark("source", own.footnote) + self._mark(COMMENT_LABEL, " ".join(own.comment))

    def _mark(self, kind: str, text: str) -> str:
        if not text:
            return ""
        self.counts[kind] += 1
        while (label := f"{kind}-{self.counts[kind]}") in self.taken:
            self.counts[kind] += 1
        self.texts.append(f"[^{label}]: {opening(escaped(text))}")
        return f"[^{label}]"


def new_markdown(
    blocks: Sequence[EditedBlock],
    own_notes: Sequence[OwnNote],
    remarks: Sequence[Remarks],
    closing: Sequence[str],
    pictures: Pictures,
) -> str:
    notes = _Notes(remarks, (note.label for note in own_notes))
    writer = _Writer(notes, lambda inset: inset_markdown(inset, pictures.url))
    parts = [writer.table(rows) if rows else writer.blocks(run) for rows, run in tables_and_runs(blocks)]
    own = [f"[^{label}]: {opening(escaped(text))}" for label, text in own_notes]
    return _joined([*parts, *_closing(closing), *own, *notes.texts])


def amended_markdown(
    text: str, blocks: Sequence[EditedBlock], remarks: Sequence[Remarks], closing: Sequence[str]
) -> str:
    """Only a paragraph or cell that was edited is written anew. The others only gain their marks."""
    source = without_earlier_check(markdown_source(text))
    draft = MarkdownDraft(source)
    notes = _Notes(remarks, (note.label for note, _ in draft.notes))
    tables = {one.block.place.table for one in blocks if one.block.place and not one.is_removed}
    changes = [
        change
        for edited, traced in paired(blocks, draft.traced)
        for change in _amend(source, edited, traced, notes, tables)
    ]
    body = applied(source, _apart(sorted(changes, key=lambda change: change[:2])), 0, len(source))
    ending = [*_closing(closing), *notes.texts]
    result = _joined([body + _open_fence(body), *ending]) if ending else body
    return result.replace("\n", "\r\n") if text.count("\r\n") * 2 > text.count("\n") else result


class _Writer:
    def __init__(self, notes: _Notes, inset: Callable[[Inset], str]) -> None:
        self.notes, self.inset = notes, inset

    def blocks(self, blocks: Sequence[EditedBlock]) -> str:
        parts, indents, before = [], [(0, 0)], ""
        for edited in blocks:
            block = edited.block
            if block.kind == "item":
                indents = [one for one in indents if one[0] < max(block.level, 1)]
                marker = (f"{int(label)}." if (label := block.marker.strip("().")).isdecimal() else "1.")[-9:]
                lead = " " * indents[-1][1] + (f"{marker} " if block.marker else "- ")
                indents.append((block.level, len(lead)))
                # Only a list that starts at 1 may follow its parent's line directly.
                is_tight = before == "item" and (len(indents) == 2 or not block.marker or marker == "1.")
                parts.append(("\n" if is_tight else "\n\n") + lead + opening(self.text(edited)))
            else:
                indents = [(0, 0)]
                parts.append("\n\n" + self._block(edited))
            before = block.kind
        return "".join(parts).strip("\n")

    def table(self, rows: Sequence[GridRow]) -> str:
        lines = []
        for row in rows:
            cells = (
                self.cells(row.whole) if row.whole else ["<br>".join(map(self.text, c)) for c in row.cells]
            )
            lines.append(
                [text for cell, n in zip(cells, row.widths, strict=True) for text in [cell, *[""] * (n - 1)]]
            )
        width = max(map(len, lines))
        lines.insert(1, ["---"] * width)
        return "\n".join("| " + " | ".join(line + [""] * (width - len(line))) + " |" for line in lines)

    def cells(self, edited: EditedBlock) -> list[str]:
        row = edited.block
        cells = [self._inline(stretches(row, *span, opening=True)) for span in cell_spans(row.text)]
        for sentence in edited.sentences:
            cells[last_filled_cell(row.text)] += self.notes.marks(sentence.number)
        return [re.sub(r"(?<!\\)\|", r"\\|", cell.strip()) for cell in cells]

    def text(self, edited: EditedBlock) -> str:
        block, at = edited.block, 0
        bits: list[Bit | Inset] = [*stretches(block, 0, 0, opening=True)]
        for number, _, end in edited.sentences:
            if marks := self.notes.marks(number):
                # Code can hold no mark.
                end = max(
                    [end, *(one.end for one in block.emphases if one.style == "code" and one.start < end)]
                )
                bits += [*stretches(block, at, end), marks]
                at = end
        bits += stretches(block, at, len(block.text))
        # A line that began with an HTML comment would be hidden whole.
        bits.sort(key=lambda bit: isinstance(bit, Inset) and bit.kind == "hidden")
        return self._inline(bits).strip()

    def code_marks(self, edited: EditedBlock) -> str:
        """Code can hold no marks, so they follow it."""
        return "".join(self.notes.marks(one.number) for one in edited.sentences)

    def _inline(self, bits: Iterable[Bit | Inset]) -> str:
        return inline_markdown((self.inset(bit) if isinstance(bit, Inset) else bit for bit in bits), "<br>")

    def _block(self, edited: EditedBlock) -> str:
        block = edited.block
        if block.kind == "code":
            fence = "`" * max([2, *map(len, re.findall("`+", block.text))]) + "`"
            return f"{fence}\n{block.text}\n{fence}\n\n{self.code_marks(edited)}".rstrip()
        if block.kind == "heading":
            return "#" * block.level + " " + opening(self.text(edited))
        return "---" if block.kind == "rule" else "> " * (block.kind == "quote") + opening(self.text(edited))


def _amend(
    source: str, edited: EditedBlock, traced: Traced[Spot], notes: _Notes, tables: set[int]
) -> Iterator[Change]:
    """`tables` are those that keep a row."""
    block = edited.original
    spots = [spot for spot in (*traced.letters, *traced.insets) if spot]
    if not spots:
        return
    start, end = min(spot.start for spot in spots), max(spot.end for spot in spots)
    kept = [spot for at, spot in enumerate(traced.insets) if at not in edited.dropped]
    as_written = {
        id(inset): _inset_source(source, inset, spot)
        for inset, spot in zip(edited.block.insets, kept, strict=True)
    }
    writer = _Writer(notes, lambda inset: as_written[id(inset)])
    line_start = source.rfind("\n", 0, start) + 1
    line_end = _line_end(source, end)
    if block.kind == "code":
        yield from _amended_code(source, edited, start, end, writer.code_marks(edited))
    elif edited.is_removed and block.kind == "row" and block.place and block.place.row == 0:
        # A table needs its head, and the rule under it needs a table.
        if block.place.table in tables:
            yield Change(_row_start(source, line_start), line_end, "|  " * len(cell_spans(block.text)) + "|")
        else:
            yield _removal(source, line_start, _line_end(source, line_end + 1), False)
    elif edited.is_removed and not (block.place and block.place.column is not None):
        yield _removal(source, line_start, line_end, block.kind == "heading")
        if block.kind == "item":
            yield from _outdented(source, line_start, line_end)
    elif edited.changes and block.kind == "row":
        yield Change(_row_start(source, line_start), line_end, f"| {' | '.join(writer.cells(edited))} |")
    elif edited.changes:
        # Even an escaped bar would turn an underlined heading into a table.
        text = (
            writer.text(edited).replace("\\|", "&#124;") if block.kind == "heading" else writer.text(edited)
        )
        yield Change(start, end, text if block.place else opening(text))
    else:
        for number, _, last in edited.sentences:
            if marks := notes.marks(number):
                at = _after(traced, last)
                # A bracket or colon straight after a mark would make it a link or a definition.
                yield Change(at, at, marks + "\\" * source.startswith(("(", ":"), at))


def _line_end(source: str, at: int) -> int:
    return len(source) if (end := source.find("\n", at)) < 0 else end


def _row_start(source: str, line_start: int) -> int:
    """After the indent or the signs of a quotation."""
    return next(at for at in range(line_start, len(source)) if source[at] not in " >")


def _inset_source(source: str, inset: Inset, spot: Spot) -> str:
    """A picture keeps its title or reference, unless markup around it is caught up in its place."""
    written = source[spot.start : spot.end]
    if inset.kind == "hidden":
        return inset.text
    is_alone = written.startswith("![") and written.endswith((")", "]")) and written.count("](") < 2
    return written if inset.kind == "image" and is_alone else inset_markdown(inset, str)


def _after(traced: Traced[Spot], end: int) -> int:
    """The place in the file after the letter before `end`, and after its own notes."""
    text = traced.block.text
    while end > 1 and (traced.letters[end - 1] is None or text[end - 1].isspace()):
        end -= 1
    insets = zip(traced.block.insets, traced.insets, strict=True)
    spots = [traced.letters[end - 1], *(spot for one, spot in insets if one.at == end and one.kind == "note")]
    return max(spot.end for spot in spots if spot)


def _amended_code(source: str, edited: EditedBlock, start: int, end: int, marks: str) -> Iterator[Change]:
    indent = re.sub("[^>\t]", " ", source[source.rfind("\n", 0, start) + 1 : start])
    if edited.changes:
        yield Change(start, end, edited.block.text.replace("\n", "\n" + indent))
    if marks:
        fence = re.compile(r"\s*?\n([ >]*)(?:`{3,}|~{3,}) *(?=\n|\Z)").match(source, end)
        lead = fence[1] if fence else ""
        at = fence.end() if fence else end
        gap = f"\n{lead.rstrip()}"
        has_gap = source.startswith(gap + "\n", at) or not source[at : at + 2].strip()
        yield Change(at, at, f"{gap}\n{lead}{marks}" + gap * (not has_gap))


def _removal(source: str, start: int, end: int, is_heading: bool) -> Change:
    """Whole lines go, and with them one of the two blank lines that would meet."""
    if is_heading and (underline := re.compile(r"\n {0,3}(?:=+|-+) *(?=\n|\Z)").match(source, end)):
        end = end if source[start:end].lstrip().startswith("#") else underline.end()
    stands_alone = source.startswith("\n\n", end) and (start == 0 or source.endswith("\n\n", 0, start))
    return Change(start, min(end + 1 + stands_alone, len(source)), "")


def _outdented(source: str, start: int, end: int) -> Iterator[Change]:
    """What was nested in a removed item moves up to its place, where deep spaces would make it code."""
    own = len(source[start:end]) - len(source[start:end].lstrip())
    step = 0
    for line in re.compile(r"^([ \t]*)\S", re.MULTILINE).finditer(source, end):
        if len(line[1]) <= own:
            return
        step = step or len(line[1]) - own
        yield Change(max(line.end(1) - step, line.start() + own), line.end(1), "")


def _apart(changes: Sequence[Change]) -> Iterator[Change]:
    for before, change in pairwise([Change(0, 0, ""), *changes]):
        start = max(change.start, before.end)
        yield Change(start, max(change.end, start), change.text)


def _open_fence(body: str) -> str:
    """What closes a block of code that runs to the end of the file, and would swallow the footnotes."""
    fence = ""
    for found in re.finditer(r"^(`{3,}|~{3,})(.*)", body, re.MULTILINE):
        if not fence and not (found[1][0] == "`" and "`" in found[2]):
            fence = found[1]
        elif fence and found[1].startswith(fence) and not found[2].strip():
            fence = ""
    return fence and "\n" * (not body.endswith("\n")) + fence


def _closing(lines: Sequence[str]) -> list[str]:
    return ["---", *(opening(escaped(line)) for line in lines)] if lines else []


def _joined(parts: Iterable[str]) -> str:
    return "\n\n".join(part.rstrip("\n") for part in parts if part.strip()) + "\n"
