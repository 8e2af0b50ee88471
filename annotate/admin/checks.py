"""The page on which a coordinator makes check items from the study's own."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from annotate.actions.checks import add_check, find_item, remove_check
from annotate.checks import own_checks
from annotate.labels import SUPPORT_LABELS
from annotate.models import Item, Study
from annotate.options import CheckOptions
from common.admin import admin_page, form_page
from common.options import form_of


class CheckForm(form_of(CheckOptions, "summary", "support", "refute")):  # type: ignore[misc]
    def __init__(self, item: Item, *args: Any) -> None:
        super().__init__(*args)
        self.fields["summary"].initial = item.summary
        self.fields["support"] = forms.ChoiceField(
            label=self.fields["support"].label,
            choices=SUPPORT_LABELS[item.study.task],
            widget=forms.RadioSelect,
        )
        self.fields["refute"].choices = [("", "Either"), ("no", "No"), ("yes", "Yes")]
        self.fields["refute"].help_text = ""


def checks(request: HttpRequest, study: Study) -> HttpResponse:
    def done(message: str) -> HttpResponse:
        messages.success(request, message)
        return redirect("admin:annotate_study_checks", study.pk)

    if "remove" in request.POST:
        return done(remove_check(study, request.POST["remove"]))
    if "item" not in request.GET:
        rows = [(item, SUPPORT_LABELS[study.task][item.expected_support]) for item in own_checks(study)]
        return admin_page(request, "admin/annotate/checks.html", "Check items", study=study, checks=rows)
    source = {"item": request.GET["item"], "arm": request.GET.get("arm", "")}
    item = find_item(study, source["item"], source["arm"])
    return form_page(
        request,
        lambda *args: CheckForm(item, *args),
        lambda data: done(add_check(study, CheckOptions.of(data | source))),
        title="Make a check item",
        button="Make the check item",
        intro="A copy of this item is mixed into new batches. Nobody attentive should get it wrong.",
        template="admin/annotate/check.html",
        study=study,
        item=item,
    )
