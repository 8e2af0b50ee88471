from typing import Any

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern

from attribution.actions import start_attribution
from attribution.forms import AttributeForm
from attribution.models import Run
from common.admin import DeskAdmin, form_page


@admin.register(Run)
class RunAdmin(DeskAdmin):
    list_display = ["name", "dataset", "method", "created_at"]

    def get_urls(self) -> list[URLPattern]:
        return [
            self.page("attribute/", attribute, "attribution_attribute"),
            self.page("upload/", attribute, "attribution_upload"),
            self.page("named/<int:dataset>/<str:name>/", named, "attribution_run_named"),
            *super().get_urls(),
        ]


def attribute(request: HttpRequest) -> HttpResponse:
    def act(data: dict[str, Any]) -> HttpResponse:
        return redirect(start_attribution(data["dataset"], data["method"], name=data["name"]))

    return form_page(request, AttributeForm, act, title="Attribute summaries", button="Attribute")


def named(request: HttpRequest, dataset: int, name: str) -> HttpResponse:
    run = Run.objects.listed().filter(dataset=dataset, name=name).first()
    return redirect(run or "admin:attribution_run_changelist")
