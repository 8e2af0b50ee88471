"""The charts, as SVG or PNG. Each takes one study's findings, or several to put side by side."""

import io
import textwrap
import threading
import warnings
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from results import wording
from results.coding import CATEGORIES
from results.figures import ShownRates
from results.findings import Findings
from results.output.formats import one_line
from results.output.tables import Studies, basis_of, caveats_of, hunting_of, labels_of

T = TypeVar("T")


class Theme(NamedTuple):
    surface: str
    ink: str
    muted: str
    line: str


THEMES = {
    "light": Theme("#ffffff", "#1d2426", "#596366", "#e0dcd1"),
    "dark": Theme("#1d2325", "#e8ebe9", "#a3aeb0", "#323c3f"),
}
# Okabe and Ito's palette, which people with the common kinds of colour blindness can tell apart.
BLUE, SKY, GREEN, ORANGE, VERMILION, PURPLE = "#0072b2", "#56b4e9", "#009e73", "#e69f00", "#d55e00", "#cc79a7"
COLOURS = {
    "full_support": BLUE,
    "support": BLUE,
    "partial_support": SKY,
    "no_support": ORANGE,
    "unclear": "#b4bbbd",
    "no_majority": "#e3e0d7",
    "semantic": BLUE,
    "content": ORANGE,
    "additional": PURPLE,
}
FONTS = ["Inter", "Segoe UI", "Helvetica Neue", "Noto Sans", "DejaVu Sans", "Noto Sans CJK JP"]
MAX_ROWS = 40
WIDE, HALF = 11.0, 5.2

# Matplotlib's settings and fonts are shared by all threads.
_drawing = threading.Lock()
# An SVG leaves such characters to the viewer's fonts, and a PNG shows a box.
warnings.filterwarnings("ignore", r"Glyph \d+ .* missing from font")


class Canvas:
    """Rows of bars, each under its name, so that a long name takes no room from them."""

    def __init__(self, studies: Studies, theme: Theme) -> None:
        self.studies, self.theme = studies, theme
        self.figure = Figure(facecolor=theme.surface)

    def lay_out(
        self,
        rows: Sequence[tuple[str, T]],
        width: float,
        legend: dict[str, str],
        *notes: str,
        pitch: float = 0.68,
    ) -> tuple[Axes, list[T]]:
        """Sizes are in inches. Row i is centred on y = i, and its name stands above it."""
        notes += (*caveats_of(self.studies), *[f"The first {MAX_ROWS} rows."] * (len(rows) > MAX_ROWS))
        lines = textwrap.wrap(one_line(" ".join(notes)), int(width * 13), max_lines=40)
        rows = rows[:MAX_ROWS]
        top, bottom = 0.36, 0.26 + 0.2 * len(lines) + 0.06 * bool(lines)
        body = pitch * max(len(rows), 1)
        height = top + body + bottom
        self.figure.set_size_inches(width, height)
        axes = self.figure.add_axes((0, bottom / height, 1, body / height))
        axes.set(ylim=(max(len(rows), 1) - 0.62, -0.62), yticks=[], facecolor="none", axisbelow=True)
        axes.spines[:].set_visible(False)
        axes.tick_params(length=0, labelsize=9, labelcolor=self.theme.muted)
        for place, (name, _) in enumerate(rows):
            self._above(axes, 0, place, fitted(name, int(width * 8)), weight="bold")
        handles = [Patch(color=colour, label=name) for name, colour in legend.items()]
        style: dict[str, Any] = {
            "frameon": False,
            "handlelength": 0.8,
            "borderaxespad": 0,
            "columnspacing": 1.6,
        }
        style |= {"loc": "lower left", "bbox_to_anchor": (0, 1 + 0.13 / body), "borderpad": 0}
        axes.legend(handles=handles, ncols=len(handles), **style)
        self.figure.text(0, 0.04 / height, "\n".join(lines), va="bottom", size=9, color=self.theme.muted)
        return axes, [data for _, data in rows]

    def name(self, findings: Findings, *parts: str) -> str:
        return " · ".join([findings.study.name, *parts] if len(self.studies) > 1 else parts)

    def arms(self, *, by_group: bool = False) -> Iterator[tuple[str, ShownRates]]:
        for findings in self.studies:
            parts = (
                {(name,): group for name, group in findings.groups.items()} if by_group else {(): findings}
            )
            for arm in findings.answers.arms:
                for group, part in parts.items():
                    if part.shown[arm].n:
                        yield self.name(findings, arm, *group), part.shown[arm]

    def grid(self, axes: Axes) -> None:
        axes.grid(axis="x", color=self.theme.line)
        # A label at the very end would hang over the edge.
        axes.xaxis.set_major_locator(MaxNLocator(7, steps=[1, 2, 5, 10], prune="upper"))

    def whisker(self, axes: Axes, y: float, value: float, low: float, high: float, colour: str) -> None:
        axes.plot([low, high], [y, y], color=colour, linewidth=6, alpha=0.5, solid_capstyle="butt")
        axes.plot([value], [y], "o", color=colour, markersize=9, clip_on=False)

    def aside(self, axes: Axes, place: int, text: str) -> None:
        self._above(axes, 1, place, text, ha="right", size=9.5, color=self.theme.muted)

    def _above(self, axes: Axes, x: float, place: int, text: str, **style: Any) -> None:
        backing = {"facecolor": self.theme.surface, "edgecolor": "none", "pad": 1}
        axes.text(x, place - 0.36, text, transform=axes.get_yaxis_transform(), bbox=backing, **style)


def fitted(name: str, length: int) -> str:
    """Cut from the middle, since arms and groups often differ only at the end."""
    name = one_line(name)
    return name if len(name) <= length else f"{name[: length // 2]}…{name[-length // 2 + 1 :]}"


def _stacked(canvas: Canvas, *, by_group: bool = False) -> None:
    rows, by_majority = list(canvas.arms(by_group=by_group)), canvas.studies[0].scope.by_majority
    support_bars(canvas, rows, labels_of(canvas.studies), *basis_of(canvas.studies), by_majority=by_majority)


def support_bars(
    canvas: Canvas,
    rows: Sequence[tuple[str, ShownRates]],
    labels: dict[str, str],
    *notes: str,
    by_majority: bool,
) -> None:
    labels, colours = dict(labels), dict(COLOURS)
    if "full_support" in labels and "support" in labels:
        labels["support"], colours["support"] = "Support (Task 1)", GREEN
    if by_majority:
        labels["no_majority"] = "No majority"
    legend = {name: colours[label] for label, name in labels.items()}
    axes, arms = canvas.lay_out(rows, WIDE, legend, *notes, pitch=0.78)
    for place, arm in enumerate(arms):
        left = 0.0
        for label in labels:
            if not (share := arm.shares.get(label)) or not (rate := share.rate):
                continue
            axes.barh(
                place, rate, 0.5, left, color=colours[label], edgecolor=canvas.theme.surface, linewidth=1.5
            )
            if rate >= 0.045:
                ink = "#ffffff" if colours[label] == BLUE else "#101415"
                axes.text(left + rate / 2, place, wording.percent(rate), ha="center", va="center", color=ink)
            left += rate
        cited = "" if arm.cited_share is None else f"{wording.percent(arm.cited_share)} cited · "
        canvas.aside(axes, place, f"{cited}{arm.n:,} {'items, by majority' if by_majority else 'judgments'}")
    axes.set(xlim=(0, 1), xticks=[])


def refutation_whiskers(
    canvas: Canvas, rows: Sequence[tuple[str, ShownRates]], width: float, *notes: str
) -> None:
    axes, arms = canvas.lay_out(rows, width, {"Refutation rate, with 95% interval": VERMILION}, *notes)
    for place, arm in enumerate(arms):
        rate, low, high = arm.refute.rate, arm.refute.low, arm.refute.high
        if rate is not None and low is not None and high is not None:
            canvas.whisker(axes, place, rate, low, high, VERMILION)
        canvas.aside(axes, place, "Not asked" if rate is None else wording.percent(rate))
    axes.set_xlim(0, min(1.15 * max((arm.refute.high for arm in arms if arm.refute.high), default=1), 1))
    axes.xaxis.set_major_formatter(lambda rate, _: f"{100 * rate:g}%" if rate else "0")
    canvas.grid(axes)


def _differences(canvas: Canvas) -> None:
    rows = []
    for findings in canvas.studies:
        for each in findings.differences:
            measure = wording.measure_name(each.measure, findings.labels)
            rows.append((canvas.name(findings, f"{measure}: {each.first} minus {each.second}"), each))
    legend = {"The study shows a difference": BLUE, "Could be chance": canvas.theme.muted}
    axes, found = canvas.lay_out(rows, WIDE, legend, *basis_of(canvas.studies))
    for place, each in enumerate(found):
        ends = each.difference, each.low, each.high
        canvas.whisker(axes, place, *ends, BLUE if each.shown else canvas.theme.muted)
        canvas.aside(axes, place, "{} points ({} to {})".format(*map(wording.points, ends)))
    reach = 1.15 * max((max(-each.low, each.high) for each in found), default=1)
    axes.set_xlim(-reach, reach)
    axes.axvline(0, color=canvas.theme.muted, linewidth=1, zorder=1)
    axes.xaxis.set_major_formatter(lambda gap, _: f"{100 * gap:+g}".replace("-", "−") if gap else "no gap")
    canvas.grid(axes)


def _typology(canvas: Canvas) -> None:
    legend = {name: COLOURS[category] for category, name in CATEGORIES.items()}
    rows = [
        (canvas.name(findings, arm), kinds)
        for findings in canvas.studies
        for arm, kinds in findings.kinds.items()
        if findings.shown[arm].refute.rate is not None or kinds.refuted_items
    ]
    axes, arms = canvas.lay_out(rows, HALF, legend, *hunting_of(canvas.studies), pitch=0.9)
    uncoded = sum(findings.refutations.uncoded_items for findings in canvas.studies)
    for place, arm in enumerate(arms):
        heights = [place - 0.19, place, place + 0.19]
        colours = [COLOURS[category] for category in arm.typology]
        bars = axes.barh(heights, list(arm.typology.values()), 0.16, color=colours)
        axes.bar_label(bars, fmt="{:,.0f}", padding=4, size=9.5)
    most = max((count for arm in arms for count in arm.typology.values()), default=0)
    axes.set(xlim=(0, 1.15 * max(most, 1)), xticks=[])
    caption = "Items, once in each category." + f" Not coded yet: {uncoded:,}." * bool(uncoded)
    axes.set_xlabel(caption, size=9, color=canvas.theme.muted, loc="left")


CHARTS: dict[str, Callable[[Canvas], None]] = {
    "support": _stacked,
    "groups": lambda canvas: _stacked(canvas, by_group=True),
    "refute": lambda canvas: refutation_whiskers(canvas, list(canvas.arms()), HALF),
    "differences": _differences,
    "typology": _typology,
}


def draw(name: str, studies: Studies, form: str, theme: str = "light") -> bytes:
    return render(CHARTS[name], form, theme, studies)


def render(paint: Callable[[Canvas], None], form: str, theme: str, studies: Studies = ()) -> bytes:
    installed = {font.name for font in fontManager.ttflist}
    settings: dict[Any, Any] = {
        "font.family": [*(font for font in FONTS if font in installed), "sans-serif"],
        "font.size": 10.5,
        "text.color": THEMES[theme].ink,
        # A $ in a name is a dollar sign.
        "text.parse_math": False,
        "svg.fonttype": "none",
        "svg.hashsalt": "wherefrom",
    }
    picture = io.BytesIO()
    with _drawing, matplotlib.rc_context(settings):
        canvas = Canvas(studies, THEMES[theme])
        paint(canvas)
        margins = canvas.figure.bbox_inches.padded(0.08)
        canvas.figure.savefig(picture, format=form, dpi=200, bbox_inches=margins, metadata={"Date": None})
    return picture.getvalue()
