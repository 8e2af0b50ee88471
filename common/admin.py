"""What every app's admin pages share."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import URLPattern, path, reverse

from common.deletion import Objection, objections
from common.stale import refuse_if_stale
from wherefrom.errors import Refusal


class DeskAdmin(admin.ModelAdmin):
    """Rows are made by actions and then frozen, so the generic add and change forms are off."""

    list_per_page = 50
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER
    change_list_template = "admin/desk_list.html"
    # Shown in place of an empty list.
    empty_hint = ""
    # Buttons above the list, as (label, URL name). The first is the main one.
    list_buttons: tuple[tuple[str, str], ...] = ()

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def get_action_choices(self, request: HttpRequest, default_choices: Any = None) -> Any:
        return super().get_action_choices(request, [("", "Choose what to do")])

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest) -> bool:
        # No filter uses these, and Django passes their numbers to the database unchecked.
        return not lookup.endswith(("__in", "__range")) and super().lookup_allowed(lookup, value, request)

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        if not all(pk.isdecimal() and len(pk) < 19 for pk in request.POST.getlist("_selected_action")):
            raise Refusal("Those rows are not in this list. Open it again and tick them there.")
        title = str(self.opts.verbose_name_plural).capitalize()
        return super().changelist_view(request, {"title": title, **(extra_context or {})})

    def page(self, route: str, view: Callable[..., Any], name: str) -> URLPattern:
        """A URL for `get_urls` that only coordinators can open."""
        return path(route, self.admin_site.admin_view(view), name=name)


class DeletingAdmin(DeskAdmin):
    """For rows that a coordinator can delete, singly or from the list."""

    # What goes with a row, and what stays.
    deletion_note = ""
    # The name and label of an action to offer where deleting is refused.
    instead_of_deleting: tuple[str, str] | None = None

    def delete_rows(self, request: HttpRequest, rows: Sequence[Any]) -> object:
        raise NotImplementedError

    def objection(self, row: Any) -> str:
        return ""

    def row(self, request: HttpRequest, object_id: str) -> Any:
        return get_object_or_404(self.get_queryset(request), pk=object_id if object_id.isdecimal() else None)

    def delete_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> HttpResponse:
        return self.delete_selected(request, [self.row(request, object_id)])

    @admin.action(description="Delete")
    def delete_selected(self, request: HttpRequest, chosen: Any) -> HttpResponse:
        if not (rows := list(chosen)):
            raise Refusal("These have been deleted already.")
        return deletion_page(
            request,
            rows,
            partial(self.delete_rows, request),
            note=self.deletion_note,
            back=reverse(f"admin:{self.opts.app_label}_{self.opts.model_name}_changelist"),
            objection=self.objection,
            instead=self.instead_of_deleting,
        )


def admin_page(request: HttpRequest, template: str, title: str, **context: Any) -> HttpResponse:
    return render(request, template, {**admin.site.each_context(request), "title": title, **context})


def deletion_page(
    request: HttpRequest,
    rows: Sequence[Any],
    delete: Callable[[Sequence[Any]], object],
    *,
    note: str,
    back: str,
    objection: Objection | None = None,
    instead: tuple[str, str] | None = None,
) -> HttpResponse:
    """Ask before deleting, or say why it cannot be done. The stock page would load every dependent row."""
    what = f"“{rows[0]}”" if len(rows) == 1 else f"{len(rows)} {rows[0]._meta.verbose_name_plural}"
    reasons = objections(rows, objection)
    if request.POST.get("post") and not reasons:
        try:
            delete(rows)
            messages.success(request, f"Deleted {what}.")
            return redirect(back)
        except Refusal as refusal:
            reasons = [str(refusal)]
    title = f"{what} cannot be deleted" if reasons else f"Delete {what}?"
    page = {"rows": rows, "reasons": reasons, "note": note, "back": back, "instead": instead}
    return admin_page(request, "admin/delete.html", title, **page)


def form_page(
    request: HttpRequest,
    form_class: Callable[..., forms.BaseForm],
    act: Callable[[dict[str, Any]], HttpResponse],
    *,
    title: str,
    button: str,
    intro: str = "",
    template: str = "admin/desk_form.html",
    **context: Any,
) -> HttpResponse:
    """Show a form, prefilled from the query string, and hand its clean data to `act`.

    A refusal from `act` is shown above the form, with what was typed intact.
    """
    form = form_class(request.POST, request.FILES) if request.method == "POST" else form_class()
    if form.initial:
        refuse_if_stale(form)
    if request.method == "POST":
        try:
            if form.is_valid():
                return act(form.cleaned_data)
        except Refusal as refusal:
            form.add_error(None, str(refusal))
    else:
        for name in request.GET.keys() & form.fields.keys():
            form.initial[name] = form[name].field.widget.value_from_datadict(request.GET, request.FILES, name)
    return admin_page(request, template, title, form=form, button=button, intro=intro, **context)
