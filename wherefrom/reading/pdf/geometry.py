"""Words and lines with their places, in points from the lower left corner of the upright page."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from operator import attrgetter
from typing import NamedTuple

from wherefrom.reading.pdf.directions import RIGHT_TO_LEFT, in_reading_order
from wherefrom.reading.typography import Piece, Position, line_of
from wherefrom.text.blocks import is_terminated

# Distances in this package are in ems, multiples of the font size. A wider gap than this is no word space.
WIDE_GAP = 0.75
MARKER = re.compile(r"[-*–•●○◦▪■□‣·➢✓]|\(?(?:\d{1,3}|[a-z]|[ivx]{1,4})[.)]|\[\d{1,3}\]")
NOTE_MARKS = re.compile(r"(?:\[[^\[\]]{1,20}\]|[⁰¹²³⁴-⁹*∗†‡ ])+$")


class Font(NamedTuple):
    size: float
    bold: bool
    italic: bool


@dataclass(slots=True)
class Word:
    text: str
    left: float
    right: float
    base: float
    font: Font
    # The file has a space before it.
    spaced: bool
    # It is the label of a footnote.
    is_note: bool = False


class Rule(NamedTuple):
    """A thin horizontal line."""

    height: float
    left: float
    right: float


class WordRun:
    """Words on one line. `text` has them in reading order, with what is raised or lowered marked."""

    __slots__ = ("_text", "base", "font", "left", "right", "size", "words")

    def __init__(self, words: list[Word]) -> None:
        self.words = words = sorted(words, key=attrgetter("left"))
        self.left, self.right = words[0].left, max([word.right for word in words])
        self.font, self.base = _main_font(words)
        self.size = self.font.size
        self._text = ""

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def text(self) -> str:
        if not self._text:
            self._text = self._written()
        return self._text

    @property
    def starts_raised(self) -> bool:
        return self.position_of(self.words[0]) in ("raised", "note")

    def _written(self) -> str:
        words = self.words
        spaces = [" " * _is_spaced(before, word) for before, word in pairwise(words)]
        if words[0].is_note and spaces:
            spaces[0] = " "
        pieces = [Piece(words[0].text, self.position_of(words[0]))]
        for space, word in zip(spaces, words[1:], strict=True):
            position = self.position_of(word)
            if space and not (position == "note" and pieces[-1].position == "normal"):
                pieces.append(Piece(space, position if position == pieces[-1].position else "normal"))
            pieces.append(Piece(word.text, position))
        if RIGHT_TO_LEFT.search("".join([word.text for word in words])):
            pieces = in_reading_order(pieces)
        return line_of(_with_fractions(pieces))

    def position_of(self, word: Word) -> Position:
        if word.is_note:
            return "note"
        shift = (word.base - self.base) / self.size
        small = word.font.size < 0.9 * self.size
        if shift > (0.15 if small else 0.28):
            return "raised"
        return "lowered" if shift < (-0.08 if small else -0.28) else "normal"


@dataclass
class PdfPage:
    width: float
    height: float
    runs: list[WordRun]
    rules: list[Rule]
    # For each other direction in which text stands: its runs, turned upright, and whether in the margin.
    turned: list[tuple[list[WordRun], bool]] = field(default_factory=list)


def runs_of(words: Iterable[Word]) -> list[WordRun]:
    """Words in the order of the file, cut at each new line and each gap wider than a space.

    The order of the file is not trusted further: it may run across columns, or backwards.
    """
    groups: list[list[Word]] = []
    left = right = 0.0
    for word in words:
        if groups:
            last = groups[-1][-1]
            size = max(last.font.size, word.font.size)
            gap = max(word.left - right, left - word.right)
            if _is_initial(last, word) and len(groups[-1]) == 1 and gap < size:
                last.font, last.base, last.right = word.font, word.base, word.left
                word.spaced = False
            is_marker = (
                len(groups[-1]) == 1 and MARKER.fullmatch(last.text) and any(map(str.isalpha, word.text))
            )
            is_level = abs(word.base - last.base) < min(0.62 * size, last.font.size, word.font.size)
            if is_level and gap < (3 if is_marker else WIDE_GAP) * size:
                groups[-1].append(word)
                left, right = min(left, word.left), max(right, word.right)
                continue
        groups.append([word])
        left, right = word.left, word.right
    lines = (sorted(group, key=attrgetter("left")) for group in _with_stretched_lines(groups))
    runs = (WordRun(shown) for line in lines if (shown := _without_hidden(line)))
    levels = groupby(sorted(runs, key=lambda run: (round(run.base), run.left)), lambda run: round(run.base))
    return [cell for _, level in levels for cell in cells_of(list(level))]


def _with_stretched_lines(groups: list[list[Word]]) -> Iterator[list[Word]]:
    """Justifying a narrow column may stretch every space of a line as wide as the gap between two cells."""
    above: list[Word] = []
    for _, level in groupby(groups, lambda group: round(group[0].base)):
        parts = list(level)
        if len(parts) > 1 and _is_stretched(words := [word for part in parts for word in part], above):
            parts = [words]
        above = parts[0] if len(parts) == 1 else []
        yield from parts


def _is_stretched(words: list[Word], above: list[Word]) -> bool:
    size = words[0].font.size
    gaps = [gap for a, b in pairwise(words) if abs(gap := b.left - a.right) > 0.17 * size]
    if not gaps or min(gaps) < 0 or max(gaps) - min(gaps) > 0.25 * size:
        return False
    is_flush = bool(above) and abs(above[-1].right - words[-1].right) < 0.3 * size
    if is_flush and abs(above[0].left - words[0].left) < 0.3 * size and not is_finished(above[-1].text):
        return any(word.text[:1].isalpha() for word in words[1:])
    widths = {round(word.right - word.left) for word in words}
    return (
        len(gaps) > 1
        and len(widths) > 2
        and any(word.text[:2].isalpha() and word.text.islower() for word in words)
    )


def rows_of(runs: Iterable[WordRun]) -> list[list[WordRun]]:
    """The runs of each line, from the top and from the left."""
    rows: list[list[WordRun]] = []
    main = None
    for run in sorted(runs, key=lambda run: -run.base):
        if main and main.base - run.base < min(
            0.5 * max(main.size, run.size), 0.8 * min(main.size, run.size)
        ):
            rows[-1].append(run)
            main = run if run.width > main.width else main
        else:
            rows.append([main := run])
    return [sorted(row, key=lambda run: run.left) for row in rows]


def cells_of(row: list[WordRun]) -> list[WordRun]:
    """The runs of a line, joined where no more than a space parts them."""
    groups, right = [[row[0]]], row[0].right
    for run in row[1:]:
        if run.left - right < WIDE_GAP * run.size and run.size < 3 * groups[-1][-1].size < 9 * run.size:
            groups[-1].append(run)
        else:
            groups.append([run])
        right = max(right, run.right)
    return [merged(group) for group in groups]


def merged(runs: Sequence[WordRun]) -> WordRun:
    return runs[0] if len(runs) == 1 else WordRun([word for run in runs for word in run.words])


def main_size(runs: Iterable[WordRun]) -> float:
    widths: dict[float, float] = {}
    for run in runs:
        widths[run.size] = widths.get(run.size, 0) + run.width / run.size
    return max(widths, key=widths.__getitem__, default=1)


def is_finished(text: str) -> bool:
    return is_terminated(NOTE_MARKS.sub("", text[-60:]))


def runs_on(above: str, below: str) -> bool:
    """The lower line can only be the rest of a sentence. A script without capitals gives less of a sign."""
    first = below.lstrip("(“‘\"'")[:1]
    return first.isalpha() and not first.isupper() and not is_finished(above) and below[1:2] not in (")", ".")


def _without_hidden(words: list[Word]) -> list[Word]:
    """A struck or hidden word has no text. The word after it takes its place, so that no gap opens."""
    shown: list[Word] = []
    hidden = None
    for word in words:
        if not word.text:
            hidden = hidden or word
            continue
        if hidden and hidden.left < word.left:
            closes = word.text[0] in ".,;:!?)"
            word.left, word.spaced = hidden.left, (hidden.spaced or word.spaced) and not closes
            if closes and shown:
                word.left = shown[-1].right
        shown.append(word)
        hidden = None
    if hidden and shown:
        shown[-1].right = max(shown[-1].right, words[-1].right)
    return shown


def _main_font(words: list[Word]) -> tuple[Font, float]:
    """The size and baseline of most of the text. A line is bold or italic only if nearly all of it is."""
    first = words[0]
    if all(word.font is first.font and word.base == first.base for word in words):
        return first.font, first.base
    largest = max(word.font.size for word in words)
    places: Counter[tuple[float, float]] = Counter()
    for word in words:
        # A long note mark after a short word must not become the line.
        places[word.font.size, word.base] += len(word.text) * (5 if word.font.size > 0.9 * largest else 1)
    size, base = places.most_common(1)[0][0]
    letters = [word.font for word in words if any(map(str.isalpha, word.text))] or [first.font]
    return Font(size, all(font.bold for font in letters), all(font.italic for font in letters)), base


def _is_initial(letter: Word, word: Word) -> bool:
    """A large first letter that reaches down beside the following lines."""
    size = word.font.size
    return (
        letter.font.size > 2 * size
        and len(letter.text) == 1
        and 0.7 * size < word.base - letter.base < 5 * size
    )


def _is_spaced(before: Word, word: Word) -> bool:
    gap = (word.left - before.right) / max(before.font.size, word.font.size)
    return gap > 0.17 or (word.spaced and (gap > 0.03 or before.base == word.base))


def _with_fractions(pieces: list[Piece]) -> list[Piece]:
    """A fraction is set as a raised number, a slash and a small one. It must not join a whole number."""
    for at in range(1, len(pieces) - 1):
        if (
            pieces[at].text[0] in "⁄/"
            and pieces[at - 1].position == "raised"
            and pieces[at + 1].text.isdigit()
        ):
            whole = at > 1 and pieces[at - 2].text[-1].isalnum()
            pieces[at - 1 : at + 2] = (
                Piece(" " * whole + pieces[at - 1].text),
                Piece("/"),
                Piece(pieces[at + 1].text),
            )
    return pieces
