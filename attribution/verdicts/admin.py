"""The pages that start a dataset's verdicts and show them."""

from typing import Any

from django.core.paginator import Paginator
from django.db.models import Case, When
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect

from attribution.forms import DatasetForm
from attribution.models import AutomaticVerdict
from attribution.verdicts.actions import active_verdict_job, start_verdicts
from attribution.verdicts.current import RETRIEVAL, TOPIC, count_verdicts, dataset_digests, summaries_of
from attribution.verdicts.exports import verdict_table
from attribution.verdicts.options import DatasetVerdictOptions
from common.admin import admin_page, form_page
from common.exports import download
from common.options import form_of
from corpus.models import Dataset
from corpus.sources import SourceSet
from wherefrom.evidence.verdicts.records import PROBLEMS

PROBLEMS_A_PAGE = 20


class VerifyForm(form_of(DatasetVerdictOptions), DatasetForm):  # type: ignore[misc]
    field_order = ["dataset", "fast"]


def verify(request: HttpRequest) -> HttpResponse:
    def act(data: dict[str, Any]) -> HttpResponse:
        return redirect(start_verdicts(data["dataset"], DatasetVerdictOptions.of(data)))

    return form_page(
        request,
        VerifyForm,
        act,
        title="Check summaries",
        button="Check",
        intro="Give every summary sentence an automatic verdict: do the topic's sources say so?",
        template="admin/attribution/verify.html",
    )


def verdicts(request: HttpRequest, pk: int) -> HttpResponse:
    dataset = get_object_or_404(Dataset, pk=pk)
    page = Paginator(_problems(dataset), PROBLEMS_A_PAGE).get_page(request.GET.get("page"))
    shown = (
        AutomaticVerdict.objects.select_related(TOPIC, "summary_sentence__summary__system")
        .prefetch_related("grounds__source__document")
        .in_bulk(page.object_list)
    )
    return admin_page(
        request,
        "admin/attribution/verdicts.html",
        "Automatic verdicts",
        dataset=dataset,
        verdicts=count_verdicts(dataset),
        verdict_job=active_verdict_job(dataset),
        page=page,
        problems=[shown[pk] for pk in page if pk in shown],
    )


def export(request: HttpRequest, pk: int) -> StreamingHttpResponse:
    dataset = get_object_or_404(Dataset, pk=pk)
    return download(verdict_table(dataset), f"{dataset}-automatic-verdicts")


def _problems(dataset: Dataset) -> list[int]:
    """The current verdicts that need a look, the gravest first."""
    digests = dataset_digests(dataset)
    gravity = Case(*(When(verdict=verdict, then=place) for place, verdict in enumerate(PROBLEMS)))
    found = AutomaticVerdict.objects.filter(
        summary_sentence__summary__in=summaries_of(dataset), verdict__in=PROBLEMS
    )
    rows = found.order_by(gravity, "summary_sentence_id").values_list("pk", TOPIC, RETRIEVAL, "sources")
    return [pk for pk, topic, retrieval, sources in rows if sources == digests[SourceSet(topic, retrieval)]]
