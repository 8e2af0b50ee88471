"""A chart for each of the paper's layouts."""

import math
import textwrap
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

from matplotlib.axes import Axes
from matplotlib.patches import Patch
from matplotlib.ticker import NullLocator

from results.coding import CATEGORIES
from results.comparisons.layouts import PAPER_METRICS, Layout, place_of, series, support_name
from results.output import charts
from results.output.charts import WIDE, Canvas, fitted
from results.output.formats import one_line

PALETTE = (charts.BLUE, charts.ORANGE, charts.GREEN, charts.PURPLE, charts.SKY, charts.VERMILION)
# From the seventh series on, colours repeat with a pattern.
HATCHES, DASHES = ("", "///", "...", "xxx"), ("-", "--", ":", "-.")
MAX_PANELS = 24


class Panels:
    """A grid of small charts under one legend."""

    def __init__(
        self,
        canvas: Canvas,
        titles: Sequence[str],
        names: Iterable[str],
        notes: Iterable[str],
        across: int,
        tall: float,
    ) -> None:
        """`tall` is a row's height in inches."""
        theme, figure = canvas.theme, canvas.figure
        notes = [*notes, *[f"The first {MAX_PANELS} panels."] * (len(titles) > MAX_PANELS)]
        lines = textwrap.wrap(one_line(" ".join(notes)), int(WIDE * 13), max_lines=40)
        titles, self.places = titles[:MAX_PANELS], {name: n for n, name in enumerate(dict.fromkeys(names))}
        rows = math.ceil(len(titles) / across)
        top, bottom = 0.25 * math.ceil(len(self.places) / 4) + 0.1, 0.2 * len(lines) + 0.1
        height = top + tall * rows + bottom
        figure.set_size_inches(WIDE, height)
        figure.set_layout_engine(
            "constrained", rect=(0, bottom / height, 1, tall * rows / height), wspace=0.06
        )
        self.axes: list[Axes] = []
        for number, title in enumerate(titles, 1):
            axes = figure.add_subplot(rows, across, number, facecolor="none", axisbelow=True)
            axes.set_title(fitted(title, 96 // across), loc="left", size=10.5, weight="bold")
            axes.spines[:].set_visible(False)
            axes.tick_params(length=0, labelsize=9, labelcolor=theme.muted)
            self.axes.append(axes)
        self.surface = theme.surface
        handles = [Patch(**self.fill(name)) for name in self.places]
        style: dict[str, Any] = {"frameon": False, "handlelength": 0.8, "borderaxespad": 0, "ncols": 4}
        # Given apart from the handles, or a name that starts with an underscore would be dropped.
        figure.legend(handles, [f" {fitted(name, 26)}" for name in self.places], loc="upper left", **style)
        figure.text(0, 0.04 / height, "\n".join(lines), va="bottom", size=9, color=theme.muted)

    def fill(self, name: str) -> dict[str, Any]:
        turn, place = divmod(self.places[name], len(PALETTE))
        return {"facecolor": PALETTE[place], "hatch": HATCHES[turn % 4], "edgecolor": self.surface}

    def stroke(self, name: str) -> dict[str, Any]:
        turn, place = divmod(self.places[name], len(PALETTE))
        return {"color": PALETTE[place], "linestyle": DASHES[turn % 4], "linewidth": 2}


def draw(layout: Layout, form: str, theme: str = "light") -> bytes:
    return charts.render(partial(PAINTERS[layout.chart], layout), form, theme)


def _notes(layout: Layout) -> list[str]:
    return [*layout.table.caveats, *layout.table.notes]


def _beside(place: int, count: int) -> tuple[float, float]:
    """The offset and width of one of several bars that share a tick."""
    width = min(0.8 / count, 0.3)
    return (place - (count - 1) / 2) * width, width


def _content(layout: Layout, canvas: Canvas) -> None:
    panels = Panels(canvas, PAPER_METRICS, (row.system for row in layout.scores), _notes(layout), 2, 3)
    by_dataset = defaultdict(list)
    for row in layout.scores:
        by_dataset[row.dataset].append(row)
    most = max(map(len, by_dataset.values()))
    for axes, metric in zip(panels.axes, PAPER_METRICS, strict=True):
        for tick, rows in enumerate(by_dataset.values()):
            width = _beside(0, most)[1]
            for place, row in enumerate(rows):
                score, x = row.scores[metric], tick + (place - (len(rows) - 1) / 2) * width
                axes.bar(x, 100 * score["mean"], width, **panels.fill(row.system))
                if score["low"] is not None and score["high"] is not None:
                    axes.vlines(
                        x, 100 * score["low"], 100 * score["high"], color=canvas.theme.ink, linewidth=1
                    )
        axes.set_xticks(
            range(len(by_dataset)), [fitted(name, max(56 // len(by_dataset), 6)) for name in by_dataset]
        )
        axes.set(xlim=(-0.6, len(by_dataset) - 0.4), ylim=(0, None))
        axes.grid(axis="y", color=canvas.theme.line)


def _support(layout: Layout, canvas: Canvas) -> None:
    rows = [(support_name(arm, layout.arms), arm.rates) for arm in layout.arms]
    findings = layout.arms[0].findings
    # The last note is about intervals, which this chart does not draw.
    notes = _notes(layout)[:-1]
    charts.support_bars(canvas, rows, findings.labels, *notes, by_majority=findings.scope.by_majority)


def _refutation(layout: Layout, canvas: Canvas) -> None:
    arms = layout.arms
    rows = [(f"{place_of(arm, arms)} · {series(arm, arms)}", arm.rates) for arm in arms]
    charts.refutation_whiskers(canvas, rows, WIDE, *_notes(layout))


def _typology(layout: Layout, canvas: Canvas) -> None:
    arms, by_place = layout.arms, defaultdict(list)
    for arm in arms:
        by_place[place_of(arm, arms)].append(arm)
    across = 2 if len(by_place) in (1, 2, 4) else 3
    panels = Panels(canvas, list(by_place), (series(arm, arms) for arm in arms), _notes(layout), across, 2.1)
    uncoded = any(arm.kinds.uncoded_items for arm in arms)
    kinds = [*CATEGORIES.values(), *["Not coded"] * uncoded]
    most = max(max(arm.kinds.uncoded_items, *arm.kinds.typology.values()) for arm in arms)
    for axes, its in zip(panels.axes, by_place.values(), strict=False):
        for place, arm in enumerate(its):
            offset, width = _beside(place, len(its))
            counts = [*arm.kinds.typology.values(), *[arm.kinds.uncoded_items] * uncoded]
            ticks = [tick + offset for tick in range(len(kinds))]
            bars = axes.bar(ticks, counts, width, **panels.fill(series(arm, arms)))
            axes.bar_label(bars, fmt="{:,.0f}", padding=2, size=9.5)
        axes.set_xticks(range(len(kinds)), kinds)
        axes.set(ylim=(0, 1.2 * max(most, 1)), yticks=[])
        axes.axhline(0, color=canvas.theme.line)


def _reduction(layout: Layout, canvas: Canvas) -> None:
    measures = {"summac": "SummaC", "entailment": "entailment alone"}
    shown = [(d, m) for d in dict.fromkeys(curve.dataset for curve in layout.curves) for m in measures]
    titles = [f"{dataset}: {measures[measure]}" for dataset, measure in shown]
    notes = ["Source sentences are removed from left to right, most neutral first.", layout.table.notes[-1]]
    panels = Panels(canvas, titles, (curve.system for curve in layout.curves), notes, 2, 3.2)
    for axes, (dataset, measure) in zip(panels.axes, shown, strict=False):
        for curve in (curve for curve in layout.curves if curve.dataset == dataset):
            ratios = [point.ratio for point in curve.points]
            axes.plot(
                ratios, [getattr(point, measure) for point in curve.points], **panels.stroke(curve.system)
            )
        axes.set_xscale("log", base=2)
        axes.set(xlim=(ratios[-1], ratios[0]), ylim=(0, 1.02) if measure == "entailment" else None)
        axes.xaxis.set_major_formatter(
            lambda ratio, _: f"{ratio:,.0f}" if ratio >= 1 else f"1/{1 / ratio:.0f}"
        )
        axes.xaxis.set_minor_locator(NullLocator())
        axes.set_xlabel("Source sentences left for each summary sentence", size=9, color=canvas.theme.muted)
        axes.axvline(1, color=canvas.theme.muted, linewidth=1, linestyle=":")
        axes.grid(axis="y", color=canvas.theme.line)


PAINTERS = {
    "content": _content,
    "support": _support,
    "refutation": _refutation,
    "typology": _typology,
    "reduction": _reduction,
}
