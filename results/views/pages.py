from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from accounts.access import coordinator_required
from annotate.models import Study


@coordinator_required
def studies(request: HttpRequest) -> HttpResponse:
    return render(request, "base.html", {"title": "Results"})


@coordinator_required
def findings(request: HttpRequest, name: str) -> HttpResponse:
    return render(request, "base.html", {"title": get_object_or_404(Study, name=name).name})
