"""The pages that show figures, and their downloads."""

from typing import NamedTuple

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from accounts.access import coordinator_required, person
from annotate.models import Study
from annotate.progress import study_tallies
from results import actions, wording
from results.coding import NOTE_LENGTH
from results.figures import AnnotatorFigures
from results.findings import Scope
from results.forms import ExclusionForm
from results.output import tables
from results.output.files import CHARTS, FILES, make_file, overview
from results.output.methods import methods
from results.views.scope import findings_for, findings_of, study_page
from wherefrom.errors import Refusal

# A page recomputes all that it shows, so a large study is refreshed only by hand.
MAX_LIVE_JUDGMENTS = 20_000
TABLE_NAMES = {
    "support": "Support and refutation by arm",
    "groups": "The same by annotator group",
    "differences": "Differences between arms",
    "automatic": "Automatic verdicts beside people's",
    "assisted": "Rates assisted by automatic verdicts",
    "assisted-differences": "Assisted differences",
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
    found = findings_of(request, name)
    context = {
        **overview([found]),
        "findings": found,
        "flagged": [each.name for each in found.annotators if each.flags],
        "live": found.study.state == Study.State.OPEN and len(found.answers) < MAX_LIVE_JUDGMENTS,
    }
    return study_page(request, "findings", found.study, "study-results", context)


@coordinator_required
def annotators(request: HttpRequest, name: str) -> HttpResponse:
    found = findings_of(request, name)
    people = sorted(found.annotators, key=lambda each: not each.flags)
    page = Paginator(people, 100).get_page(request.GET.get("page"))
    context = {
        "findings": found,
        "page": page,
        "people": [(each, _mix(each, found.labels)) for each in page],
        "tables": {"agreement": tables.agreement([found]), "pairs": tables.pairs([found])},
        "readings": [
            (name, each, wording.reliability(each)) for name, each in tables.questions(found).items()
        ],
        "excludable": sorted(set(found.answers.people) - {each.name for each in found.excluded}),
        "reason_length": NOTE_LENGTH,
    }
    return study_page(request, "annotators", found.study, "study-annotators", context)


class Stripe(NamedTuple):
    """One label's part of a person's bar."""

    label: str
    name: str
    left: float
    rate: float


def _mix(annotator: AnnotatorFigures, labels: dict[str, str]) -> list[Stripe]:
    parts, left = [], 0.0
    for label, share in annotator.support.items():
        if share.rate:
            parts.append(Stripe(label, labels[label], left, share.rate))
            left += share.rate
    return parts


@coordinator_required
@require_POST
def exclusions(request: HttpRequest, name: str) -> HttpResponse:
    study, form = get_object_or_404(Study, name=name), ExclusionForm(request.POST)
    try:
        if not form.is_valid():
            raise Refusal("Choose a person, and give a reason in plain text.")
        who = form.cleaned_data["name"]
        if "withdraw" in request.POST:
            actions.withdraw_exclusion(study, who)
            messages.success(request, f"The answers of {who} count again.")
        else:
            actions.exclude(study, who, form.cleaned_data["reason"], person(request))
    except Refusal as refusal:
        messages.error(request, str(refusal))
    return redirect("study-annotators", name)


@coordinator_required
def methods_and_downloads(request: HttpRequest, name: str) -> HttpResponse:
    found = findings_of(request, name)
    context = {
        "findings": found,
        "sections": methods(found),
        "table_names": TABLE_NAMES,
        "chart_names": CHARTS,
    }
    return study_page(request, "methods", found.study, "study-methods", context)


@coordinator_required
def download(request: HttpRequest, file: str, name: str | None = None) -> HttpResponse:
    if file not in FILES:
        raise Http404
    theme = "dark" if request.GET.get("theme") == "dark" else "light"
    return make_file(file, findings_for(request, name), theme=theme).response()
