"""The lines of one column as paragraphs, headings, notes and tables."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby, pairwise, takewhile
from typing import Literal

from wherefrom.reading import markdown
from wherefrom.reading.pdf.geometry import MARKER, PdfPage, Word, WordRun, is_finished, runs_on
from wherefrom.reading.pdf.hyphens import LineJoiner
from wherefrom.reading.pdf.tables import CAPTION, Grid, lines_and_tables
from wherefrom.reading.texts import Paragraph, joined
from wherefrom.text.blocks import UNFINISHED

Role = Literal["text", "heading", "note", "caption", "table", "margin"]

LABELLED = re.compile(r"[A-Z][\w /-]{0,30}: \S")
NOTE_START = re.compile(r"[⁰¹²³⁴-⁹*∗†‡]|\[\d{1,3}\]|\d{1,3}\.? ?[A-Z]")
BULLET = re.compile(r"[•●○◦▪■□‣·➢✓] ?")
LONGEST_HEADING = 200


@dataclass(frozen=True)
class Typesetting:
    """What is usual in the document."""

    size: float
    # From one baseline to the next, in ems.
    leading: float
    joiner: LineJoiner


@dataclass(eq=False)
class PageText:
    text: str
    role: Role
    page: int
    size: float = 0
    # Its last line reaches the edge, so it may go on elsewhere.
    ends_full: bool = False
    # It is indented, or has a list marker.
    starts_anew: bool = False
    heads_column: bool = False
    # Where in `text` each later page begins.
    turns: list[tuple[int, int]] = field(default_factory=list)


def passages_of(runs: list[WordRun], page: PdfPage, number: int, usual: Typesetting) -> list[PageText]:
    passages: list[PageText] = []
    width = max(run.right for run in runs) - min(run.left for run in runs)
    for _, same in groupby(lines_and_tables(runs, page.rules), type):
        parts = list(same)
        lines = [part for part in parts if isinstance(part, WordRun)]
        # Where nothing shows that lines were broken, a narrow column may be a list of short lines.
        measure = width if _flows(lines) else max(width, 0.45 * page.width)
        for block in _blocks(lines, usual):
            passages += _paragraphs(block, measure, number, usual)
        passages += [_table(part, number, usual) for part in parts if not isinstance(part, WordRun)]
    passages[0].heads_column = True
    return passages


def _flows(lines: list[WordRun]) -> bool:
    return any(runs_on(above.text, below.text) for above, below in pairwise(lines))


def _blocks(lines: list[WordRun], usual: Typesetting) -> Iterator[list[WordRun]]:
    """Lines of one size with no extra space between them."""
    block: list[WordRun] = []
    for line in lines:
        if block:
            above = block[-1]
            drop = (above.base - line.base) / max(line.size, above.size)
            goes_on = runs_on(above.text, line.text) and (
                line.text[0].islower() or above.width > 15 * above.size
            )
            is_near = drop < (max(2.6, 1.3 * usual.leading) if goes_on else max(1.5, 1.2 * usual.leading))
            if len(block) > 1 and not is_near:
                is_near = abs(drop * line.size / max(block[-2].base - above.base, 1) - 1) < 0.05
            is_alike = abs(line.size / above.size - 1) < (0.15 if goes_on else 0.06) or _shares_size(
                above, line
            )
            if not (is_near and is_alike and line.left < above.right and above.left < line.right):
                yield block
                block = []
        block.append(line)
    if block:
        yield block


def _shares_size(above: WordRun, below: WordRun) -> bool:
    """A line that is mostly a small label or code still has words of its paragraph's size."""
    return above.words[-1].font.size == below.size or below.words[-1].font.size == above.size > below.size


def _paragraphs(block: list[WordRun], measure: float, page: int, usual: Typesetting) -> Iterator[PageText]:
    left, right = min(line.left for line in block), max(line.right for line in block)
    if _flows(block):
        measure = right - left
    groups = [[block[0]]]
    for above, line in pairwise(block):
        if _continues(above, line, measure, left, usual):
            groups[-1].append(line)
        else:
            groups.append([line])
    for lines in groups:
        if title := _run_in_title(lines[0]):
            yield PageText(WordRun(title).text, "heading", page, lines[0].size)
            lines[0] = WordRun(lines[0].words[len(title) :])
        first, last = lines[0], lines[-1]
        text = usual.joiner.joined([line.text for line in lines])
        is_indented = len(lines) > 1 and 0.7 < (first.left - lines[1].left) / first.size < 4
        starts_anew = is_indented or bool(MARKER.fullmatch(first.words[0].text))
        if bullet := BULLET.match(text):
            text = "- " + text[bullet.end() :]
        size = max(lines[: 3 + len(lines) // 2], key=lambda line: line.width).size
        ends_full = last.width > max(0.72 * measure, 10 * last.size)
        yield PageText(text, _role(lines, text, usual), page, size, ends_full, starts_anew)


def _run_in_title(line: WordRun) -> list[Word]:
    """Bold words that a wide space parts from the first sentence of their paragraph."""
    title = list(takewhile(lambda word: word.font.bold, line.words))
    if not 0 < len(title) < len(line.words):
        return []
    last, first = title[-1], line.words[len(title)]
    is_apart = first.left - last.right > 0.8 * line.size and first.text[0].isupper()
    return title if is_apart and last.text[-2:].isalpha() and len(last.text) > 2 else []


def _continues(above: WordRun, line: WordRun, measure: float, left: float, usual: Typesetting) -> bool:
    before, text = above.text, line.text
    if BULLET.match(text) or (line.starts_raised and line.size < 0.95 * usual.size):
        return False
    is_open = not is_finished(before) and not before.endswith(":")
    if is_open and ((text[0].islower() and runs_on(before, text)) or UNFINISHED.search(before[-8:])):
        return not (MARKER.fullmatch(line.words[0].text) and line.left > above.left + 0.5 * line.size)
    if above.font.bold != line.font.bold and not before.endswith("-"):
        return False
    word = line.width * len(text.partition(" ")[0][:20]) / len(text)
    hangs = above.left - left if 0 < above.left - left < 4 * above.size else 0
    is_full = hangs + above.width + word + 0.3 * line.size > 0.9 * measure
    if MARKER.fullmatch(line.words[0].text) and len(line.words) > 1:
        return (
            is_full
            and is_open
            and before[-1] != ";"
            and text[0] != "-"
            and line.left <= above.left + 1 > left
        )
    if LABELLED.match(text) and (LABELLED.match(before) or line.words[0].font.bold):
        return False
    if is_open:
        is_title = line.size > 1.15 * usual.size or (line.font.bold and above.width > 0.6 * measure)
        return is_full or is_title or before.endswith("-")
    is_indented = line.left > above.left + 0.7 * line.size and not MARKER.fullmatch(above.words[0].text)
    return is_full and not is_indented


def _role(lines: list[WordRun], text: str, usual: Typesetting) -> Role:
    first = lines[0]
    if CAPTION.match(text):
        return "caption"
    if (first.starts_raised and text[0] != "(") or (
        first.size < 0.95 * usual.size and NOTE_START.match(text)
    ):
        return "note"
    stands_out = first.size > 1.12 * usual.size or all(line.font.bold for line in lines)
    is_statement = is_finished(text) and not text.endswith("?")
    is_short = len(text) < LONGEST_HEADING and len(lines) < 4 and not text.startswith("- ")
    return "heading" if stands_out and is_short and not is_statement and not text[0].islower() else "text"


def _table(grid: Grid, page: int, usual: Typesetting) -> PageText:
    rows = [[[usual.joiner.joined([line.text for line in cell])] for cell in row] for row in grid]
    blocks = [block for row in rows for block in markdown.table_row(row) if block]
    return PageText(joined(map(Paragraph, blocks)).text, "table", page)
