"""The analyst's pages. Each works without JavaScript."""

import secrets
import time

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.views import redirect_to_login
from django.core.paginator import Paginator
from django.db.models import Prefetch, Q
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from accounts.access import person
from annotate.guidelines.reading import readable
from annotate.judging import work
from annotate.judging.answers import MAX_COMMENT, record_answer, skip, why_late
from annotate.judging.forms import UNANSWERED, TypedAnswer, as_typed, choices, read_answer, tokens_in
from annotate.judging.showing import shown
from annotate.labels import SUPPORT_LABELS
from annotate.models import Assignment, Judgment, Study
from common.repeats import idempotent
from wherefrom.errors import Refusal

UNSENT = "unsent answer"
GUIDELINE_COOKIE = "wherefrom_guideline"


@never_cache
@login_required
def my_work(request: HttpRequest) -> HttpResponse:
    if person(request).is_participant:
        return redirect("participation")
    shares = work.work_of(person(request), unsaved_items(request))
    return render(request, "judging/my_work.html", {"work": shares})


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
    unsaved = [] if study.is_finished else unsaved_items(request)
    waits = Q(token__in=unsaved, state__in=Assignment.UNFINISHED)
    wanted = Q(state=Assignment.State.SKIPPED) & ~waits if skipped else Q(state=Assignment.State.DONE) | waits
    counted = Prefetch("judgments", Judgment.objects.filter(status=Judgment.Status.CURRENT))
    listed = work.own_items(user, study).filter(wanted).reverse().prefetch_related(counted)
    page = Paginator(listed, 50).get_page(request.GET.get("page"))
    numbering, labels = work.Numbering(user, study), SUPPORT_LABELS[study.task]
    rows = [
        (numbering.of(row.position), row, [(labels[one.support], one) for one in row.judgments.all()])
        for row in page
    ]
    context = {"study": study, "page": page, "rows": rows, "skipped": skipped, "unsaved": unsaved}
    unfinished = work.own_items(user, study).filter(state__in=Assignment.UNFINISHED).exclude(waits).exists()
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


def unsaved_items(request: HttpRequest) -> list[str]:
    """The items whose answers wait in the browser, as judging-counts.js reports them."""
    return tokens_in(request.headers.get("Wherefrom-Unsaved", ""))


def _take(request: HttpRequest) -> HttpResponse:
    user, token = person(request), request.POST.get("item", "")
    if "skip" in request.POST:
        assignment = skip(user, token)
    else:
        judgment = record_answer(user, token, read_answer(request.POST))
        assignment = judgment.assignment
        if reason := why_late(judgment):
            messages.warning(request, f"An answer was kept but does not count: {reason}.")
    # Among skipped items, go on from this one rather than back to the first.
    onward = f"?after={assignment.token}" if assignment.state == Assignment.State.SKIPPED else ""
    return HttpResponseRedirect(reverse("judge", args=[assignment.study.name]) + onward)


def _page(request: HttpRequest, name: str, typed: TypedAnswer | None = None, error: str = "") -> HttpResponse:
    user = person(request)
    study = work.own_study(user, name)
    obstacle = work.obstacle(user, study)
    if obstacle == "practice":
        return redirect("practice", study.name)
    if not typed and (typed := _unsent(request, study)):
        messages.warning(request, "Your login had expired, so this answer is not saved yet. Submit it again.")
    status = 400 if error else 200
    context = {"study": study, "obstacle": obstacle, "error": error}
    if obstacle or not (assignment := _on_screen(request, study, typed)):
        if user.is_participant:
            return redirect("participation")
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
    # The cookie spares each page of a sitting the search through all the person's answers.
    current = f"{user.browser_key}-{study.pk}-{study.guideline_id}"
    is_checked = request.COOKIES.get(GUIDELINE_COOKIE) == current
    has_changed = not is_checked and work.last_guideline(user, study) not in (None, study.guideline_id)
    if has_changed:
        messages.info(request, "The guidelines have changed. Please read them again.")
    response = render(request, "judging/judge.html", context, status=status)
    if not is_checked and not has_changed:
        response.set_cookie(GUIDELINE_COOKIE, current, path=settings.SESSION_COOKIE_PATH, samesite="Lax")
    return response


def _unsent(request: HttpRequest, study: Study) -> TypedAnswer | None:
    """The answer that met an expired login, unless someone else has logged in since."""
    typed = request.session.pop(UNSENT, None)
    if typed and typed["item"].isprintable():
        return typed if work.own_items(person(request), study).filter(token=typed["item"]).exists() else None
    return None


def _on_screen(request: HttpRequest, study: Study, typed: TypedAnswer | None) -> Assignment | None:
    user = person(request)
    if typed:
        return chosen_item(request, study, typed["item"])
    if chosen := chosen_item(request, study, request.GET.get("item", "")):
        return chosen
    after = work.own_assignment(user, request.GET["after"]).position if "after" in request.GET else -1
    return next(iter(work.upcoming(user, study, 1, after=after)), None)
