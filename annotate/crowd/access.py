"""Anyone who has the link can become a participant, so a page is shut to them unless it is listed here."""

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest

PAGES = {
    *("home", "login", "logout", "join", "join-with-slash", "join-again", "participation"),
    *("sso-login", "sso-callback"),
    *("my-work", "judge", "judge-items", "outbox", "my-answers", "study-guidelines", "practice"),
}


def keep_participants_in(request: HttpRequest) -> None:
    match = request.resolver_match
    if not (match and match.view_name in PAGES) and getattr(request.user, "is_participant", False):
        raise PermissionDenied("As a participant, you can open only your own items.")
