from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string


def problem(request: HttpRequest, status: int, title: str, detail: str, onward: str = "") -> HttpResponse:
    """A page that says what went wrong. Its button leads to `onward`, or else to the start."""
    if request.path_info.startswith("/api/"):
        return JsonResponse({"detail": detail}, status=status)
    # Rendered without the request, since looking up its user needs the database.
    page = render_to_string("problem.html", {"title": title, "detail": detail, "onward": onward})
    return HttpResponse(page, status=status)
