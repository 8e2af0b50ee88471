from collections.abc import Sequence
from typing import Any

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern

from common.admin import DeletingAdmin
from common.deletion import delete_rows
from results.comparisons.models import StudyComparison
from wherefrom.text.counts import listing


@admin.register(StudyComparison)
class ComparisonAdmin(DeletingAdmin):
    list_display = ["name", "datasets", "studies", "created_at"]
    ordering = ["-pk"]
    actions = ["delete_selected"]
    deletion_note = "Its studies and their judgments stay."
    empty_hint = "A comparison puts studies of several datasets into the paper's tables."
    list_buttons = (("Group studies", "admin:results_studycomparison_create"),)

    def delete_rows(self, request: HttpRequest, rows: Sequence[Any]) -> None:
        delete_rows(rows)

    def get_urls(self) -> list[URLPattern]:
        # Every command loads this module, and most need no NumPy.
        from results.comparisons import pages

        return [
            self.page("new/", pages.create, "results_studycomparison_create"),
            self.page("<int:pk>/studies/", pages.edit, "results_studycomparison_edit"),
            self.page("<int:pk>/files/<str:file>", pages.download, "results_studycomparison_file"),
            self.page("datasets/<int:pk>/design/", pages.design, "results_design"),
            self.page("datasets/<int:pk>/reduction/", pages.reduction, "results_reduction"),
            self.page(
                "datasets/<int:pk>/reduction/<str:file>", pages.reduction_download, "results_reduction_file"
            ),
            *super().get_urls(),
        ]

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        from results.comparisons import pages

        return pages.comparison(request, self.row(request, object_id))

    @admin.display(description="Datasets")
    def datasets(self, comparison: StudyComparison) -> str:
        return listing(list(dict.fromkeys(member.dataset_label for member in comparison.members())), most=5)

    @admin.display(description="Studies")
    def studies(self, comparison: StudyComparison) -> int:
        return len(comparison.members())
