from collections.abc import Sequence
from typing import Any

from django.contrib import admin
from django.core.paginator import Paginator
from django.db.models import Count, OuterRef, Prefetch, QuerySet, Subquery
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern
from django.views.decorators.http import require_POST

from attribution import actions
from attribution.answers import admin as answer_pages
from attribution.exports import citation_table
from attribution.forms import AttributeForm, CitationsForm
from attribution.importing import CITATIONS
from attribution.models import Assessment, Citation, Run
from attribution.runs import figures_by_system, shown_assessments, summac_by_summary
from attribution.verdicts import admin as verdict_pages
from attribution.verdicts.actions import active_verdict_job
from attribution.verdicts.current import count_verdicts, current_verdicts
from common.admin import DeletingAdmin, admin_page, form_page
from common.exports import download
from corpus.importing.pages import UploadPage
from corpus.models import Dataset, Document
from corpus.pages import DatasetStage, dataset_stages
from wherefrom.evidence import recipes

STATEMENTS_A_PAGE = 10
UPLOAD = UploadPage(CITATIONS, CitationsForm, "Upload citations", "admin/attribution/upload.html")


@admin.register(Run)
class RunAdmin(DeletingAdmin):
    list_display = ["name", "dataset", "method", "made_with", "summary_sentences", "created_at"]
    list_filter = [("dataset", admin.RelatedOnlyFieldListFilter), "method"]
    list_select_related = ["dataset"]
    actions = ["delete_selected"]
    deletion_note = "This removes the citations. Documents and summaries stay."
    empty_hint = (
        "A run links each summary sentence to the source sentences that it came from. "
        "Once a dataset has summaries, attribute them, or upload citations made elsewhere."
    )
    list_buttons = (
        ("Attribute summaries", "admin:attribution_attribute"),
        ("Check summaries", "admin:attribution_verify"),
        ("Upload citations", "admin:attribution_upload"),
    )

    def get_queryset(self, request: HttpRequest) -> QuerySet[Run]:
        own = Assessment.objects.filter(run=OuterRef("pk")).values("run")
        return listed_runs().annotate(size=Subquery(own.annotate(count=Count("pk")).values("count")))

    def delete_rows(self, request: HttpRequest, rows: Sequence[Any]) -> None:
        actions.delete_runs(rows)

    def objection(self, row: Any) -> str:
        return actions.why_kept(row)

    def get_urls(self) -> list[URLPattern]:
        return [
            self.page("attribute/", attribute, "attribution_attribute"),
            self.page("upload/", UPLOAD.show, "attribution_upload"),
            self.page("export/<int:pk>/", export_dataset, "attribution_export"),
            self.page("verify/", verdict_pages.verify, "attribution_verify"),
            self.page("verdicts/<int:pk>/", verdict_pages.verdicts, "attribution_verdicts"),
            self.page("verdicts/<int:pk>/export/", verdict_pages.export, "attribution_verdicts_export"),
            self.page("comparison/<int:pk>/", answer_pages.comparison, "attribution_comparison"),
            self.page("comparison/<int:pk>/report/", answer_pages.report, "attribution_comparison_report"),
            self.page("named/<int:dataset>/<str:name>/", named, "attribution_run_named"),
            self.page("<int:pk>/export/", export_run, "attribution_run_export"),
            self.page("<int:pk>/resume/", require_POST(resume), "attribution_run_resume"),
            *super().get_urls(),
        ]

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        run = _listed_run(object_id)
        systems = figures_by_system(run)
        return admin_page(
            request,
            "admin/attribution/run.html",
            run.name,
            run=run,
            systems=systems,
            facts=recipes.describe(run.method, run.settings),
            job=actions.active_job(run),
            missing=sum(system.sentences - system.attributed for system in systems),
            resumable=run.method in recipes.METHODS,
            statements=_statements(run, request),
            dataset=run.dataset,
            verdicts=count_verdicts(run.dataset),
            verdict_job=active_verdict_job(run.dataset),
        )

    def made_with(self, run: Run) -> str:
        return str(run.settings.get("model") or run.settings.get("file", ""))

    def summary_sentences(self, run: Any) -> str:
        return f"{run.size or 0:,}"


def listed_runs() -> QuerySet[Run]:
    return Run.objects.filter(dataset__published=True)


def attribute(request: HttpRequest) -> HttpResponse:
    def act(data: dict[str, Any]) -> HttpResponse:
        return redirect(actions.start_attribution(**data))

    return form_page(
        request,
        AttributeForm,
        act,
        title="Attribute summaries",
        button="Attribute",
        intro="Find, for every summary sentence, the source sentences that it came from.",
        template="admin/attribution/attribute.html",
    )


def resume(request: HttpRequest, pk: int) -> HttpResponse:
    return redirect(actions.resume_run(_listed_run(pk)))


def named(request: HttpRequest, dataset: int, name: str) -> HttpResponse:
    """Where a job leads. It starts before its run exists, so it cannot know the run's id."""
    run = listed_runs().filter(dataset=get_object_or_404(Dataset, pk=dataset), name=name).first()
    return redirect(run or "admin:attribution_run_changelist")


def export_dataset(request: HttpRequest, pk: int) -> StreamingHttpResponse:
    dataset = get_object_or_404(Dataset, pk=pk)
    return download(citation_table(dataset), f"{dataset}-citations")


def export_run(request: HttpRequest, pk: int) -> StreamingHttpResponse:
    run = _listed_run(pk)
    return download(citation_table(run.dataset, run), f"{run.dataset}-{run}-citations")


def _listed_run(pk: int | str) -> Run:
    return get_object_or_404(listed_runs(), pk=pk if str(pk).isdecimal() else None)


def _statements(run: Run, request: HttpRequest) -> Any:
    """A page of the run's assessments, each with its citations."""
    assessments = shown_assessments(run).order_by("summary_sentence_id")
    if "weak" in request.GET:
        assessments = assessments.filter(weak=True)
    citations = Citation.objects.filter(run=run).select_related("source").order_by("rank")
    documents = Prefetch("source__document", Document.objects.all())
    assessments = assessments.prefetch_related(
        "summary_sentence__summary__system",
        "summary_sentence__summary__topic",
        Prefetch("summary_sentence__citations", citations.prefetch_related(documents)),
    )
    page: Any = Paginator(assessments, STATEMENTS_A_PAGE).get_page(request.GET.get("page"))
    summaries = {assessment.summary_sentence.summary for assessment in page}
    means = summac_by_summary(run.assessments.filter(summary_sentence__summary__in=summaries))
    verdicts = current_verdicts([assessment.summary_sentence_id for assessment in page])
    for assessment in page:
        assessment.automatic = verdict = verdicts.get(assessment.summary_sentence_id)
        grounds = verdict.grounds.all() if verdict else ()
        assessment.conflicting = {ground.source_id for ground in grounds if ground.conflicts}
        assessment.summary_summac = means.get(assessment.summary_sentence.summary_id)
    return page


@dataset_stages.append
def _dataset_stage(dataset: Dataset) -> DatasetStage:
    runs = dataset.runs.order_by("pk")
    done, export = Citation.objects.filter(run__in=runs).exists(), ("Citations", "admin:attribution_export")
    return DatasetStage("Attribute", "admin/attribution/stage.html", list(runs), done, export)
