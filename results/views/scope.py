"""What all results pages share."""

from collections.abc import Mapping
from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from annotate.models import Study
from results import wording
from results.findings import Findings, Scope, side_by_side

TABS = {
    "study-results": "Findings",
    "study-annotators": "Annotators",
    "study-refutations": "Refutations",
    "study-disagreements": "Adjudication",
    "study-methods": "Methods and downloads",
}


def findings_for(request: HttpRequest, name: str | None) -> list[Findings]:
    """Of the study in the path, or else of those in the query."""
    names = [name] if name else dict.fromkeys(request.GET.getlist("study"))
    return side_by_side([get_object_or_404(Study, name=each) for each in names], Scope.of(request.GET))


def findings_of(request: HttpRequest, name: str) -> Findings:
    return findings_for(request, name)[0]


def go_to(request: HttpRequest, page: str, *args: str | int) -> HttpResponse:
    return redirect(f"{reverse(page, args=args)}?{_kept(request)}".removesuffix("?"))


def _kept(request: HttpRequest) -> str:
    return urlencode({key: request.GET.getlist(key) for key in ("without", "group", "by")}, doseq=True)


def study_page(
    request: HttpRequest, template: str, study: Study, tab: str, context: Mapping[str, object]
) -> HttpResponse:
    """The scope stays as it is from tab to tab, and in the page's charts and downloads."""
    tabs = [(label, reverse(name, args=[study.name]), name == tab) for name, label in TABS.items()]
    frame = {"study": study, "tabs": tabs, "title": f"{study.name}: {TABS[tab]}", "kept": _kept(request)}
    frame |= {"files": reverse("study-results", args=[study.name]), "cited_only": wording.CITED_ONLY}
    return render(request, f"results/{template}.html", {**frame, "scope": Scope.of(request.GET), **context})
