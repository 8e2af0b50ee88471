"""What the judging page's script fetches and sends."""

from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.middleware.csrf import get_token
from django.template.loader import render_to_string
from django.utils.text import Truncator
from django.views.decorators.cache import never_cache
from django.views.decorators.gzip import gzip_page

from accounts.access import person
from annotate.judging import work
from annotate.judging.answers import record_answer, skip, why_late
from annotate.judging.forms import read_answer, tokens_in
from annotate.judging.showing import shown
from annotate.judging.views import chosen_item
from wherefrom.errors import Refusal

ITEMS_A_FETCH = 20


@gzip_page
@never_cache
@login_required
def items(request: HttpRequest, name: str) -> HttpResponse:
    """The next items besides those that the page holds, or with `before`, the one before an item.

    With `enough`, the page wants no more items, only what has become of the study and of those it holds.
    """
    user = person(request)
    study = work.own_study(user, name)
    held, obstacle = tokens_in(request.GET.get("held", "")), work.obstacle(user, study)
    has_enough = "enough" in request.GET and not obstacle
    if obstacle or has_enough:
        found = []
    elif "before" in request.GET:
        found = list(filter(None, [chosen_item(request, study, "")]))
    else:
        found = work.upcoming(user, study, ITEMS_A_FETCH, besides=held)
    numbering = work.Numbering(user, study)
    reply = {
        "owner": user.browser_key,
        "items": [shown(assignment, study, numbering) for assignment in found],
        "numbers": {token: numbering.of(at) for token, at in work.positions(user, study, held)},
        "guideline": study.guideline_id,
        "total": numbering.total,
        "stopped": bool(obstacle),
    }
    if len(found) < ITEMS_A_FETCH and not has_enough:
        context = {"study": study, "obstacle": obstacle, "user": user}
        reply["ending"] = render_to_string("judging/ending.html", context)
    return JsonResponse(reply, json_dumps_params={"ensure_ascii": False})


@never_cache
@login_required
def outbox(request: HttpRequest) -> HttpResponse:
    """GET says who is logged in, and POST takes one answer or skip."""
    user = person(request)
    owner = user.browser_key
    if request.method != "POST":
        return JsonResponse({"owner": owner, "csrf": get_token(request)})
    if request.POST.get("owner") != owner:
        return JsonResponse({"owner": owner}, status=409)
    token = request.POST.get("item", "")
    # `refused` tells the script that sending this again is useless. Any other failure is retried.
    try:
        if "skip" in request.POST:
            assignment, receipt = skip(user, token), {}
        else:
            judgment = record_answer(user, token, read_answer(request.POST))
            assignment = judgment.assignment
            receipt = {"submission": judgment.submission, "late": why_late(judgment)}
            if receipt["late"]:
                receipt["summary"] = Truncator(assignment.item.summary).chars(60)
    except Refusal as refusal:
        return JsonResponse({"owner": owner, "refused": str(refusal)}, status=400)
    except Http404:
        return JsonResponse({"owner": owner, "refused": "That item no longer exists."}, status=404)
    study = assignment.study
    news = {"study": study.name, "state": study.state, "guideline": study.guideline_id}
    return JsonResponse({"owner": owner, **news, **receipt})
