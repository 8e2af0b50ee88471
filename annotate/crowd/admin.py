"""The coordinator's pages for a crowd."""

from collections import Counter
from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render

from accounts.access import person
from annotate.actions import crowds
from annotate.crowd import views
from annotate.crowd.forms import CrowdForm, DismissForm
from annotate.crowd.options import CrowdOptions, options_in_force
from annotate.crowd.roster import roster_of, roster_table
from annotate.crowd.seats import choose, free_seats
from annotate.crowd.standing import Standing
from annotate.guidelines.examples import Example, examples_of
from annotate.judging.forms import UNANSWERED, choices, whole_number
from annotate.judging.showing import passage
from annotate.models import Item, Study
from common.admin import admin_page, form_page
from common.exports import download
from wherefrom.errors import Refusal
from wherefrom.stats.planning import LEAN

PEOPLE_A_PAGE = 50
LINK_ACTIONS = {"revoke": crowds.revoke_link, "renew": crowds.renew_link}


def overview(request: HttpRequest, study: Study) -> HttpResponse:
    if not (crowd := crowds.crowd_of(study)):
        return redirect("admin:annotate_study_crowd_options", study.pk)
    if action := LINK_ACTIONS.get(request.POST.get("verb", "")):
        messages.success(request, action(study))
        return _back(study)
    rows = roster_of(crowd)
    wanted = request.GET.get("q", "").strip().lower()
    found = [row for row in rows if wanted in f"{row.platform_id} {row.name} {row.status}".lower()]
    counts = Counter(row.status for row in rows)
    return admin_page(
        request,
        "admin/annotate/crowd.html",
        study.name,
        study=study,
        crowd=crowd,
        link=request.build_absolute_uri(crowd.get_absolute_url()),
        description=crowds.describe(crowd),
        joined=len(rows),
        finished=counts[Standing.FINISHED],
        working=counts[Standing.WORKING],
        free=free_seats(crowd).count(),
        clear=[row.platform_id for row in rows if row.is_clear],
        page=Paginator(found, PEOPLE_A_PAGE).get_page(request.GET.get("page")),
    )


def options(request: HttpRequest, study: Study) -> HttpResponse:
    def act(data: dict[str, Any]) -> HttpResponse:
        crowds.open_crowd(study, **asdict(CrowdOptions.of(data)))
        messages.success(
            request, "Saved." if crowd else "The link is ready. Preview it before you hand it out."
        )
        return _back(study)

    crowd = crowds.crowd_of(study)
    planned = CrowdOptions(**LEAN._asdict()) if study.lean else CrowdOptions()
    return form_page(
        request,
        partial(CrowdForm, options_in_force(crowd) if crowd else planned),
        act,
        title="Change the crowd" if crowd else "Recruit a crowd",
        button="Save" if crowd else "Make the link",
        intro="People from Prolific or a similar platform join by one link, judge, and get a code.",
        template="admin/annotate/crowd_options.html",
        study=study,
    )


def participant(request: HttpRequest, study: Study) -> HttpResponse:
    member = crowds.find_participant(study, request.GET.get("name", ""))
    if "take_back" in request.POST:
        messages.success(request, crowds.take_back(member))
        return _back(study)
    link = request.build_absolute_uri(crowds.resume_link(member)) if "resume" in request.POST else ""
    form = DismissForm(request.POST if "reason" in request.POST else None)
    if form.is_valid():
        try:
            messages.success(request, crowds.dismiss(member, form.cleaned_data["reason"], person(request)))
            return _back(study)
        except Refusal as refusal:
            form.add_error(None, str(refusal))
    row = next(row for row in roster_of(member.crowd) if row.name == member.user.username)
    page = {"study": study, "member": member, "row": row, "form": form, "link": link}
    return admin_page(request, "admin/annotate/participant.html", str(member), **page)


def export(request: HttpRequest, study: Study) -> HttpResponseBase:
    return download(roster_table(roster_of(crowds.find_crowd(study))), f"{study}-participants")


def preview(request: HttpRequest, study: Study) -> HttpResponse:
    """A participant's path, from consent to the code. Nothing is stored."""
    crowd = crowds.find_crowd(study)
    if request.GET.get("consent") == "no":
        return views.declined_page(request, crowd)
    if (step := whole_number(request.GET.get("step", ""))) is None:
        return views.consent_page(request, crowd, preview=True)
    examples = examples_of(study.guideline) if study.practice else []
    offers = choose(crowd.seats.all(), crowd.items_each)
    context: dict[str, object] = {"study": study, "preview": True}
    if step >= len(examples) + len(offers):
        context |= {"title": "Thank you", "detail": "Your answers are saved."}
        return render(request, "crowd/exit.html", context | views.code_of(crowd, crowd.completion_code))
    is_practice = step < len(examples)
    place = step if is_practice else step - len(examples)
    shown: Example | Item = examples[place] if is_practice else study.items.get(pk=offers[place].item)
    context |= {
        "step": step,
        "place": place,
        "total": len(examples if is_practice else offers),
        "is_practice": is_practice,
        "onward": len(examples) + (0 if is_practice else len(offers)),
        "passage": passage(shown, highlighted=study.highlight),
        "choices": choices(study),
        "answer": UNANSWERED,
    }
    return render(request, "crowd/preview.html", context)


def _back(study: Study) -> HttpResponse:
    return redirect("admin:annotate_study_crowd", study.pk)


PAGES: dict[str, Callable[[HttpRequest, Study], HttpResponseBase]] = {
    "crowd": overview,
    "crowd_options": options,
    "participant": participant,
    "participants": export,
    "preview": preview,
}
