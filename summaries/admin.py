from collections.abc import Sequence
from typing import Any

from django.contrib import admin
from django.contrib.humanize.templatetags.humanize import intcomma
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, reverse
from django.utils.html import format_html
from django.views.decorators.http import require_POST

from common.admin import DeletingAdmin
from corpus.pages import dataset_stages, topic_panels
from summaries import pages
from summaries.actions import delete_systems, why_kept
from summaries.models import System, counted_systems

dataset_stages.append(pages.dataset_stage)
topic_panels.append(pages.topic_panel)


@admin.register(System)
class SystemAdmin(DeletingAdmin):
    list_display = ["name", "dataset", "method", "made_with", "summary_count", "created_at", "scores"]
    list_filter = ["dataset"]
    actions = ["delete_selected"]
    deletion_note = "This removes the summaries, with their citations and scores."
    empty_hint = "A system is a set of summaries made one way. Summarize a dataset, or upload your own."
    list_buttons = (
        ("Summarize", "admin:summaries_summarize"),
        ("Upload summaries", "admin:summaries_upload"),
    )

    def get_queryset(self, request: HttpRequest) -> QuerySet[System]:
        return counted_systems()

    def delete_rows(self, request: HttpRequest, rows: Sequence[Any]) -> None:
        delete_systems(rows)

    def objection(self, row: Any) -> str:
        return why_kept(row)

    def get_urls(self) -> list[URLPattern]:
        return [
            self.page("upload/", pages.UPLOAD.show, "summaries_upload"),
            self.page("summarize/", pages.summarize, "summaries_summarize"),
            self.page("datasets/<int:pk>/compare/", require_POST(pages.compare), "summaries_compare"),
            self.page("datasets/<int:pk>/scores/", pages.scores, "summaries_scores"),
            self.page("datasets/<int:pk>/summaries.csv", pages.export, "summaries_export"),
            self.page("summaries/<int:pk>/", pages.summary, "summaries_summary"),
            self.page("summaries/<int:pk>/delete/", pages.delete_summary, "summaries_summary_delete"),
            self.page("<int:pk>/resume/", require_POST(pages.resume), "summaries_resume"),
            *super().get_urls(),
        ]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return super().changelist_view(request, {"title": "Summaries"})

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        return pages.system(request, self.row(request, object_id))

    @admin.display(description="Made with")
    def made_with(self, system: System) -> str:
        settings = system.settings
        budget = f"{settings['budget']:,} {settings['unit']}" if "budget" in settings else ""
        return ", ".join(filter(None, [settings.get("model", "").rpartition("/")[2], budget]))

    @admin.display(description="Summaries", ordering="summary_count")
    def summary_count(self, system: Any) -> str:
        return intcomma(system.summary_count)

    @admin.display(description="Compare")
    def scores(self, system: System) -> str:
        return format_html(
            '<a href="{}">Scores</a>', reverse("admin:summaries_scores", args=[system.dataset_id])
        )
