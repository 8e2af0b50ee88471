"""The page that compares a dataset's answers, and its downloads."""

from dataclasses import asdict
from typing import Any

from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from attribution.answers.actions import active_scoring, start_scoring
from attribution.answers.comparing import compare_dataset, finished_comparison, last_options
from common.admin import form_page
from common.options import form_of
from corpus.models import Dataset
from wherefrom.evidence.verdicts.choices import VerdictOptions


def comparison(request: HttpRequest, pk: int) -> HttpResponse:
    from wherefrom.answers import charts, wording

    def act(data: dict[str, Any]) -> HttpResponse:
        start_scoring(dataset, VerdictOptions.of(data))
        return redirect(request.get_full_path())

    def form(*data: Any) -> BaseForm:
        # Another judge would score every answer anew, so the last one is offered.
        made = form_of(VerdictOptions)(*data)
        for name, value in asdict(last_options(dataset)).items():
            made.fields[name].initial = value
        return made

    dataset = get_object_or_404(Dataset, pk=pk)
    found = compare_dataset(dataset, request.GET.get("baseline", ""))
    shown: dict[str, Any] = {}
    if whole := found.comparison:
        shown = {
            "finding": wording.finding_in_parts(whole),
            "remarks": [*wording.remarks(whole), wording.method(whole)],
            "charts": [charts.difference_charts(whole), charts.rate_charts(whole)],
            "rows": wording.table_rows(whole),
            "all_cite": all(scores.citations for scores in whole.systems.values()),
        }
    return form_page(
        request,
        form,
        act,
        title="Compare answers",
        button="Score the answers",
        template="admin/attribution/comparison.html",
        dataset=dataset,
        found=found,
        waiting=sum(found.waiting.values()),
        job=active_scoring(dataset),
        **shown,
    )


def report(request: HttpRequest, pk: int) -> HttpResponse:
    return report_download(get_object_or_404(Dataset, pk=pk), request.GET.get("baseline", ""))


def report_download(dataset: Dataset, baseline: str) -> HttpResponse:
    from wherefrom.answers.report import POLICY

    name = f"{slugify(dataset.name, allow_unicode=True) or 'answers'}-comparison.html"
    headers = {
        "Content-Disposition": content_disposition_header(True, name),
        "Content-Security-Policy": POLICY,
    }
    return HttpResponse(finished_comparison(dataset, baseline, examples=True).as_html(), headers=headers)
