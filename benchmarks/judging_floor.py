"""The real server with one more view, the floor: check the session, write one judgment, render the next item.

python -m benchmarks.judging_floor PORT
"""

import os
import sys

import django
from django.core.management import call_command
from django.http import HttpRequest, HttpResponse, HttpResponseForbidden
from django.shortcuts import render
from django.urls import path


def floor(request: HttpRequest) -> HttpResponse:
    from annotate.models import Assignment, Judgment

    if not request.user.is_authenticated:
        return HttpResponseForbidden()
    pk = int(request.POST["assignment"])
    Judgment.objects.create(assignment_id=pk, support=request.POST["support"])
    item = Assignment.objects.select_related("item").filter(pk__gt=pk).order_by("pk")[0].item
    return render(request, "judging/passage.html", {"summary": item.summary, "evals": item.evals})


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "server.settings"
    django.setup()
    from server.urls import urlpatterns

    urlpatterns.insert(0, path("floor/", floor))
    call_command("serve", port=int(sys.argv[1]))
