from django.contrib.auth.decorators import login_required
from django.db import connection
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.cache import never_cache

from accounts.access import person
from accounts.models import Role
from annotate.models import Study
from common.problems import problem


@login_required
def home(request: HttpRequest) -> HttpResponse:
    user = person(request)
    if user.is_staff:
        return redirect("admin:index")
    # An analyst with nothing to judge has come to check a draft.
    judges = user.assignments.exclude(study__state__in=Study.FINISHED).exists()
    return redirect("drafts" if user.role == Role.ANALYST and not judges else "my-work")


@never_cache
def healthz(request: HttpRequest) -> HttpResponse:
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1")
    return HttpResponse("ok\n", content_type="text/plain")


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    advice = (
        "Nothing was saved. A form expires when someone logs in or out in this browser, so open it anew. "
        f"If this always happens behind a proxy, set WHEREFROM_URL. ({reason})"
    )
    return problem(request, 403, "This form has expired", advice)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    advice = "The request was too large or malformed, or was sent to a host that WHEREFROM_URL does not name."
    return problem(request, 400, "Bad request", advice)


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return problem(request, 403, "Not open to you", str(exception) or "Your account cannot open this page.")


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return problem(request, 404, "Not found", "There is nothing for you at this address.")


def server_error(request: HttpRequest) -> HttpResponse:
    return problem(request, 500, "Something went wrong", "The server's log has the details.")
