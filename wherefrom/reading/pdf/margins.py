"""Running headers, page and line numbers and note marks, told from the body by place and repetition."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from wherefrom.reading.pdf.geometry import PdfPage, WordRun, is_finished, merged, rows_of, runs_on

# Shares of the page's height. TeX sets a page number further in than any header stands.
MARGIN = 0.11
WIDE_MARGIN = 0.2
MOST_LINES = 3
NUMBER = re.compile(r"\d{1,6}")
BARE_NUMBER = re.compile(r"[-–—\[( ]*(?:(?:[A-Z]|\d{1,2})[-–])?(?:\d{1,5}|[ivx]{1,6})[-–—\]) ]*")
NAMED_PAGE = re.compile(
    r"\b(?:page|seite|p[aá]gina) \d+(?: ?(?:of|von|de|sur|/) ?\d+)?$|^\d+ ?(?:of|/) ?\d+$", re.I
)
BASE_OF_POWER = re.compile(r"(?:.*[^\d.,])?10|(?:.*[\W\d])?(?:[kcdmμ]?m|ft|[^\W\d])")
FIGURE = re.compile(r"[:=] ?[^\w\s]?\d[\d.,]*\s?\S*$")


class EdgeLine(NamedTuple):
    page: int
    runs: list[WordRun]
    line: WordRun
    # From the top or the bottom, whichever is nearer, as a share of the height.
    distance: float
    # A gap parts it from the body.
    is_apart: bool
    # The gap is directly beside it.
    is_alone: bool


class Edges(NamedTuple):
    running: list[WordRun]
    # Lines that stand where a header or footer would, but on one page only. They may be body after all.
    lone: list[WordRun]


def remove_running_lines(pages: list[PdfPage], body_size: float) -> list[Edges]:
    """Take headers and footers off the pages, and return each page's."""
    edges = [list(_edge_lines(page, number, body_size)) for number, page in enumerate(pages)]
    seen: dict[tuple[str, int], list[EdgeLine]] = defaultdict(list)
    for edge in (edge for page in edges for edge in page):
        for shape in _shapes(edge):
            seen[shape].append(edge)
    removed = []
    for page, lines in zip(pages, edges, strict=True):
        running = [edge for edge in lines if _is_running(edge, seen, body_size, len(pages))]
        lone = [edge for edge in lines if edge not in running and _is_lone(edge, body_size)]
        gone = {run for edge in running + lone for run in edge.runs}
        if len(gone) < len(page.runs) or len(pages) > 1:
            page.runs = [run for run in page.runs if run not in gone]
            removed.append(Edges([edge.line for edge in running], [edge.line for edge in lone]))
        else:
            removed.append(Edges([], []))
    return removed


def mark_notes(page: PdfPage, body_size: float) -> None:
    """A raised number that also opens a note further down the page is that note's mark, and no power."""
    labels = {
        run.words[0].text.rstrip("."): run
        for run in page.runs
        if len(run.words) > 1 and run.words[0].text.rstrip(".").isdigit() and run.base < 0.6 * page.height
        if run.starts_raised or (run.size < 0.95 * body_size and run.words[1].text[0].isupper())
    }
    for run in page.runs if labels else ():
        for before, word in pairwise(run.words):
            note = labels.get(word.text)
            is_mark = note and note.base < run.base and run.position_of(word) == "raised"
            if note and is_mark and not BASE_OF_POWER.fullmatch(before.text):
                word.is_note = True
                note.words[0].is_note, note.words[0].text = True, word.text


def remove_line_numbers(page: PdfPage) -> None:
    """Numbers that count evenly down the page, beside lines that run on from one to the next."""
    numbers = [run for run in page.runs if len(run.words) == 1 and NUMBER.fullmatch(run.words[0].text)]
    stacks: list[list[WordRun]] = []
    for run in sorted(numbers, key=lambda run: run.left):
        if stacks and run.left < stacks[-1][-1].right:
            stacks[-1].append(run)
        else:
            stacks.append([run])
    for stack in stacks:
        stack.sort(key=lambda run: -run.base)
        steps = [int(below.text) - int(above.text) for above, below in pairwise(stack)]
        counts = steps and any(steps.count(step) >= 0.8 * len(steps) for step in (1, 2, 5, 10))
        if counts and _numbers_prose(set(stack), page):
            page.runs = [run for run in page.runs if run not in stack]


def _numbers_prose(stack: set[WordRun], page: PdfPage) -> bool:
    """In a table or a list, each number starts something new."""
    above, continued, alone, short = "", 0, 0, 0
    for row in rows_of(page.runs):
        rest = [run for run in row if run not in stack]
        text = merged(rest).text if rest else above
        if len(rest) < len(row):
            alone += not rest
            continued += bool(rest) and runs_on(above, text) and len(above) > 30
            short += bool(rest) and (len(rest) > 1 or not is_finished(text))
        above = text
    return continued + alone >= 0.2 * len(stack) or (len(stack) >= 20 and short < 0.8 * len(stack))


def _edge_lines(page: PdfPage, number: int, body_size: float) -> Iterator[EdgeLine]:
    rows = rows_of(page.runs)
    for inwards, from_top in ((rows, True), (rows[::-1], False)):
        lines = [merged(row) for row in inwards[: MOST_LINES + 3]]
        gaps = [abs(outer.base - inner.base) for outer, inner in pairwise(lines)] + [page.height]
        leading = min(max(min(gaps), 1.15 * body_size), 2.4 * body_size)
        for at, line in enumerate(lines[:MOST_LINES]):
            share = line.base / page.height
            is_apart = max(gaps[at:MOST_LINES]) > 1.45 * leading
            distance = 1 - share if from_top else share
            if distance < WIDE_MARGIN or (at == 0 and NAMED_PAGE.fullmatch(line.text)):
                yield EdgeLine(
                    number, inwards[at], line, distance, is_apart, not at and gaps[0] > 1.45 * leading
                )


def _shapes(edge: EdgeLine) -> Iterator[tuple[str, int]]:
    """What two pages' lines share if they are the same but for a number that goes up with the page."""
    for text in {edge.line.text, *(run.text for run in edge.runs if len(run.text) > 15)}:
        yield text, -(10**7)
    if not FIGURE.search(text := edge.line.text) or NAMED_PAGE.search(text):
        for number in NUMBER.finditer(text, 0, 300):
            yield f"{text[: number.start()]}#{text[number.end() :]}", int(number[0]) - edge.page
            if number.start() == 0 or number.end() == len(text):
                yield "", int(number[0]) - edge.page


def _is_running(edge: EdgeLine, seen: dict[tuple[str, int], list[EdgeLine]], body: float, pages: int) -> bool:
    line, text = edge.line, edge.line.text
    if NAMED_PAGE.fullmatch(text) or (
        edge.is_apart and BARE_NUMBER.fullmatch(text) and line.size < 1.4 * body
    ):
        return True
    is_small = line.size < 0.95 * body
    if line.size > 1.25 * body or edge.distance > (WIDE_MARGIN if is_small else MARGIN):
        return False
    # A note that stands on two pages, such as "Ibid.", is still a note.
    if line.starts_raised or (is_finished(text) and text[0].isdigit()):
        return False
    if edge.is_apart and NAMED_PAGE.search(text):
        return True
    repeats = max(_repeats(edge, seen[shape]) for shape in _shapes(edge))
    if edge.is_apart and (is_small or edge.distance < 0.075):
        return repeats >= 2
    if edge.is_apart:
        return repeats >= max(2, 0.4 * pages) and not (FIGURE.search(text) or line.font.bold)
    is_label = len(edge.runs) == 1 and not (NUMBER.search(text) or ":" in text or is_finished(text))
    return is_label and edge.distance < 0.075 and repeats >= max(2, 0.6 * pages)


def _is_lone(edge: EdgeLine, body: float) -> bool:
    line = edge.line
    goes_on = line.text[0].islower() and "/" not in line.text
    is_note = line.starts_raised or is_finished(line.text) or goes_on
    return (
        edge.is_alone
        and edge.distance < 0.075
        and line.size < 1.05 * body
        and not (is_note or line.font.bold)
    )


def _repeats(edge: EdgeLine, alike: list[EdgeLine]) -> int:
    if len(alike) > 100:
        return len(alike)
    return len({other.page for other in alike if abs(other.distance - edge.distance) < 0.01})
