"""The two ways to start a study."""

from functools import partial
from typing import Any

from django.contrib import messages
from django.db.models import Exists, OuterRef
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from annotate.admin.forms import CreateForm, ImportForm
from annotate.assigning import DEFAULT_OVERLAP
from annotate.importing import import_study
from annotate.labels import Task
from annotate.sampling import possible_arms
from annotate.studies import plan_study, save_plan
from attribution.models import Run
from common.admin import admin_page, form_page
from corpus.models import Dataset

PREVIEWED_ITEMS = 5
# A guess, for planning. The results show each person's real pace.
SECONDS_AN_ITEM = {Task.ONE: 30, Task.TWO: 60}


def create(request: HttpRequest) -> HttpResponse:
    datasets = list(
        Dataset.objects.annotate(attributed=Exists(Run.objects.listed().filter(dataset=OuterRef("pk"))))
    )
    chosen = [dataset for dataset in datasets if request.GET.get("dataset", "") in ("", str(dataset.pk))]
    if len(chosen) != 1:
        return admin_page(request, "admin/annotate/datasets.html", "New study", datasets=datasets)
    dataset = chosen[0]
    arms = possible_arms(dataset)
    template, title = "admin/annotate/create.html", f"New study of {dataset}"

    def act(data: dict[str, Any]) -> HttpResponse:
        plan = plan_study(dataset=dataset, **filled(data))
        if "preview" in request.POST:
            items = plan.sample.items
            return admin_page(
                request,
                template,
                title,
                form=CreateForm(arms, request.POST),
                dataset=dataset,
                arms=arms,
                plan=plan,
                examples=items[:PREVIEWED_ITEMS],
                workload=_workload(len(items), plan.study.task),
            )
        save_plan(plan)
        messages.add_message(
            request, messages.WARNING if plan.sample.notes else messages.SUCCESS, plan.message
        )
        return redirect(plan.study)

    return form_page(
        request,
        partial(CreateForm, arms),
        act,
        title=title,
        button="",
        template=template,
        dataset=dataset,
        arms=arms,
    )


def upload(request: HttpRequest) -> HttpResponse:
    def act(data: dict[str, Any]) -> HttpResponse:
        file = data.pop("file")
        study, message = import_study(file.read(), file.name, **filled(data))
        messages.success(request, message)
        return redirect(study)

    return form_page(
        request,
        ImportForm,
        act,
        title="Import a study",
        button="Import",
        intro="Have any system's citations judged, or bring judgments that were collected elsewhere.",
        template="admin/annotate/import.html",
    )


def filled(data: dict[str, Any]) -> dict[str, Any]:
    """A number that was left empty keeps its default."""
    return {name: value for name, value in data.items() if value is not None}


def _workload(items: int, task: int) -> dict[str, int]:
    seconds = SECONDS_AN_ITEM[Task(task)]
    return {
        "overlap": DEFAULT_OVERLAP,
        "judgments": items * DEFAULT_OVERLAP,
        "seconds": seconds,
        "minutes": -(-items * seconds // 60),
    }
