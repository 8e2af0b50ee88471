"""The admin's pages about comparisons, the paper's design and the reduction experiment."""

from functools import partial
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.http import urlencode

from annotate.progress import study_tallies
from common.admin import admin_page, form_page
from common.options import form_of
from corpus.models import Dataset
from results.comparisons import actions, exports, layouts
from results.comparisons.curves import system_curves
from results.comparisons.design import PaperOptions, human_system, planned_studies, start_design
from results.comparisons.forms import ComparisonForm
from results.comparisons.gathering import Gathered
from results.comparisons.models import StudyComparison
from results.comparisons.reducing import ReductionOptions, start_reduction
from results.findings import Scope
from summaries.pages import configured_writer


def comparison(request: HttpRequest, comparison: StudyComparison) -> HttpResponse:
    gathered = Gathered(comparison, by_majority=Scope.of(request.GET).by_majority, named=True)
    tallies = study_tallies([member.study for member in gathered.members])
    context = {
        "comparison": comparison,
        "gathered": gathered,
        "scope": gathered.scope,
        "layouts": layouts.filled_layouts(gathered),
        "rows": [
            (member, findings, tallies[member.study_id])
            for member, findings in zip(gathered.members, gathered.studies, strict=True)
        ],
        "files": f"{reverse('admin:results_studycomparison_changelist')}{comparison.pk}/files/",
        "kept": "by=majority" * gathered.scope.by_majority,
    }
    return admin_page(request, "results/comparisons/comparison.html", comparison.name, **context)


def download(request: HttpRequest, pk: int, file: str) -> HttpResponse:
    if file not in exports.FILES:
        raise Http404
    found = get_object_or_404(StudyComparison, pk=pk)
    gathered = Gathered(found, by_majority=Scope.of(request.GET).by_majority)
    return exports.comparison_file(file, gathered, _theme(request)).response()


def create(request: HttpRequest) -> HttpResponse:
    def save(data: dict[str, Any]) -> HttpResponse:
        return redirect(actions.create_comparison(data["name"], data["studies"]))

    template = "results/comparisons/group.html"
    return form_page(
        request, ComparisonForm, save, title="Group studies", button="Compare them", template=template
    )


def edit(request: HttpRequest, pk: int) -> HttpResponse:
    found = get_object_or_404(StudyComparison, pk=pk)

    def save(data: dict[str, Any]) -> HttpResponse:
        actions.set_studies(found, data["studies"])
        return redirect(found)

    form, template = partial(ComparisonForm, comparison=found), "results/comparisons/group.html"
    return form_page(request, form, save, title=f"Studies in {found}", button="Save", template=template)


def design(request: HttpRequest, pk: int) -> HttpResponse:
    dataset = get_object_or_404(Dataset, pk=pk)
    return form_page(
        request,
        form_of(PaperOptions),
        lambda data: redirect(start_design(dataset, PaperOptions.of(data))),
        title="Set up the paper's design",
        button="Set it up",
        template="results/comparisons/design.html",
        dataset=dataset,
        writer=configured_writer(),
        planned=planned_studies(dataset.name, human_system(dataset)),
    )


def reduction(request: HttpRequest, pk: int) -> HttpResponse:
    dataset, model = get_object_or_404(Dataset, pk=pk), request.GET.get("model", "")
    curves = system_curves(dataset, model=model)
    return form_page(
        request,
        form_of(ReductionOptions),
        lambda data: redirect(start_reduction(dataset, ReductionOptions.of(data))),
        title="Reduction experiment",
        button="Run the experiment",
        template="results/comparisons/reduction.html",
        dataset=dataset,
        layouts={"reduction": layouts.reduction(curves)} if curves else {},
        files=request.path,
        kept=urlencode({"model": model}),
    )


def reduction_download(request: HttpRequest, pk: int, file: str) -> HttpResponse:
    if file not in exports.REDUCTION_FILES:
        raise Http404
    dataset = get_object_or_404(Dataset, pk=pk)
    return exports.reduction_file(file, dataset, request.GET.get("model", ""), _theme(request)).response()


def _theme(request: HttpRequest) -> str:
    return "dark" if request.GET.get("theme") == "dark" else "light"
