from django.contrib import admin
from django.http import HttpResponse
from django.urls import URLPattern

from common.admin import DeskAdmin
from summaries import import_admin
from summaries.models import System


@admin.register(System)
class SystemAdmin(DeskAdmin):
    def get_urls(self) -> list[URLPattern]:
        soon = lambda request, **_: HttpResponse(status=501)  # noqa: E731
        return [
            self.page("upload/", import_admin.upload, "summaries_upload"),
            self.page("summarize/", soon, "summaries_summarize"),
            self.page("compare/<int:pk>/", soon, "summaries_compare"),
            self.page("scores/<int:pk>/", soon, "summaries_scores"),
            *super().get_urls(),
        ]
