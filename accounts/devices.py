"""A browser that has logged in before is exempt from lockouts that other people cause."""

from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from accounts.actions import digest

COOKIE = "wherefrom_device"
YEAR = 365 * 24 * 3600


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


def is_known_device(request: HttpRequest, credentials: dict[str, Any] | None) -> bool:
    username = (credentials or {}).get("username") or ""
    return request.get_signed_cookie(COOKIE, default=None, max_age=YEAR) == digest(username)
