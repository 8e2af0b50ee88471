"""What django-axes asks, so that guessing a password is slow and yet locks out nobody but the guesser."""

from ipaddress import IPv6Network, ip_address
from typing import Any

from axes.models import AccessAttempt
from django.conf import settings
from django.db.models import Sum
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from accounts.actions import digest
from accounts.models import User, fold_name

FAILURES_AN_ADDRESS = 8
# Bounds a guesser who has many addresses, or forges them past a proxy that is set up wrongly.
FAILURES_A_NAME = 40
COOKIE = "wherefrom_device"
YEAR = 365 * 24 * 3600

Credentials = dict[str, Any] | None


def client_address(request: HttpRequest) -> str | None:
    """Each proxy appends its caller to X-Forwarded-For. Whatever stands before ours is the client's claim."""
    peer = request.META.get("REMOTE_ADDR", "")
    hops = [*request.headers.get("X-Forwarded-For", "").split(","), peer]
    try:
        is_proxied = not ip_address(peer).is_global and len(hops) > settings.PROXIES
        address = ip_address(hops[-1 - settings.PROXIES].strip() if is_proxied else peer)
    except ValueError:
        return peer or None
    address = getattr(address, "ipv4_mapped", None) or address
    # One IPv6 client has a whole /64.
    return str(address if address.version == 4 else IPv6Network((int(address), 64), strict=False)[0])


def name_tried(request: HttpRequest, credentials: Credentials) -> str:
    return fold_name(_typed_name(request, credentials))


def failure_limit(request: HttpRequest, credentials: Credentials) -> int:
    since = timezone.now() - settings.AXES_COOLOFF_TIME
    recent = AccessAttempt.objects.filter(username=name_tried(request, credentials), attempt_time__gte=since)
    failures = recent.aggregate(all=Sum("failures_since_start", default=0))["all"]
    return FAILURES_AN_ADDRESS if failures < FAILURES_A_NAME else 0


def remember_device(response: HttpResponse, username: str) -> None:
    response.set_signed_cookie(
        COOKIE,
        digest(username),
        max_age=YEAR,
        path=settings.SESSION_COOKIE_PATH,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )


def is_known_device(request: HttpRequest, credentials: Credentials) -> bool:
    """A browser in which this person has logged in before is never locked."""
    user = User.objects.named(_typed_name(request, credentials))
    known = request.get_signed_cookie(COOKIE, default=None, max_age=YEAR)
    return user is not None and known == digest(user.username)


def _typed_name(request: HttpRequest, credentials: Credentials) -> str:
    return (credentials or request.POST).get("username") or ""
