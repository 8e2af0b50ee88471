"""The admin's pages about systems, summaries and scores."""

from typing import Any, NamedTuple

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.template.loader import render_to_string

from common.admin import admin_page, form_page
from common.exports import download
from corpus.importing.documents import DOCUMENTS
from corpus.importing.pages import UploadPage
from corpus.models import Dataset, Document, Topic
from corpus.pages import DatasetStage, removal_page
from jobs.models import State
from summaries import actions, provenance
from summaries.exports import summary_table
from summaries.forms import SummariesForm, SummarizeForm, chosen_options
from summaries.models import MADE_HERE, Summary, System, listed_systems
from summaries.references import reference_system
from summaries.scoring.table import METRICS, content_table, in_points, score_rows
from summaries.scoring.tasks import update_scores
from wherefrom.errors import Refusal
from wherefrom.models import llm_settings

LISTED_FAILURES = 20

UPLOAD = UploadPage(
    DOCUMENTS, SummariesForm, "Upload summaries", "admin/summaries/upload.html", takes_many=True
)


class ConfiguredWriter(NamedTuple):
    """The model that would write summaries, and the host that it sends the text to. Or why there is none."""

    model: str = ""
    host: str = ""
    problem: str = ""


def configured_writer() -> ConfiguredWriter:
    try:
        backend, model = llm_settings.configured()
        return ConfiguredWriter(
            model, llm_settings.endpoint_host() if backend == llm_settings.ENDPOINT else ""
        )
    except Refusal as refusal:
        return ConfiguredWriter(problem=str(refusal))


def summarize(request: HttpRequest) -> HttpResponse:
    def start(data: dict[str, Any]) -> HttpResponse:
        return redirect(actions.start_summaries(data["dataset"], chosen_options(data)))

    return form_page(
        request,
        SummarizeForm,
        start,
        title="Summarize",
        button="Make summaries",
        template="admin/summaries/summarize.html",
        writer=configured_writer(),
        has_datasets=Dataset.objects.exists(),
    )


def compare(request: HttpRequest, pk: int) -> HttpResponse:
    actions.start_comparison(get_object_or_404(Dataset, pk=pk))
    backend, model = llm_settings.configured()
    note = " It is downloaded on first use, and slow without a GPU." if backend == llm_settings.LOCAL else ""
    messages.success(
        request, f"{model} writes abstractive summaries, then hybrid ones of a like length.{note}"
    )
    return redirect("admin:jobs_job_changelist")


def resume(request: HttpRequest, pk: int) -> HttpResponse:
    system = get_object_or_404(listed_systems(), pk=pk)
    actions.resume_system(system)
    return redirect(system)


def system(request: HttpRequest, system: System) -> HttpResponse:
    summaries = system.summaries.select_related("topic").order_by("topic_id", "number")
    job, missing = actions.jobs_of(system).first(), system.missing_topics().count()
    context = {
        "system": system,
        "facts": provenance.describe(system),
        "usage": system.usage(),
        "page": Paginator(summaries, 20).get_page(request.GET.get("page")),
        "missing": missing if system.method in MADE_HERE else 0,
        "failures": system.open_failures().select_related("topic")[:LISTED_FAILURES],
        "job": job if job and missing and job.state != State.DONE else None,
    }
    return admin_page(request, "admin/summaries/system.html", system.name, **context)


def summary(request: HttpRequest, pk: int) -> HttpResponse:
    summaries = Summary.objects.filter(system__in=listed_systems())
    summary = get_object_or_404(summaries.select_related("topic", "system__dataset"), pk=pk)
    page = Paginator(provenance.left_out(summary), 100).get_page(request.GET.get("page"))
    extract = provenance.extracted(summary)
    documents = Document.objects.only("name", "title").in_bulk({s.document_id for s in [*extract, *page]})
    context = {
        "summary": summary,
        "system": summary.system,
        "sentences": summary.sentences.order_by("number"),
        "extract": [(source, documents[source.document_id]) for source in extract],
        "left_out": [(source, documents[source.document_id]) for source in page],
        "page": page,
    }
    return admin_page(request, "admin/summaries/summary.html", str(summary.topic), **context)


def scores(request: HttpRequest, pk: int) -> HttpResponseBase:
    dataset = get_object_or_404(Dataset, pk=pk)
    context: dict[str, Any] = {"dataset": dataset, "choices": listed_systems().filter(dataset=dataset)}
    try:
        reference = reference_system(dataset, request.GET.get("reference", ""))
        job = update_scores(reference)
    except Refusal as refusal:
        context["problem"] = str(refusal)
    else:
        if job:
            return redirect(job)
        table = content_table(reference)
        if "csv" in request.GET:
            return download(score_rows(table), f"{dataset}-scores")
        context |= {"reference": reference, "metrics": METRICS}
        context["systems"] = [(row, in_points(row)) for row in table["systems"]]
        context["differences"] = [(row, in_points(row)) for row in table["differences"]]
    return admin_page(request, "admin/summaries/scores.html", "Scores", **context)


def export(request: HttpRequest, pk: int) -> HttpResponseBase:
    dataset = get_object_or_404(Dataset, pk=pk)
    return download(summary_table(dataset), f"{dataset}-summaries")


def dataset_stage(dataset: Dataset) -> DatasetStage:
    systems = listed_systems().filter(dataset=dataset).order_by("pk")
    done, export = (
        Summary.objects.filter(system__in=systems).exists(),
        ("Summaries", "admin:summaries_export"),
    )
    return DatasetStage("Summarize", "admin/summaries/stage.html", list(systems), done, export)


def topic_panel(topic: Topic) -> str:
    summaries = topic.summaries.filter(system__in=listed_systems()).select_related("system")
    context = {"topic": topic, "summaries": summaries.order_by("system", "number")[:50]}
    return render_to_string("admin/summaries/topic.html", context)


def delete_summary(request: HttpRequest, pk: int) -> HttpResponse:
    summary = get_object_or_404(Summary, pk=pk, system__in=listed_systems())
    note = "This removes the summary, with its citations and scores."
    return removal_page(request, summary, note, summary.system.get_absolute_url())
