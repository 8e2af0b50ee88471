import logging
from collections.abc import Callable

from django.conf import settings
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse

from annotate.crowd.access import keep_participants_in
from common.problems import problem
from wherefrom.errors import Refusal

logger = logging.getLogger(__name__)

POLICY = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'"
)


class Guard:
    """Refuses oversized requests and straying participants, explains failures, and sets the CSP."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        response = self._refusal(request) or self.get_response(request)
        response.headers.setdefault("Content-Security-Policy", POLICY)
        return response

    def _refusal(self, request: HttpRequest) -> HttpResponse | None:
        length = request.META.get("CONTENT_LENGTH", "")
        if length.isdecimal() and int(length) > settings.MAX_UPLOAD_BYTES:
            limit = f"{settings.MAX_UPLOAD_BYTES // 1024**2:,} MB"
            return problem(request, 413, "Too large", f"An upload holds up to {limit}. Send it in parts.")
        # PostgreSQL cannot even compare text that holds a NUL.
        if "\0" in request.path or "%00" in request.META.get("QUERY_STRING", ""):
            return problem(request, 400, "Bad address", "The address holds a NUL character.")
        return None

    def process_view(self, request: HttpRequest, *view: object) -> HttpResponse | None:
        try:
            keep_participants_in(request)
        except (OperationalError, InterfaceError) as error:  # Django passes on only what a view raises.
            return self.process_exception(request, error)
        return None

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, Refusal):
            return problem(request, 400, "That cannot be done", str(error))
        if isinstance(error, OperationalError | InterfaceError):
            logger.error("Database unavailable at %r: %s", request.path, error)
            advice = "The database is down or its disk is full, so nothing was saved. Try again in a moment."
            return problem(request, 503, "Not saved", advice)
        return None
