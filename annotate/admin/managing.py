"""The forms that change a study. Each leads back to the study's page."""

from collections.abc import Callable
from functools import partial
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from annotate import assigning, studies
from annotate.admin.creating import filled
from annotate.admin.forms import AssignForm, DueForm, MoreForm, MoreFromFileForm, MoveForm, OptionsForm
from annotate.importing import import_items
from annotate.models import Study
from annotate.progress import count_items, progress_of
from common.admin import form_page
from wherefrom.errors import Refusal


def assign(request: HttpRequest, study: Study) -> HttpResponse:
    def act(data: dict[str, Any]) -> str:
        return assigning.assign(
            study, data["people"], data["overlap"], items=data["items"], due=data["due"]
        ).message

    intro = "Items are shared evenly, and evenly across arms. Doing the same again adds nothing."
    page = {"template": "admin/annotate/assign.html", "item_count": count_items(study)}
    return _form(request, study, AssignForm, act, title="Assign people", button="Assign", intro=intro, **page)


def add_items(request: HttpRequest, study: Study) -> HttpResponse:
    def act(data: dict[str, Any]) -> str:
        if study.dataset:
            return studies.draw_more(study, data["sample"])
        return import_items(study, data["file"].read(), data["file"].name)

    form = MoreForm if study.dataset else MoreFromFileForm
    intro = "The items that the study has stay as they are. You share out the new ones afterwards."
    return _form(request, study, form, act, title="Add items", button="Add items", intro=intro)


def move(request: HttpRequest, study: Study) -> HttpResponse:
    def act(data: dict[str, Any]) -> str:
        return assigning.move_work(study, data["person"], data["people"])

    form = partial(MoveForm, _busy_people(study))
    intro = (
        "What they have judged stays and counts. Each unfinished item goes to someone who does not have it."
    )
    return _form(request, study, form, act, title="Move work", button="Move work", intro=intro)


def due(request: HttpRequest, study: Study) -> HttpResponse:
    def act(data: dict[str, Any]) -> str:
        return assigning.set_due(study, data["due"], data["people"])

    form = partial(DueForm, _busy_people(study))
    intro = "People see the date beside their work. Answers count after it too, until you close the study."
    return _form(request, study, form, act, title="Set a due date", button="Save", intro=intro)


def options(request: HttpRequest, study: Study) -> HttpResponse:
    def act(data: dict[str, Any]) -> str:
        guideline = data.pop("guideline")
        studies.change_options(
            study, flavour=guideline.flavour, guideline_version=guideline.version, **filled(data)
        )
        return "Saved."

    intro = "Changes apply to what people judge from now on. Task, arms and items never change."
    return _form(
        request, study, partial(OptionsForm, study), act, title="Options", button="Save", intro=intro
    )


@require_POST
def top_up(request: HttpRequest, study: Study) -> HttpResponse:
    return _do(request, study, lambda: assigning.top_up(study).message)


@require_POST
def state(request: HttpRequest, study: Study) -> HttpResponse:
    return _do(request, study, lambda: studies.change_state(study, request.POST.get("verb", "")))


def _busy_people(study: Study) -> list[int]:
    return [row.person.pk for row in progress_of(study).people if row.tally.left]


def _form(
    request: HttpRequest,
    study: Study,
    form: Callable[..., forms.BaseForm],
    act: Callable[[dict[str, Any]], str],
    **page: Any,
) -> HttpResponse:
    def done(data: dict[str, Any]) -> HttpResponse:
        messages.success(request, act(data))
        return redirect(study)

    return form_page(request, form, done, study=study, **{"template": "admin/annotate/form.html", **page})


def _do(request: HttpRequest, study: Study, act: Callable[[], str]) -> HttpResponse:
    try:
        messages.success(request, act())
    except Refusal as refusal:
        messages.error(request, str(refusal))
    return redirect(study)
