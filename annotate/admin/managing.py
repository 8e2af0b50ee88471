"""The forms that change a study. Each leads back to the study's page."""

from collections.abc import Callable
from functools import partial
from typing import Any

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from annotate.actions import assigning, studies
from annotate.admin.forms import (
    AssignForm,
    DueForm,
    MoreForm,
    MoveForm,
    OptionsForm,
    TeamForm,
    TopUpForm,
)
from annotate.coverage import coverage_of
from annotate.importing import ITEMS
from annotate.models import Study
from annotate.options import JudgingOptions, TeamOptions
from annotate.progress import progress_of
from annotate.teams import lineups_of
from common.admin import admin_page, form_page
from corpus.importing.pages import UploadPage
from wherefrom.errors import Refusal


def assign(request: HttpRequest, study: Study) -> HttpResponse:
    def act(data: dict[str, Any], dry_run: bool = False) -> str:
        options = TeamOptions.given(data)
        return assigning.assign(study, data["people"], due=data["due"], dry_run=dry_run, **options).message

    intro = (
        "The people you choose are a team, and share the items evenly. "
        "To have analysts and experts each judge every item, assign one and then the other."
    )
    page = {"title": "Assign people", "button": "Assign", "template": "admin/annotate/assign.html"}
    return _previewed(request, study, partial(AssignForm, study), act, intro=intro, **page)


def team(request: HttpRequest, study: Study, team_id: int) -> HttpResponse:
    if not (lineup := next((each for each in lineups_of(study) if each.team.pk == team_id), None)):
        raise Http404
    name = lineup.team.name
    if "remove" in request.POST:
        return _do(request, study, lambda: assigning.remove_team(study, name))

    def act(data: dict[str, Any], dry_run: bool = False) -> str:
        return assigning.change_team(study, name, dry_run=dry_run, **data).message

    intro = (
        "Saving gives the team the items that it then lacks. Nothing is taken back, and every judgment stays."
    )
    page = {"title": f"Edit {name}", "button": "Save", "template": "admin/annotate/team.html"}
    return _previewed(request, study, partial(TeamForm, lineup), act, intro=intro, **page)


def add_items(request: HttpRequest, study: Study) -> HttpResponse:
    def act(data: dict[str, Any]) -> str:
        return studies.draw_more(study, data["sample"])

    if not study.dataset:
        page = UploadPage(ITEMS, forms.Form, f"Add items to {study}", "admin/annotate/import_items.html")
        return page.show(request, study=study.pk)
    intro = "The items that the study has stay as they are. You share out the new ones afterwards."
    return _form(request, study, MoreForm, act, title="Add items", button="Add items", intro=intro)


def move(request: HttpRequest, study: Study) -> HttpResponse:
    def act(data: dict[str, Any], dry_run: bool = False) -> str:
        return assigning.move_work(study, data["person"], data["people"], dry_run=dry_run)

    form = partial(MoveForm, _busy_people(study))
    intro = (
        "What they have judged stays and counts. Each unfinished item goes to someone who does not have it."
    )
    return _previewed(request, study, form, act, title="Move work", button="Move work", intro=intro)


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
            study,
            flavour=guideline.flavour,
            guideline_version=guideline.version,
            **JudgingOptions.given(data),
        )
        return "Saved."

    intro = "Changes apply to what people judge from now on. Task, arms and items never change."
    return _form(
        request, study, partial(OptionsForm, study), act, title="Options", button="Save", intro=intro
    )


def top_up(request: HttpRequest, study: Study) -> HttpResponse:
    def act(data: dict[str, Any], dry_run: bool = False) -> str:
        return assigning.top_up(study, due=data["due"], dry_run=dry_run).message

    intro = "Each team gets the items that it lacks, at its own overlap."
    return _previewed(request, study, TopUpForm, act, title="Top up", button="Top up", intro=intro)


@require_POST
def state(request: HttpRequest, study: Study) -> HttpResponse:
    verb = request.POST.get("verb", "")
    if "despite" not in request.POST and (warning := studies.closing_warning(study, verb)):
        page = {"study": study, "verb": verb, "warning": warning, "coverage": coverage_of(study)}
        return admin_page(request, "admin/annotate/close.html", f"{verb.title()} the study?", **page)
    return _do(request, study, lambda: studies.change_state(study, verb))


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


def _previewed(
    request: HttpRequest,
    study: Study,
    form: Callable[..., forms.BaseForm],
    act: Callable[..., str],
    **page: Any,
) -> HttpResponse:
    """A form that says what it would do as it is filled in. Its script asks with `?dry_run`."""
    if request.method != "GET" or "dry_run" not in request.GET:
        return _form(request, study, form, act, previewed=True, **page)
    try:
        filled = form(request.GET)
        return JsonResponse({"message": act(filled.cleaned_data, dry_run=True) if filled.is_valid() else ""})
    except Refusal as refusal:
        return JsonResponse({"message": str(refusal), "refused": True})


def _do(request: HttpRequest, study: Study, act: Callable[[], str]) -> HttpResponse:
    try:
        messages.success(request, act())
    except Refusal as refusal:
        messages.error(request, str(refusal))
    return redirect(study)
