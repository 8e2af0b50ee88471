"""A comparison's charts, as SVG to put inside a page. They take its width, font and text colour."""

from collections.abc import Sequence
from html import escape
from typing import NamedTuple

from wherefrom.answers.comparison import SystemComparison
from wherefrom.answers.measures import MEASURES
from wherefrom.answers.wording import percent, points, rate_in_words

# Okabe and Ito's colours, as in the charts of a study.
BLUE, VERMILION, GREY = "#0072b2", "#d55e00", "#858d8f"
PITCH, AXIS, LONGEST_NAME = 42, 22, 28


class AnswerChart(NamedTuple):
    title: str
    caption: str
    svg: str


class _Bar(NamedTuple):
    name: str
    figure: str
    # The low end, the value and the high end, as shares of the chart's width.
    places: tuple[float, ...]
    colour: str


def rate_charts(comparison: SystemComparison) -> list[AnswerChart]:
    """One for each measure that any system has."""
    charts = []
    for name, measure in MEASURES.items():
        bars = []
        for system, scores in comparison.systems.items():
            found = scores[name]
            places = tuple(end for end in (found.low, found.rate, found.high) if end is not None)
            colour = GREY if system in comparison.baselines.values() else BLUE
            bars.append(_Bar(system, rate_in_words(found), places, colour))
        if any(bar.places for bar in bars):
            ticks = [percent(step / 4) for step in range(5)]
            charts.append(AnswerChart(measure.label, f"{measure.meaning}.", _svg(measure.label, bars, ticks)))
    return charts


def difference_charts(comparison: SystemComparison) -> list[AnswerChart]:
    """One for each system that has a baseline, all on one scale."""
    widest = max((max(-one.low, one.high) for one in comparison.differences), default=1)
    reach = next((step for step in (0.1, 0.2, 0.4, 0.6, 0.8) if widest <= step), 1)
    ticks = [points(reach * step / 2).removesuffix(".0") for step in range(-2, 3)]
    colours = {"better": BLUE, "worse": VERMILION, "unclear": GREY}
    charts = []
    for system, baseline in comparison.baselines.items():
        bars = [
            _Bar(
                MEASURES[one.measure].label,
                f"{points(one.difference)}, {'could be chance' if one.outcome == 'unclear' else one.outcome}",
                tuple((1 + end / reach) / 2 for end in (one.low, one.difference, one.high)),
                colours[one.outcome],
            )
            for one in comparison.differences
            if one.system == system
        ]
        title = f"{system} minus {baseline}"
        caption = "In percentage points. A difference is clear if its interval leaves out 0."
        charts.append(AnswerChart(title, caption, _svg(title, bars, ticks, marks_zero=True)))
    return charts


def _svg(title: str, bars: Sequence[_Bar], ticks: Sequence[str], marks_zero: bool = False) -> str:
    height = PITCH * len(bars)
    shapes = []
    for row, bar in enumerate(bars):
        y = PITCH * row + 29
        # Cut from the middle, since names often differ only at the end.
        name = (
            bar.name if len(bar.name) <= LONGEST_NAME else f"{bar.name[:10]}…{bar.name[11 - LONGEST_NAME :]}"
        )
        shapes += [
            f'<text y="{y - 14}" font-weight="600">{escape(name)}</text>',
            f'<text x="100%" y="{y - 14}" text-anchor="end">{escape(bar.figure)}</text>',
            _line(0, y, 1, y, 'stroke="currentColor" opacity=".18"'),
            *(_line(at / 4, y - 4, at / 4, y + 4, 'stroke="currentColor" opacity=".3"') for at in range(5)),
        ]
        if bar.places:
            low, value, high = bar.places
            shapes.append(_line(low, y, high, y, f'stroke="{bar.colour}" stroke-width="7" opacity=".5"'))
            shapes.append(f'<circle cx="{value:.2%}" cy="{y}" r="5.5" fill="{bar.colour}"/>')
    if marks_zero:
        shapes.insert(0, _line(0.5, 20, 0.5, height, 'stroke="currentColor" opacity=".5"'))
    for at, tick in enumerate(ticks):
        anchor = "start" if at == 0 else "end" if at == 4 else "middle"
        shapes.append(
            f'<text x="{at / 4:.0%}" y="{height + 13}" text-anchor="{anchor}" opacity=".75">{tick}</text>'
        )
    label = escape(f"{title}. " + " ".join(f"{bar.name}: {bar.figure}." for bar in bars))
    return (
        f'<svg role="img" aria-label="{label}" width="100%" height="{height + AXIS}" overflow="visible" '
        f'font-size="13" fill="currentColor">{"".join(shapes)}</svg>'
    )


def _line(x1: float, y1: int, x2: float, y2: int, look: str) -> str:
    return f'<line x1="{x1:.2%}" y1="{y1}" x2="{x2:.2%}" y2="{y2}" {look}/>'
