from typing import Any

from django.contrib import admin, messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern

from annotate.guidelines.forms import GuidelineForm, example_forms, examples_from
from annotate.guidelines.reading import readable
from annotate.guidelines.versions import current_guideline, current_guidelines, revise_guideline
from annotate.models import Guideline
from common.admin import DeskAdmin, admin_page
from common.stale import refuse_if_stale
from wherefrom.errors import Refusal


@admin.register(Guideline)
class GuidelineAdmin(DeskAdmin):
    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def get_urls(self) -> list[URLPattern]:
        return [
            self.page("", overview, "annotate_guideline_changelist"),
            self.page("<int:pk>/", version, "annotate_guideline_change"),
            self.page("<int:pk>/edit/", edit, "annotate_guideline_edit"),
        ]


def overview(request: HttpRequest) -> HttpResponse:
    return admin_page(request, "admin/guidelines/list.html", "Guidelines", guidelines=current_guidelines())


def version(request: HttpRequest, pk: int) -> HttpResponse:
    guideline = get_object_or_404(Guideline, pk=pk)
    versions = Guideline.objects.filter(task=guideline.task, flavour=guideline.flavour).order_by("-version")
    versions = versions.only("version", "note", "created_at").prefetch_related("studies")
    context = {"versions": versions, **readable(guideline)}
    return admin_page(request, "admin/guidelines/version.html", str(guideline), **context)


def edit(request: HttpRequest, pk: int) -> HttpResponse:
    old = get_object_or_404(Guideline, pk=pk)
    form, examples = GuidelineForm(old, request.POST or None), example_forms(old, request.POST or None)
    refuse_if_stale(form, current_guideline(old.task, old.flavour).version)
    if form.is_valid() and examples.is_valid():
        try:
            new = revise_guideline(old, examples=examples_from(examples), **form.content())
        except Refusal as refusal:
            form.add_error(None, str(refusal))
        else:
            messages.success(
                request, "Nothing was changed." if new == old else f"Saved as version {new.version}."
            )
            return redirect("admin:annotate_guideline_change", new.pk)
    return admin_page(
        request, "admin/guidelines/edit.html", f"Edit {old}", form=form, examples=examples, old=old
    )
