"""Every file that a comparison or a reduction experiment can be saved as, by name."""

from base64 import b64encode
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from django.contrib.staticfiles import finders
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.text import slugify

from corpus.models import Dataset
from results.comparisons.curves import system_curves
from results.comparisons.gathering import Gathered
from results.comparisons.layouts import LAYOUTS, Layout, curve_points, filled_layouts, reduction
from results.output import tables
from results.output.files import CONTENT_TYPES, ResultFile
from results.output.formats import as_csv, as_latex, as_records
from results.output.methods import methods
from wherefrom.errors import Refusal

FORMS = ("csv", "tex", "svg", "png")
POINTS_FILE = "reduction-curves.csv"
REDUCTION_FILES = [*(f"reduction.{form}" for form in FORMS), POINTS_FILE]
FILES = ["report.html", "tables.tex", *(f"{name}.{form}" for name in LAYOUTS for form in FORMS), POINTS_FILE]
PREAMBLE = rb"""\documentclass{article}
\usepackage[T1]{fontenc}
\IfFileExists{lmodern.sty}{\usepackage{lmodern}}{}
\usepackage[margin=2cm]{geometry}
\usepackage{booktabs,graphicx,longtable}
\begin{document}
"""


class ComparisonFigures(NamedTuple):
    comparison: str
    studies: list[str]
    notes: list[str]
    # The rows of each layout's CSV.
    tables: dict[str, list[dict[str, object]]]


def comparison_file(name: str, gathered: Gathered, theme: str = "light") -> ResultFile:
    check_file(name, FILES)
    stem, form = name.split(".")
    if stem == "report":
        content = _report(gathered)
    elif stem == "tables":
        content = _document(filled_layouts(gathered).values())
    elif name == POINTS_FILE:
        content = as_csv(curve_points(gathered.curves))
    else:
        content = _layout_file(LAYOUTS[stem](gathered), form, theme)
    simulated = any(member.study.simulated for member in gathered.members)
    return _file(f"{gathered.comparison.name[:60]}{'-simulated' * simulated}", name, content)


def reduction_file(name: str, dataset: Dataset, model: str = "", theme: str = "light") -> ResultFile:
    check_file(name, REDUCTION_FILES)
    curves = system_curves(dataset, model=model)
    if name == POINTS_FILE:
        return _file(dataset.name[:60], name, as_csv(curve_points(curves)))
    return _file(dataset.name[:60], name, _layout_file(reduction(curves), name.split(".")[1], theme))


def comparison_figures(gathered: Gathered) -> ComparisonFigures:
    return ComparisonFigures(
        gathered.comparison.name,
        [str(member) for member in gathered.members],
        [*gathered.caveats, *gathered.content.caveats],
        {name: as_records(make(gathered).data) for name, make in LAYOUTS.items()},
    )


def check_file(name: str, names: list[str]) -> None:
    if name not in names:
        raise Refusal(f"There is no file named {name!r}. Choose from: {', '.join(names)}.")


def _file(subject: str, name: str, content: bytes) -> ResultFile:
    return ResultFile(
        f"{slugify(subject, allow_unicode=True) or 'paper'}-{name}",
        CONTENT_TYPES[name.split(".")[1]],
        content,
    )


def _layout_file(layout: Layout, form: str, theme: str = "light") -> bytes:
    if form == "csv":
        return as_csv(layout.data)
    if not layout.table.rows:
        raise Refusal(
            " ".join([f"There are no figures yet for “{layout.table.title}”.", *layout.table.caveats])
        )
    if form == "tex":
        return as_latex(layout.table)
    # Matplotlib takes half a second to import, and most requests draw nothing.
    from results.comparisons.charts import draw

    return draw(layout, form, theme)


def _encoded(layout: Layout, form: str) -> str:
    return b64encode(_layout_file(layout, form)).decode()


def _document(layouts: Iterable[Layout]) -> bytes:
    if not (floats := [as_latex(layout.table) for layout in layouts]):
        raise Refusal("This comparison has no figures yet.")
    return b"".join([PREAMBLE, *floats, b"\\end{document}\n"])


def _report(gathered: Gathered) -> bytes:
    layouts, studies = filled_layouts(gathered), gathered.studies
    judged = [findings for findings in studies if len(findings.answers)]
    sheets = (Path(str(finders.find(f"wherefrom/{name}.css"))) for name in ("base", "results"))
    context = {
        "gathered": gathered,
        "studies": studies,
        "layouts": layouts,
        "drawn": {name: _encoded(layout, "svg") for name, layout in layouts.items()},
        "enclosed": {
            name: {form: _encoded(layout, form) for form in ("csv", "tex")}
            for name, layout in layouts.items()
        },
        "appendices": [tables.differences(judged), tables.agreement(judged)] if judged else [],
        "methods": [(findings.study, methods(findings)) for findings in studies],
        "css": "\n".join(sheet.read_text(encoding="utf-8") for sheet in sheets),
        "written": timezone.now(),
    }
    return render_to_string("results/comparisons/report.html", context).encode()
