"""Every file that results can be saved as, by name. The page, the API and the command all come here."""

from base64 import b64encode
from pathlib import Path
from typing import NamedTuple

from django.contrib.staticfiles import finders
from django.http import HttpResponse
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from common import exports
from results.adjudication import label_table
from results.output.formats import as_csv, as_latex
from results.output.methods import methods
from results.output.tables import TABLES, Studies, caveats_of
from wherefrom.errors import Refusal

CHARTS = {
    "support": "Support by arm",
    "groups": "Support by annotator group",
    "refute": "Refutation rate by arm",
    "differences": "Differences between arms",
    "typology": "Refutations by kind",
}
FILES = [
    "report.html",
    *(f"labels.{form}" for form in ("csv", "jsonl")),
    *(f"{table}.{form}" for table in TABLES for form in ("csv", "tex")),
    *(f"{chart}.{form}" for chart in CHARTS for form in ("svg", "png")),
]
CONTENT_TYPES = {
    **exports.CONTENT_TYPES,
    "html": "text/html; charset=utf-8",
    "tex": "application/x-tex; charset=utf-8",
    "svg": "image/svg+xml",
    "png": "image/png",
}
MAX_REPORT_ROWS = 500


class ResultFile(NamedTuple):
    name: str
    content_type: str
    content: bytes

    def response(self) -> HttpResponse:
        headers = {
            "Content-Disposition": content_disposition_header(True, self.name),
            # A chart's colours are inline styles. Nothing else in it may load or run.
            "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'",
        }
        return HttpResponse(self.content, self.content_type, headers=headers)


def make_file(name: str, studies: Studies, *, theme: str = "light", raw: bool = False) -> ResultFile:
    if name not in FILES:
        raise Refusal(f"Results have no file named {name!r}. Choose from: {', '.join(FILES)}.")
    stem, form = name.split(".")
    if stem == "report":
        content = _report(studies)
    elif stem == "labels":
        if len(studies) > 1:
            raise Refusal("Labels are exported for one study at a time.")
        content = b"".join(exports.encode(label_table(studies[0]), form, raw=raw))
    elif form in ("svg", "png"):
        content = _draw(stem, studies, form, theme)
    else:
        content = (as_csv if form == "csv" else as_latex)(TABLES[stem](studies))
    subject = slugify(studies[0].study.name, allow_unicode=True)[:60] if len(studies) == 1 else "comparison"
    if any(findings.study.simulated for findings in studies) and "simulated" not in subject:
        subject += "-simulated"
    return ResultFile(f"{subject or 'study'}-{name}", CONTENT_TYPES[form], content)


def overview(studies: Studies) -> dict[str, object]:
    """What the findings page and the report both show."""
    return {
        "studies": studies,
        "caveats": caveats_of(studies),
        "simulated": any(findings.study.simulated for findings in studies),
        "judged": any(len(findings.answers) for findings in studies),
        "version": "".join(findings.version for findings in studies),
        "hunted": sum(len(findings.answers.hunted) for findings in studies),
        "asked": any(findings.answers.refute.any() for findings in studies),
        "grouped": any(findings.compared_groups for findings in studies),
        "coded": any(any(findings.refutations.typology.values()) for findings in studies),
        "uncoded": sum(findings.refutations.uncoded_items for findings in studies),
        "tables": {name.replace("-", "_"): TABLES[name](studies) for name in main_tables(studies)},
    }


def main_tables(studies: Studies) -> list[str]:
    assisted = ["assisted", "assisted-differences"] * any(findings.is_assisted for findings in studies)
    automatic = ["automatic"] * any(findings.concordances for findings in studies)
    return ["support", "groups", "differences", *automatic, *assisted, "agreement"]


def _draw(name: str, studies: Studies, form: str, theme: str = "light") -> bytes:
    # Matplotlib takes half a second to import, and most requests draw nothing.
    from results.output.charts import draw

    return draw(name, studies, form, theme)


def _report(studies: Studies) -> bytes:
    studies = [findings.anonymised() for findings in studies]
    appendices = []
    for name in ("annotators", "pairs", "typology", "refutations"):
        appendices.append(table := TABLES[name](studies))
        if len(table.rows) > MAX_REPORT_ROWS:
            table.notes.append(
                f"The first {MAX_REPORT_ROWS} of {len(table.rows):,} rows. {name}.csv has all."
            )
            del table.rows[MAX_REPORT_ROWS:]
    sheets = (Path(str(finders.find(f"wherefrom/{name}.css"))) for name in ("base", "results"))
    context = {
        **overview(studies),
        "appendices": appendices,
        "css": "\n".join(sheet.read_text(encoding="utf-8") for sheet in sheets),
        "drawn": {name: b64encode(_draw(name, studies, "svg")).decode() for name in CHARTS},
        "methods": [(findings.study, methods(findings)) for findings in studies],
        "written": timezone.now(),
    }
    return render_to_string("results/report.html", context).encode()
