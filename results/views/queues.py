"""The pages on which a coordinator codes refutations and decides disagreements."""

from collections.abc import Callable
from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from accounts.access import coordinator_required, person
from annotate.labels import SUPPORT_LABELS
from annotate.models import Item, Study
from results.actions import adjudicate, code_refutations
from results.coding import CODES, NOTE_LENGTH, TAGS
from results.output import tables
from results.queues import Queue, adjudication_queue, cases, coding_queue, item_to_work_on
from results.views.scope import findings_for, study_page
from wherefrom.errors import Refusal

NOTE = forms.CharField(required=False, max_length=NOTE_LENGTH)


@coordinator_required
def refutations(request: HttpRequest, name: str) -> HttpResponse:
    [found] = findings_for(request, name)
    context = {
        "findings": found,
        "table": tables.typology([found]),
        **_listing(request, coding_queue(found.study)),
    }
    context["coded"] = any(found.refutations["typology"].values())
    return study_page(request, "refutations", found.study, "study-refutations", **context)


@coordinator_required
def disagreements(request: HttpRequest, name: str) -> HttpResponse:
    study = get_object_or_404(Study, name=name)
    context = {"labels": SUPPORT_LABELS[study.task], **_listing(request, adjudication_queue(study))}
    return study_page(request, "disagreements", study, "study-disagreements", **context)


def _listing(request: HttpRequest, queue: Queue) -> dict[str, Any]:
    page = Paginator(queue.items, 50).get_page(request.GET.get("page"))
    return {"queue": queue, "page": page, "cases": cases(list(page))}


@coordinator_required
def code(request: HttpRequest, name: str, pk: int) -> HttpResponse:
    item = item_to_work_on(name, pk)
    [case] = cases([pk])
    marked = [answer for answer in case["answers"] if answer["refute"]]
    if request.method == "POST":
        chosen: dict[str, Any] = {
            key: request.POST.getlist(key) for key in ("codes", "tags", "evals", "annotators")
        }
        if _saved(request, lambda note: code_refutations(item, note=note, **chosen)):
            queue = coding_queue(item.study)
            # Refutations that were left unticked are still to be coded, so the item stays.
            following = pk if pk in queue.waiting else queue.next_waiting(pk)
            return _go_on(request, item, following, "refutation", "Every refutation is coded.")
        chosen["note"] = request.POST.get("note", "")
    else:
        chosen = _starting_codes(marked)
    options = {
        "codes": [(code, about, about.category) for code, about in CODES.items()],
        "tags": [(tag, label, label[0]) for tag, label in TAGS.items()],
        "evals": list(zip(map(str, range(1, len(item.evals) + 1)), "QWE", strict=False)),
    }
    context = {"case": case, "marked": marked, "chosen": chosen, **options}
    return _case_page(request, "code", item, coding_queue(item.study), "refutation", **context)


def _starting_codes(marked: list[dict[str, Any]]) -> dict[str, Any]:
    """Those not yet coded, with the sentences they pointed at; or else those coded like the first."""
    if uncoded := [answer for answer in marked if not answer["coding"]]:
        pointed = [str(number) for answer in uncoded for number in answer["refuting"]]
        return {"annotators": [answer["annotator"] for answer in uncoded], "evals": pointed}
    if not marked:
        return {}
    coding = marked[0]["coding"]
    alike = [answer["annotator"] for answer in marked if answer["coding"] == coding]
    return {**coding, "evals": list(map(str, coding["evals"])), "annotators": alike}


@coordinator_required
def decide(request: HttpRequest, name: str, pk: int) -> HttpResponse:
    item = item_to_work_on(name, pk)
    [case] = cases([pk])
    chosen = case["decision"] or {}
    if request.method == "POST":
        support, refute = request.POST.get("support", ""), "refute" in request.POST
        if _saved(request, lambda note: adjudicate(item, person(request), support, refute, note)):
            following = adjudication_queue(item.study).next_waiting(pk)
            return _go_on(request, item, following, "disagreement", "Every disagreement is decided.")
        chosen = {"support": support, "refute": refute, "note": request.POST.get("note", "")}
    queue = adjudication_queue(item.study)
    return _case_page(request, "decide", item, queue, "disagreement", case=case, chosen=chosen)


def _saved(request: HttpRequest, save: Callable[[str], object]) -> bool:
    try:
        save(NOTE.clean(request.POST.get("note")))
    except forms.ValidationError as error:
        messages.error(request, f"The note cannot be saved. {error.messages[0]}")
    except Refusal as refusal:
        messages.error(request, str(refusal))
    else:
        return True
    return False


def _go_on(request: HttpRequest, item: Item, following: int | None, kind: str, finished: str) -> HttpResponse:
    if following:
        return redirect(f"study-{kind}", item.study.name, following)
    messages.success(request, finished)
    return redirect(f"study-{kind}s", item.study.name)


def _case_page(
    request: HttpRequest, template: str, item: Item, queue: Queue, kind: str, **context: Any
) -> HttpResponse:
    context |= {"queue": queue, "labels": SUPPORT_LABELS[item.study.task], "case_url": f"study-{kind}"}
    if item.pk in queue.items:
        place = queue.items.index(item.pk)
        around = [None, *queue.items, None]
        context |= {"place": place + 1, "previous": around[place], "next": around[place + 2]}
    return study_page(request, template, item.study, f"study-{kind}s", note_length=NOTE_LENGTH, **context)
