"""The analyst's pages. Each works without JavaScript."""

import secrets
import time
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.views import redirect_to_login
from django.core.paginator import Paginator
from django.db.models import Prefetch
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from accounts.access import person
from annotate.guidelines.reading import readable
from annotate.judging import work
from annotate.judging.answers import MAX_COMMENT, late_notice, record_answer, skip
from annotate.judging.forms import UNANSWERED, as_typed, choices, read_answer
from annotate.judging.showing import owner_of, shown
from annotate.labels import SUPPORT_LABELS
from annotate.models import Assignment, Judgment, Study
from common.repeats import idempotent
from wherefrom.errors import Refusal

UNSENT = "unsent answer"


@never_cache
@login_required
def my_work(request: HttpRequest) -> HttpResponse:
    user = person(request)
    return render(request, "judging/my_work.html", {"work": work.work_of(user), "owner": owner_of(user)})


@idempotent
@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def judge(request: HttpRequest, name: str) -> HttpResponse:
    if not request.user.is_authenticated:
        if request.method == "POST":
            # The login has expired. The answer waits in the session, which logging in keeps.
            request.session[UNSENT] = as_typed(request.POST)
        return redirect_to_login(request.get_full_path())
    if request.method != "POST":
        return _page(request, name)
    try:
        return _take(request)
    except Refusal as refusal:
        return _page(request, name, as_typed(request.POST), str(refusal))


@never_cache
@login_required
def my_answers(request: HttpRequest, name: str) -> HttpResponse:
    user = person(request)
    study = work.own_study(user, name)
    skipped = "skipped" in request.GET
    state = Assignment.State.SKIPPED if skipped else Assignment.State.DONE
    counted = Prefetch("judgments", Judgment.objects.filter(status=Judgment.Status.CURRENT))
    listed = work.own_items(user, study).filter(state=state).reverse().prefetch_related(counted)
    page = Paginator(listed, 50).get_page(request.GET.get("page"))
    numbering, labels = work.Numbering(user, study), SUPPORT_LABELS[study.task]
    rows = [
        (numbering.of(row.position), row, [(labels[one.support], one) for one in row.judgments.all()])
        for row in page
    ]
    context = {"study": study, "page": page, "rows": rows, "skipped": skipped}
    unfinished = work.own_items(user, study).filter(state__in=Assignment.UNFINISHED).exists()
    context |= {"obstacle": work.obstacle(user, study), "unfinished": unfinished}
    return render(request, "judging/answers.html", context)


@login_required
def guidelines(request: HttpRequest, name: str) -> HttpResponse:
    user = person(request)
    study = get_object_or_404(Study, name=name) if user.is_coordinator else work.own_study(user, name)
    return render(request, "judging/guidelines.html", {"study": study, **readable(study.guideline)})


def chosen_item(request: HttpRequest, study: Study, token: str) -> Assignment | None:
    """The item that the address names: `item=TOKEN`, `before=TOKEN` or `before=end`."""
    user = person(request)
    if token:
        assignment = work.own_assignment(user, token)
        if assignment.study_id != study.pk:
            raise Http404
        return None if assignment.state == Assignment.State.WITHDRAWN else assignment
    if before := request.GET.get("before"):
        return work.previous(user, study, None if before == "end" else work.own_assignment(user, before))
    return None


def _take(request: HttpRequest) -> HttpResponse:
    user, token = person(request), request.POST.get("item", "")
    if "skip" in request.POST:
        assignment = skip(user, token)
    else:
        judgment = record_answer(user, token, read_answer(request.POST))
        assignment = judgment.assignment
        if notice := late_notice(judgment):
            messages.warning(request, notice)
        elif judgment.guideline_id != assignment.study.guideline_id:
            messages.info(request, "The guidelines have changed. Please read them again.")
    # Among skipped items, go on from this one rather than back to the first.
    onward = f"?after={assignment.token}" if assignment.state == Assignment.State.SKIPPED else ""
    return HttpResponseRedirect(reverse("judge", args=[assignment.study.name]) + onward)


def _page(
    request: HttpRequest, name: str, typed: dict[str, Any] | None = None, error: str = ""
) -> HttpResponse:
    user = person(request)
    study = work.own_study(user, name)
    obstacle = work.obstacle(user, study)
    if obstacle == "practice":
        return redirect("practice", study.name)
    if not typed and (typed := _unsent(request, study)):
        messages.warning(request, "Your login had expired, so this answer is not saved yet. Submit it again.")
    status = 400 if error else 200
    context = {"study": study, "owner": owner_of(user), "obstacle": obstacle, "error": error}
    if obstacle or not (assignment := _on_screen(request, study, typed)):
        return render(request, "judging/stopped.html", context, status=status)
    numbering = work.Numbering(user, study)
    item = shown(assignment, study, numbering)
    context |= {
        "item": item,
        "first": {key: value for key, value in item.items() if key != "html"},
        "total": numbering.total,
        "answer": typed or item["answer"] or UNANSWERED,
        "choices": choices(study),
        "max_comment": MAX_COMMENT,
        "submission": secrets.token_hex(12),
        "shown_at": str(time.time()),
    }
    return render(request, "judging/judge.html", context, status=status)


def _unsent(request: HttpRequest, study: Study) -> dict[str, Any] | None:
    """The answer that met an expired login, unless someone else has logged in since."""
    typed = request.session.pop(UNSENT, None)
    if typed and typed["item"].isprintable():
        return typed if work.own_items(person(request), study).filter(token=typed["item"]).exists() else None
    return None


def _on_screen(request: HttpRequest, study: Study, typed: dict[str, Any] | None) -> Assignment | None:
    user = person(request)
    if typed:
        return chosen_item(request, study, typed["item"])
    if chosen := chosen_item(request, study, request.GET.get("item", "")):
        return chosen
    after = work.own_assignment(user, request.GET["after"]).position if "after" in request.GET else -1
    return next(iter(work.upcoming(user, study, 1, after=after)), None)
