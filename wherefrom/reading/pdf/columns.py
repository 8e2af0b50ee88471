"""Reading order. A page is cut at its best gutter into what is above, beside and below, then each part."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from wherefrom.reading.pdf.directions import is_right_to_left
from wherefrom.reading.pdf.geometry import (
    MARKER,
    Rule,
    WordRun,
    is_finished,
    main_size,
    merged,
    rows_of,
    runs_on,
)

# In ems: a shorter run is a label or a cell rather than a line of running text.
LINE_WIDTH = 8
GUTTERS_TRIED = 6
DEEPEST_CUT = 20


class Band(NamedTuple):
    """The runs on both sides of a gutter, as far as it reaches."""

    left: list[WordRun]
    right: list[WordRun]


def columns_of(runs: list[WordRun], rules: list[Rule], depth: int = 0) -> Iterator[list[WordRun]]:
    """Groups of runs in reading order, each to be read from top to bottom."""
    if not runs:
        return
    runs = sorted(runs, key=lambda run: -run.base)
    bands = [(band, x) for x in _gutters(runs) for band in _bands(runs, x)] if depth < DEEPEST_CUT else []
    bands.sort(key=lambda found: -min(sum(run.width for run in side) for side in found[0]))
    for whole, x in bands:
        for band in _between_rules(whole, x, rules):
            if _are_columns(band):
                top, inside = max(side[0].base for side in band), {*band.left, *band.right}
                above = [run for run in runs if run not in inside and run.base >= top]
                below = [run for run in runs if run not in inside and run.base < top]
                backwards = is_right_to_left("".join(run.text for side in band for run in side[:5]))
                for part in (above, *(band[::-1] if backwards else band), below):
                    yield from columns_of(part, rules, depth + 1)
                return
    yield runs


def _gutters(runs: list[WordRun]) -> list[float]:
    """Just outside the edges that many lines share."""
    left, right = min(run.left for run in runs), max(run.right for run in runs)
    starts, ends = Counter[int](), Counter[int]()
    for run in runs:
        if run.left > left + 2 * run.size:
            starts[round(run.left - 2)] += round(run.width)
        if run.right < right - 2 * run.size:
            ends[round(run.right + 2)] += round(run.width)
    return [x for edges in (starts, ends) for x, _ in edges.most_common(GUTTERS_TRIED)]


def _bands(runs: list[WordRun], x: float) -> Iterator[Band]:
    band, crossing = Band([], []), None
    for run in runs:
        if run.left < x < run.right:
            crossing = run
            band = Band(
                *([other for other in side if other.base - run.base > 0.5 * run.size] for side in band)
            )
        elif crossing and crossing.base - run.base < 0.5 * run.size:
            continue
        if run is crossing or _starts_section(run, band):
            if band.left and band.right:
                yield _without_next_heading(band)
            band = Band([], [])
        if run is not crossing:
            band[run.left >= x].append(run)
    if band.left and band.right:
        yield band


def _without_next_heading(band: Band) -> Band:
    """A short line below both columns belongs to the wide text that follows."""
    for at in range(max(len(band.left) - 3, 1), len(band.left)):
        above, run = band.left[at - 1 : at + 1]
        if min(above.base - run.base, band.right[-1].base - run.base) > 1.6 * above.size <= 1.65 * run.size:
            return Band(band.left[:at], band.right)
    return band


def _starts_section(run: WordRun, band: Band) -> bool:
    """Both columns have ended, and a heading or a wide space follows."""
    if not (band.left and band.right):
        return False
    last = min(band.left[-1], band.right[-1], key=lambda run: run.base)
    gap = (last.base - run.base) / last.size
    are_level = abs(band.left[-1].base - band.right[-1].base) < 3 * last.size
    return are_level and (gap > 5 or (gap - 1.05 > run.size / last.size > 1.15))


def _between_rules(band: Band, x: float, rules: list[Rule]) -> Iterator[Band]:
    """A rule across the gutter ends the columns."""
    top, bottom = max(side[0].base for side in band), min(side[-1].base for side in band)
    size = band.left[0].size
    across = [rule.height for rule in rules if rule.left < x - 2 * size and x + 2 * size < rule.right]
    heights = sorted((height for height in across if bottom < height < top), reverse=True)
    for upper, lower in pairwise([top + 1, *heights, bottom - 1]):
        part = Band(*([run for run in side if lower <= run.base < upper] for side in band))
        if part.left and part.right:
            yield part


def _are_columns(band: Band) -> bool:
    """As against the cells of a table, which start anew on one line."""
    left, right = ([merged(row) for row in rows_of(side)] for side in band)
    heights = {round(line.base / left[0].size) for line in left}
    beside = sum(
        any(round(line.base / left[0].size) + step in heights for step in (-1, 0, 1)) for line in right
    )
    if beside < 0.5 * min(len(left), len(right)):
        return False
    is_text = [_is_running_text(side, lines) for side, lines in zip(band, (left, right), strict=True)]
    if all(is_text) or not any(is_text):
        return all(is_text) or (min(len(left), len(right)) > 3 and _share_level(left, right) < 0.4)
    text, other = (left, right) if is_text[0] else (right, left)
    if _share_level(text, other) < 0.6 or abs(main_size(other) / main_size(text) - 1) > 0.1:
        return True
    # A note in the margin, or the short end of a column, stands beside a sentence that is under way.
    starts = [other[0], *(b for a, b in pairwise(other) if a.base - b.base > 1.8 * b.size)]
    going = [below for above, below in pairwise(text) if runs_on(above.text, below.text)]
    goes_on = not is_finished(left[-1].text) and runs_on(left[-1].text, right[0].text) and is_text[0]
    width = max(line.width / line.size for line in text)
    interrupts = _share_level(going, starts) >= 0.5 and not is_right_to_left(text[0].text)
    is_note = width > 20 and (interrupts or (len(starts) < 3 and len(text) >= 2 * len(other)))
    return is_note or (goes_on and len(right) < len(left) and right[0].width > LINE_WIDTH * right[0].size)


def _is_running_text(runs: list[WordRun], lines: list[WordRun]) -> bool:
    long = [run for run in runs if run.width > LINE_WIDTH * run.size]
    if len(lines) < 2 or (len(long) < 12 and sum(r.width for r in long) < 0.6 * sum(r.width for r in runs)):
        return False
    flowing = sum(
        runs_on(above.text, below.text)
        or bool(MARKER.fullmatch(below.words[0].text))
        or is_finished(above.text)
        for above, below in pairwise(lines)
    )
    return flowing >= 0.25 * (len(lines) - 1)


def _share_level(first: list[WordRun], second: list[WordRun]) -> float:
    """How many lines of the shorter side stand on a line of the other."""
    levels = {round(run.base) + step for run in first for step in (-1, 0, 1)}
    return sum(round(run.base) in levels for run in second) / max(min(len(first), len(second)), 1)
