"""A draft as HTML, for a page or a file. All of the draft's own text is escaped."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from html import escape
from itertools import groupby

from wherefrom.writing.building import cell_spans
from wherefrom.writing.editing import EditedBlock, edited_blocks
from wherefrom.writing.layout import SAFE_LINK, GridRow, last_filled_cell, stretches, tables_and_runs
from wherefrom.writing.records import CurrentSentence, Emphasis, Inset, Manuscript, TextBlock

TAGS = {"bold": "strong", "italic": "em", "underline": "u", "raised": "sup", "lowered": "sub", "code": "code"}


@dataclass(frozen=True)
class Dressing:
    """What a page adds to a sentence: attributes for its element, and trusted HTML at its end."""

    attributes: Mapping[str, str]
    ending: str = ""


def draft_html(
    manuscript: Manuscript,
    sentences: Sequence[CurrentSentence],
    dress: Callable[[int], Dressing],
    *,
    top_heading: int = 1,
    picture: Callable[[str], str] = lambda target: "",
) -> str:
    """The draft with each sentence in a `<span>`, or in a `<tr>` if it is a row of a table.

    `dress` gets a sentence's place in `sentences`. `picture` gives an image's URL, if it is shown.
    """
    writer = _Markup(dress, top_heading, picture)
    parts = [
        writer.table(rows) if rows else writer.blocks(blocks)
        for rows, blocks in tables_and_runs(edited_blocks(manuscript, sentences))
    ]
    notes = (f"<li><sup>{escape(label)}</sup> {escape(text)}</li>" for label, text in manuscript.notes)
    return "\n".join(parts) + (f'\n<ul class="own-notes">{"".join(notes)}</ul>' if manuscript.notes else "")


@dataclass(frozen=True)
class _Markup:
    dress: Callable[[int], Dressing]
    top_heading: int
    picture: Callable[[str], str]

    def blocks(self, blocks: Sequence[EditedBlock]) -> str:
        parts: list[str] = []
        for is_list, group in groupby(blocks, lambda one: one.block.kind == "item"):
            run = list(group)
            parts += ["".join(self._list(run))] if is_list else map(self._block, run)
        return "\n".join(parts)

    def table(self, rows: Sequence[GridRow]) -> str:
        has_head = len(rows) > 1 and rows[0].whole is not None
        lines = (self._row(row, "th" if has_head and not at else "td") for at, row in enumerate(rows))
        return "<table><tbody>\n" + "\n".join(lines) + "\n</tbody></table>"

    def _row(self, row: GridRow, tag: str) -> str:
        attributes = ""
        cells = [self.blocks(cell) for cell in row.cells]
        if row.whole:
            block = row.whole.block
            cells = [self._text(block, *span, opening=True) for span in cell_spans(block.text)]
            for sentence in row.whole.sentences[:1]:
                dressing = self.dress(sentence.number)
                attributes = _attributes(dressing.attributes)
                cells[last_filled_cell(block.text)] += dressing.ending
        spans = (f' colspan="{width}"' if width > 1 else "" for width in row.widths)
        inner = "".join(f"<{tag}{span}>{cell}</{tag}>" for span, cell in zip(spans, cells, strict=True))
        return f"<tr{attributes}>{inner}</tr>"

    def _list(self, items: Sequence[EditedBlock]) -> Iterator[str]:
        opened: list[tuple[int, str]] = []
        for item in items:
            level, marker = item.block.level, item.block.marker
            tag = "ol" if marker else "ul"
            while opened and (opened[-1][0] > level or opened[-1] == (level, "ul" if marker else "ol")):
                yield f"</li></{opened.pop()[1]}>"
            if opened and opened[-1][0] == level:
                yield "</li>\n"
            else:
                opened.append((level, tag))
                label = marker.strip("().")
                start = f' start="{label}"' if label.isdecimal() and label != "1" else ""
                yield f"<{tag}{start}" + (' type="a">' if label.isalpha() else ">")
            yield f"<li>{self._sentences(item)}"
        yield from (f"</li></{tag}>" for _, tag in reversed(opened))

    def _block(self, edited: EditedBlock) -> str:
        block, inner = edited.block, self._sentences(edited)
        if block.kind == "heading":
            rank = min(block.level + self.top_heading - 1, 6)
            return f"<h{rank}>{inner}</h{rank}>"
        shapes = {"rule": "<hr>", "code": "<pre>{}</pre>", "quote": "<blockquote><p>{}</p></blockquote>"}
        return shapes.get(block.kind, "<p>{}</p>").format(inner) if inner or block.kind == "rule" else ""

    def _sentences(self, edited: EditedBlock) -> str:
        block, at = edited.block, 0
        parts = [self._text(block, 0, 0, opening=True)]
        for number, start, end in edited.sentences:
            dressing = self.dress(number)
            text = self._text(block, start, end) + dressing.ending
            parts += [self._text(block, at, start), f"<span{_attributes(dressing.attributes)}>{text}</span>"]
            at = end
        return "".join(parts) + self._text(block, at, len(block.text))

    def _text(self, block: TextBlock, start: int, end: int, opening: bool = False) -> str:
        parts = []
        for piece in stretches(block, start, end, opening=opening):
            if isinstance(piece, Inset):
                parts.append(self._inset(piece))
                continue
            text = escape(piece.text, quote=False)
            text = text if block.kind == "code" else text.replace("\n", "<br>")
            for emphasis in reversed(piece.emphases):
                text = _emphasised(text, emphasis)
            parts.append(text)
        return "".join(parts)

    def _inset(self, inset: Inset) -> str:
        text = escape(inset.text)
        if inset.kind == "image":
            if url := self.picture(inset.target):
                return f'<img src="{escape(url)}" alt="{text}">'
            return f'<span class="inset">[Picture{": " if text else ""}{text}]</span>'
        tag = "s" if inset.kind == "struck" else "sup"
        return "" if inset.kind == "hidden" else f'<{tag} class="inset">{text}</{tag}>'


def _emphasised(text: str, emphasis: Emphasis) -> str:
    if emphasis.style != "link":
        return f"<{TAGS[emphasis.style]}>{text}</{TAGS[emphasis.style]}>"
    is_safe = SAFE_LINK.fullmatch(emphasis.target)
    return f'<a href="{escape(emphasis.target)}" rel="noreferrer">{text}</a>' if is_safe else text


def _attributes(attributes: Mapping[str, str]) -> str:
    return "".join(f' {name}="{escape(value)}"' for name, value in attributes.items())
