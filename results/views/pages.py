"""The pages that show figures, and their downloads."""

from typing import Any

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from accounts.access import coordinator_required
from annotate.models import Study
from annotate.progress import study_tallies
from results import wording
from results.findings import Scope
from results.output import tables
from results.output.files import CHARTS, FILES, make_file, overview
from results.output.methods import methods
from results.views.scope import findings_for, study_page

# A page recomputes all that it shows, so a large study is refreshed only by hand.
MAX_LIVE_JUDGMENTS = 20_000
TABLE_NAMES = {
    "support": "Support and refutation by arm",
    "groups": "The same by annotator group",
    "differences": "Differences between arms",
    "agreement": "Agreement",
    "pairs": "Agreement in pairs",
    "annotators": "Annotators",
    "typology": "Refutations by kind",
    "refutations": "Every refutation, for an appendix",
}


@coordinator_required
def studies(request: HttpRequest) -> HttpResponse:
    if "study" in request.GET:
        return _comparison(request)
    listed = list(Study.objects.select_related("dataset").prefetch_related("arms").order_by("-pk"))
    tallies = study_tallies(listed)
    rows = [(study, tallies[study.pk]) for study in listed]
    return render(request, "results/list.html", {"title": "Results", "rows": rows})


def _comparison(request: HttpRequest) -> HttpResponse:
    frame = {"title": "Studies side by side", "files": reverse("results"), "kept": request.GET.urlencode()}
    context = {**overview(findings_for(request, None)), **frame, "scope": Scope.of(request.GET)}
    return render(request, "results/comparison.html", context)


@coordinator_required
def findings(request: HttpRequest, name: str) -> HttpResponse:
    [found] = findings_for(request, name)
    return study_page(
        request,
        "findings",
        found.study,
        "study-results",
        **overview([found]),
        findings=found,
        flagged=[person["name"] for person in found.annotators if person["flags"]],
        live=found.study.state == Study.State.OPEN and len(found.answers) < MAX_LIVE_JUDGMENTS,
    )


@coordinator_required
def annotators(request: HttpRequest, name: str) -> HttpResponse:
    [found] = findings_for(request, name)
    people = sorted(found.annotators, key=lambda person: not person["flags"])
    page = Paginator(people, 100).get_page(request.GET.get("page"))
    return study_page(
        request,
        "annotators",
        found.study,
        "study-annotators",
        findings=found,
        page=page,
        people=[(person, _mix(person, found.labels)) for person in page],
        tables={"agreement": tables.agreement([found]), "pairs": tables.pairs([found])},
        readings=[
            (question, found.agreement[key], wording.reliability(found.agreement[key]))
            for key, question in tables.QUESTIONS.items()
        ],
    )


def _mix(person: dict[str, Any], labels: dict[str, str]) -> list[dict[str, Any]]:
    parts, left = [], 0.0
    for label, share in person["support"].items():
        if share["count"]:
            parts.append({"label": label, "name": labels[label], "left": left, **share})
            left += share["rate"]
    return parts


@coordinator_required
def methods_and_downloads(request: HttpRequest, name: str) -> HttpResponse:
    [found] = findings_for(request, name)
    context = {"sections": methods(found), "table_names": TABLE_NAMES, "chart_names": CHARTS}
    return study_page(request, "methods", found.study, "study-methods", findings=found, **context)


@coordinator_required
def download(request: HttpRequest, file: str, name: str | None = None) -> HttpResponse:
    if file not in FILES:
        raise Http404
    theme = "dark" if request.GET.get("theme") == "dark" else "light"
    return make_file(file, findings_for(request, name), theme=theme).response()
