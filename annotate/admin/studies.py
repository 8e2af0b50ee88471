"""The list of studies, and the addresses of each study's pages."""

from collections.abc import Callable, Sequence
from typing import Any

from django.contrib import admin
from django.contrib.admin.views.main import ChangeList
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.template.loader import render_to_string
from django.urls import URLPattern
from django.utils.html import format_html

from annotate.actions.studies import change_state, delete_studies, why_kept
from annotate.admin import checks, creating, home, managing
from annotate.answers.admin import study_of_answers
from annotate.crowd import admin as crowd
from annotate.models import Study
from annotate.progress import study_tallies
from annotate.verdicts.admin import verify
from common.admin import DeletingAdmin

STUDY_PAGES: dict[str, Callable[[HttpRequest, Study], Any]] = {
    "change": home.overview,
    "items": home.items,
    "export": home.export,
    "assign": managing.assign,
    "top_up": managing.top_up,
    "more": managing.add_items,
    "move": managing.move,
    "due": managing.due,
    "options": managing.options,
    "state": managing.state,
    "checks": checks.checks,
    **crowd.PAGES,
    "verify": verify,
}


class StateFilter(admin.SimpleListFilter):
    title = parameter_name = "state"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return list(Study.State.choices)

    def choices(self, changelist: ChangeList) -> Any:
        everything, *states = super().choices(changelist)
        return [{**everything, "display": "Not archived"}, *states]

    def queryset(self, request: HttpRequest, studies: QuerySet[Study]) -> QuerySet[Study]:
        return (
            studies.filter(state=self.value())
            if self.value()
            else studies.exclude(state=Study.State.ARCHIVED)
        )


class StudyList(ChangeList):
    def get_results(self, request: HttpRequest) -> None:
        super().get_results(request)
        tallies = study_tallies(self.result_list)
        for study in self.result_list:
            study.tally = tallies[study.pk]


@admin.register(Study)
class StudyAdmin(DeletingAdmin):
    list_display = ["name", "status", "task_number", "source", "progress", "created_at"]
    list_filter = [StateFilter]
    list_select_related = ["dataset"]
    search_fields = ["name"]
    actions = ["archive", "delete_selected"]
    deletion_note = "This removes the items and assignments. Datasets, summaries, citations and people stay."
    instead_of_deleting = ("archive", "Archive instead")
    change_list_template = "admin/annotate/list.html"
    list_buttons = (
        ("New study", "admin:annotate_study_create"),
        ("Import a study", "admin:annotate_study_import"),
    )
    empty_hint = (
        "A study asks people whether cited sentences support a summary. "
        "Draw one from an attributed dataset, or import ready-made items."
    )

    def delete_rows(self, request: HttpRequest, rows: Sequence[Any]) -> None:
        delete_studies(rows)

    def objection(self, row: Any) -> str:
        return why_kept(row)

    def get_urls(self) -> list[URLPattern]:
        pages = [
            self.page(f"<int:pk>/{name.replace('_', '-')}/", _with_study(view), f"annotate_study_{name}")
            for name, view in STUDY_PAGES.items()
        ]
        return [
            self.page("", self.changelist_view, "annotate_study_changelist"),
            self.page("create/", creating.create, "annotate_study_create"),
            self.page("answers/<int:pk>/", study_of_answers, "annotate_study_answers"),
            self.page("import/", creating.UPLOAD.show, "annotate_study_import"),
            self.page("<str:object_id>/delete/", self.delete_view, "annotate_study_delete"),
            self.page("<int:pk>/teams/<int:team_id>/", _with_study(managing.team), "annotate_study_team"),
            *pages,
        ]

    def get_changelist(self, request: HttpRequest, **kwargs: Any) -> type[ChangeList]:
        return StudyList

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        archived = Study.objects.filter(state=Study.State.ARCHIVED).count()
        return super().changelist_view(request, {"archived": archived})

    @admin.display(description="State", ordering="state")
    def status(self, study: Study) -> str:
        return render_to_string("admin/annotate/badges.html", {"study": study})

    @admin.display(description="Task", ordering="task")
    def task_number(self, study: Study) -> str:
        return f"Task {study.task}"

    @admin.display(description="Items from", ordering="dataset__name")
    def source(self, study: Study) -> str:
        return format_html("<bdi>{}</bdi>", study.dataset or "A file")

    @admin.display(description="Assignments done")
    def progress(self, study: Any) -> str:
        if not study.tally.total:
            return "Not assigned"
        return render_to_string("meter.html", {"tally": study.tally})

    @admin.action(description="Archive")
    def archive(self, request: HttpRequest, studies: QuerySet[Study]) -> None:
        for study in studies:
            self.message_user(request, change_state(study, "archive"))


def _with_study(view: Callable[..., Any]) -> Callable[..., Any]:
    def found(request: HttpRequest, pk: int, **more: int) -> Any:
        study = get_object_or_404(Study.objects.select_related("dataset", "guideline"), pk=pk)
        return view(request, study, **more)

    return found
