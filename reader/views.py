from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render


@login_required
def datasets(request: HttpRequest, dataset: str = "") -> HttpResponse:
    return render(request, "base.html", {"title": "Reader"})
