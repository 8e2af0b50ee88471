import logging
from collections.abc import Callable
from functools import wraps
from typing import Any

from django.conf import settings
from django.contrib import auth, messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.http import url_has_allowed_host_and_scheme, urlencode
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST

from accounts.access import person, sign_on_in_use
from accounts.actions import open_invitation
from accounts.middleware import LEFT_COOKIE, mark_left
from accounts.models import User
from accounts.sso import actions
from accounts.sso.claims import Claims
from accounts.sso.provider import Provider, ProviderDown, ProviderMismatch
from accounts.sso.trips import Trip
from common.problems import problem
from wherefrom.errors import Refusal

logger = logging.getLogger(__name__)

# A longer address would not fit the trip's cookie.
LONGEST_ONWARD = 1000


def sign_on_view(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    @wraps(view)
    def checked(request: HttpRequest, **parts: Any) -> HttpResponse:
        sign_on_in_use()
        return view(request, **parts)

    return never_cache(checked)


@sign_on_view
@require_GET
def log_in(request: HttpRequest) -> HttpResponse:
    onward = request.GET.get("next", "")
    is_ours = url_has_allowed_host_and_scheme(onward, request.get_host(), request.is_secure())
    return _set_out(request, Trip(onward if is_ours and len(onward) <= LONGEST_ONWARD else reverse("home")))


@sign_on_view
@require_POST
def accept_invitation(request: HttpRequest, secret: str) -> HttpResponse:
    open_invitation(secret)
    return _set_out(request, Trip(reverse("home"), invitation=secret))


@sign_on_view
@require_POST
@login_required
def link(request: HttpRequest) -> HttpResponse:
    if "unlink" not in request.POST:
        return _set_out(request, Trip(reverse("account"), linking=person(request).pk))
    actions.unlink(person(request))
    messages.success(request, "Single sign-on no longer leads to this account.")
    return redirect("account")


def _set_out(request: HttpRequest, trip: Trip) -> HttpResponse:
    # The provider may still remember whoever used this browser before.
    ask_again = request.method == "POST" or bool(request.COOKIES.get(LEFT_COOKIE))
    try:
        address = Provider(sign_on_in_use()).address_for(trip, _callback(request), ask_again=ask_again)
    except (ProviderDown, ProviderMismatch) as error:
        return _provider_problem(request, trip, error)
    if request.method == "POST":
        # Our Content-Security-Policy lets no form lead to another site, even by a redirect.
        response = render(request, "accounts/leaving.html", {"address": address})
    else:
        response = HttpResponseRedirect(address)
    trip.keep(response)
    return response


@sign_on_view
@require_GET
def callback(request: HttpRequest) -> HttpResponse:
    trip = Trip.ending_with(request)
    if not trip and request.user.is_authenticated:  # The Back button leads here.
        return redirect("home")
    if not trip:
        detail = "It took too long, was used before, or began in another browser or at another address."
        return problem(request, 400, "This login has expired", f"{detail} Start again.", reverse("login"))
    try:
        response = _arrive(request, trip)
    except (ProviderDown, ProviderMismatch) as error:
        response = _provider_problem(request, trip, error)
    except Refusal as refusal:
        response = problem(request, 403, "Not let in", str(refusal), _start_of(trip))
        mark_left(response)  # So that the next try can be made as someone else.
    trip.forget(response)
    return response


def _arrive(request: HttpRequest, trip: Trip) -> HttpResponse:
    error = request.GET.get("error")
    if error == "access_denied":
        raise Refusal("The login was cancelled, or the provider does not let you use Wherefrom.")
    if error or not request.GET.get("code"):
        fault = ProviderDown if error in ("server_error", "temporarily_unavailable") else ProviderMismatch
        raise fault(f"It sent no code: {error} {request.GET.get('error_description', '')}")
    claims = Provider(sign_on_in_use()).claims_for(trip, _callback(request), request.GET["code"])
    auth.login(request, _person_for(request, trip, claims), "django.contrib.auth.backends.ModelBackend")
    # A fixed moment, which using the site does not put off.
    request.session.set_expiry(timezone.now() + sign_on_in_use().login_life)
    if trip.linking:
        messages.success(request, "You can now log in with single sign-on.")
    response = HttpResponseRedirect(trip.onward)
    response.delete_cookie(LEFT_COOKIE, path=settings.SESSION_COOKIE_PATH, samesite="Lax")
    return response


def _person_for(request: HttpRequest, trip: Trip, claims: Claims) -> User:
    if trip.invitation:
        return actions.link_by_invitation(trip.invitation, claims)
    if not trip.linking:
        return actions.admit(claims)
    if request.user.pk != trip.linking:
        raise Refusal("Whoever began to link their account has logged out since, so nothing was linked.")
    return actions.link(person(request), claims)


def _provider_problem(request: HttpRequest, trip: Trip, error: Exception) -> HttpResponse:
    logger.error("Single sign-on at %s failed: %r", sign_on_in_use().issuer, str(error)[:1000])
    if isinstance(error, ProviderDown):
        status, title, advice = 503, "The login provider is not answering", "Try again in a few minutes."
    else:
        status, title = 502, "The login provider's answer was not accepted"
        advice = (
            "Try again. If it happens again, tell whoever runs Wherefrom: the server's log has the cause."
        )
    return problem(request, status, title, f"{advice} Unsent answers stay in this browser.", _start_of(trip))


def _start_of(trip: Trip) -> str:
    if trip.invitation:
        return reverse("invitation", args=[trip.invitation])
    return trip.onward if trip.linking else f"{reverse('login')}?{urlencode({'next': trip.onward})}"


def _callback(request: HttpRequest) -> str:
    return request.build_absolute_uri(reverse("sso-callback"))
