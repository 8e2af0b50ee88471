from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.cache import add_never_cache_headers

from accounts.lockouts import YEAR

# site.js reads this cookie, and clears any tab that was drawn for someone else.
COOKIE = "wherefrom_person"
# While this one is set, single sign-on has the provider ask who is there, whoever it remembers.
LEFT_COOKIE = "wherefrom_left"


class SharedBrowser:
    """Tells a browser's tabs who is logged in, and keeps that person's pages out of its cache."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        response = self.get_response(request)
        # A request that did not look up its user must not do so here: the database may be down.
        if response.status_code >= 500 or not request.session.accessed or not request.user.is_authenticated:
            return response
        if "Cache-Control" not in response.headers:
            add_never_cache_headers(response)
        if request.COOKIES.get(COOKIE) != request.user.browser_key:
            response.set_cookie(
                COOKIE,
                request.user.browser_key,
                max_age=YEAR,
                path=settings.SESSION_COOKIE_PATH,
                secure=settings.SESSION_COOKIE_SECURE,
                samesite="Lax",
            )
        return response


def clear_tabs(response: HttpResponse) -> None:
    """A login that merely runs out clears nothing, so that its owner can log in again and go on."""
    response.delete_cookie(COOKIE, path=settings.SESSION_COOKIE_PATH, samesite="Lax")


def mark_left(response: HttpResponse) -> None:
    response.set_cookie(
        LEFT_COOKIE,
        "1",
        max_age=YEAR,
        path=settings.SESSION_COOKIE_PATH,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )
