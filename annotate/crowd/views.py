"""A participant's pages. Each works without JavaScript."""

import secrets
from collections.abc import Callable
from functools import wraps

from django.conf import settings
from django.contrib import auth
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods

from accounts.actions import digest
from accounts.lockouts import YEAR
from accounts.views import is_from_here
from annotate.actions import joining
from annotate.actions.joining import Shut
from annotate.crowd.ids import PLATFORM_ID
from annotate.crowd.options import return_link
from annotate.crowd.seats import choose, claimable_seats
from annotate.crowd.standing import Standing, standing_of, unfinished_of
from annotate.guidelines.reading import markdown, readable
from annotate.judging.views import unsaved_items
from annotate.models import Crowd, Participant
from wherefrom.errors import Refusal

COOKIE = "wherefrom_browser"


def entrance(view: Callable[[HttpRequest, str, str], HttpResponse]) -> Callable[..., HttpResponse]:
    """Gives the view the browser's secret, which is set before anything is claimed.

    So a claim whose reply was lost can be sent again. The cookie also does a CSRF token's work, since another
    site's post comes without it. A token would expire at the login, between the halves of a double click.
    """

    @csrf_exempt
    @never_cache
    @require_http_methods(["GET", "HEAD", "POST"])
    @wraps(view)
    def entered(request: HttpRequest, token: str) -> HttpResponse:
        browser = request.COOKIES.get(COOKIE, "")
        is_foreign = "Origin" in request.headers and not is_from_here(request)
        try:
            if request.method == "POST" and (is_foreign or not browser):
                raise Shut(
                    "This study needs cookies", "Allow them for this site, and open the link again.", 403
                )
            response = view(request, token, browser := browser or secrets.token_urlsafe(24))
        except Shut as shut:
            return exit_page(request, shut.title, str(shut), status=shut.status)
        response.set_cookie(
            COOKIE,
            browser,
            max_age=YEAR,
            path=f"{settings.SESSION_COOKIE_PATH}join/",
            secure=settings.SESSION_COOKIE_SECURE,
            httponly=True,
            samesite="Lax",
        )
        return response

    return entered


@entrance
def join(request: HttpRequest, token: str, browser: str) -> HttpResponse:
    crowd = (
        Crowd.objects.select_related("study__guideline").filter(token=token, study__published=True).first()
    )
    if not crowd:
        raise Shut("This link is closed", status=404)
    if request.user.is_staff:
        return redirect("admin:annotate_study_preview", crowd.study_id)
    typed = (request.POST.get("id") or request.GET.get(crowd.id_parameter, "")).strip()
    # A platform's placeholder, such as {{%PROLIFIC_PID%}}, is no id.
    platform_id = typed if PLATFORM_ID.fullmatch(typed) else ""
    if known := joining.recognise(crowd, platform_id, browser):
        return _enter(request, known)
    if request.POST.get("consent") == "no":
        return declined_page(request, crowd)
    if request.POST.get("consent") != "yes":
        joining.refuse_newcomer(crowd)
        return consent_page(request, crowd, platform_id)
    if request.POST.get("read") not in (None, digest(crowd.consent)):
        return consent_page(
            request, crowd, platform_id, "The consent text has changed. Please read it again."
        )
    try:
        return _enter(request, joining.join(crowd, typed, browser))
    except Shut:
        raise
    except Refusal as refusal:
        return consent_page(request, crowd, error=str(refusal))


@entrance
def join_again(request: HttpRequest, token: str, browser: str) -> HttpResponse:
    """It takes a click, so that a mail scanner that opens the link does not use it up."""
    if request.method == "POST":
        return _enter(request, joining.change_browser(token, browser))
    return render(request, "crowd/again.html", {"participant": joining.invited_back(token, browser)})


@never_cache
@login_required
def participation(request: HttpRequest) -> HttpResponse:
    """Where the person stands, and the code once every answer is stored."""
    participant = get_object_or_404(Participant, user=request.user.pk, crowd__study__published=True)
    if request.method == "POST":
        try:
            joining.resume(participant)
        except Shut as shut:
            return exit_page(request, shut.title, str(shut))
        return redirect("judge", participant.crowd.study.name)
    crowd, standing = participant.crowd, standing_of(participant)
    codes = {Standing.FINISHED: crowd.completion_code, Standing.FAILED: crowd.failed_code}
    left = unfinished_of(participant).exclude(token__in=unsaved_items(request)).count()
    context = {
        "study": crowd.study,
        "standing": standing,
        "left": left,
        **code_of(crowd, codes.get(standing, "")),
    }
    return render(request, "crowd/participation.html", context)


def consent_page(
    request: HttpRequest, crowd: Crowd, platform_id: str = "", error: str = "", *, preview: bool = False
) -> HttpResponse:
    study = crowd.study
    size = len(choose(claimable_seats(crowd), crowd.items_each)) or crowd.items_each
    context = {
        "crowd": crowd,
        "study": study,
        "consent": markdown(crowd.consent),
        "read": digest(crowd.consent),
        "size": size + study.check_items,
        "platform_id": platform_id,
        "error": error,
        "preview": preview,
        **readable(study.guideline),
    }
    return render(request, "crowd/consent.html", context, status=400 if error else 200)


def declined_page(request: HttpRequest, crowd: Crowd) -> HttpResponse:
    detail = "Nothing about you has been stored."
    if not crowd.declined_code:
        detail += " Please return the study on the platform that sent you."
    context = {
        "title": "You did not agree to take part",
        "detail": detail,
        **code_of(crowd, crowd.declined_code),
    }
    return render(request, "crowd/exit.html", context)


def exit_page(request: HttpRequest, title: str, detail: str, status: int = 200) -> HttpResponse:
    return render(request, "crowd/exit.html", {"title": title, "detail": detail}, status=status)


def code_of(crowd: Crowd, code: str) -> dict[str, str]:
    return {"code": code, "return_link": return_link(crowd, code)}


def _enter(request: HttpRequest, participant: Participant) -> HttpResponse:
    if request.user != participant.user:
        auth.login(request, participant.user, backend="django.contrib.auth.backends.ModelBackend")
    return redirect("judge", participant.crowd.study.name)
