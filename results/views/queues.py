"""The pages on which a coordinator codes refutations and decides disagreements."""

from collections.abc import Callable
from dataclasses import replace

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse

from accounts.access import coordinator_required, person
from annotate.labels import SUPPORT_LABELS
from annotate.models import Item
from common.stale import refuse_if_stale
from results import actions
from results.coding import CODES, NOTE_LENGTH, TAGS
from results.forms import CodingForm, DecisionForm
from results.output import tables
from results.queues import (
    CaseAnswer,
    CaseCoding,
    Queue,
    ReviewCase,
    adjudication_queue,
    cases,
    coding_queue,
    item_to_work_on,
)
from results.views.scope import findings_of, go_to, study_page
from wherefrom.errors import Refusal


@coordinator_required
def refutations(request: HttpRequest, name: str) -> HttpResponse:
    found = findings_of(request, name)
    context = {"table": tables.typology([found]), **_listing(request, coding_queue(found))}
    context |= {
        "findings": found,
        "version": found.version,
        "coded": any(found.refutations.typology.values()),
    }
    return study_page(request, "refutations", found.study, "study-refutations", context)


@coordinator_required
def disagreements(request: HttpRequest, name: str) -> HttpResponse:
    found = findings_of(request, name)
    context = {"findings": found, "labels": found.labels, **_listing(request, adjudication_queue(found))}
    return study_page(request, "disagreements", found.study, "study-disagreements", context)


def _listing(request: HttpRequest, queue: Queue) -> dict[str, object]:
    page = Paginator(queue.items, 50).get_page(request.GET.get("page"))
    return {"queue": queue, "page": page, "cases": cases(list(page))}


@coordinator_required
def code(request: HttpRequest, name: str, pk: int) -> HttpResponse:
    item = item_to_work_on(name, pk)
    [case] = cases([pk])
    marked = [answer for answer in case.answers if answer.refute]
    annotators, coding = _starting_codes(marked)
    initial = {**vars(coding), "evals": list(map(str, coding.evals)), "annotators": annotators}
    form = CodingForm(request.POST or None, initial=initial)
    if _withdrawn(request, form, case, lambda: actions.withdraw_codes(item)):
        return go_to(request, "study-refutation", name, pk)
    saved = _saved(form, lambda: actions.code_refutations(item, **form.cleaned_data))
    queue = coding_queue(findings_of(request, name))
    if saved:
        # Refutations that were left unticked are still to be coded, so the item stays.
        following = pk if pk in queue.waiting else queue.next_waiting(pk)
        return _go_on(request, name, following, "refutation", "Every refutation is coded.")
    context = {
        "case": case,
        "marked": marked,
        "withdrawable": any(answer.coding for answer in marked),
        "codes": CODES,
        "tags": [(tag, label, label[0]) for tag, label in TAGS.items()],
        "evals": [(str(at + 1), "QWE"[at : at + 1]) for at in range(len(item.evals))],
    }
    return _case_page(request, "code", item, queue, "refutation", form, context)


def _starting_codes(marked: list[CaseAnswer]) -> tuple[list[str], CaseCoding]:
    """Those not yet coded, with the sentences they pointed at; or else those coded like the first."""
    uncoded = [answer for answer in marked if not answer.coding]
    if marked and marked[0].coding and not uncoded:
        return [answer.annotator for answer in marked if answer.coding == marked[0].coding], marked[0].coding
    earlier = next((each.lapsed_coding for each in uncoded if each.lapsed_coding), CaseCoding([], [], [], ""))
    pointed = [number for answer in uncoded for number in answer.refuting]
    return [answer.annotator for answer in uncoded], replace(earlier, evals=pointed or earlier.evals)


@coordinator_required
def decide(request: HttpRequest, name: str, pk: int) -> HttpResponse:
    item = item_to_work_on(name, pk)
    [case] = cases([pk])
    earlier = case.decision or case.lapsed_decision
    form = DecisionForm(request.POST or None, initial=vars(earlier) if earlier else {})
    if _withdrawn(request, form, case, lambda: actions.withdraw_decision(item)):
        return go_to(request, "study-disagreement", name, pk)
    saved = _saved(form, lambda: actions.adjudicate(item, person(request), **form.cleaned_data))
    queue = adjudication_queue(findings_of(request, name))
    if saved:
        return _go_on(request, name, queue.next_waiting(pk), "disagreement", "Every disagreement is decided.")
    return _case_page(
        request, "decide", item, queue, "disagreement", form, {"case": case, "withdrawable": earlier}
    )


def _withdrawn(
    request: HttpRequest, form: forms.Form, case: ReviewCase, withdraw: Callable[[], None]
) -> bool:
    """Neither saving nor withdrawing goes ahead if the case has changed since its page was drawn."""
    refuse_if_stale(form, case)
    if "withdraw" in request.POST and _saved(form, withdraw):
        messages.success(request, "Withdrawn.")
        return True
    return False


def _saved(form: forms.Form, save: Callable[[], object]) -> bool:
    if form.is_valid():
        try:
            save()
        except Refusal as refusal:
            form.add_error(None, str(refusal))
    return form.is_valid()


def _go_on(request: HttpRequest, study: str, following: int | None, kind: str, finished: str) -> HttpResponse:
    if following:
        return go_to(request, f"study-{kind}", study, following)
    messages.success(request, finished)
    return go_to(request, f"study-{kind}s", study)


def _case_page(
    request: HttpRequest,
    template: str,
    item: Item,
    queue: Queue,
    kind: str,
    form: forms.Form,
    context: dict[str, object],
) -> HttpResponse:
    context |= {"queue": queue, "labels": SUPPORT_LABELS[item.study.task], "case_url": f"study-{kind}"}
    context |= {
        "form": form,
        "chosen": {field.name: field.value() for field in form},
        "note_length": NOTE_LENGTH,
    }
    if item.pk in queue.items:
        place = queue.items.index(item.pk)
        around = [None, *queue.items, None]
        context |= {"place": place + 1, "previous": around[place], "next": around[place + 2]}
    return study_page(request, template, item.study, f"study-{kind}s", context)
