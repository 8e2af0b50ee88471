"""The pages of drafts. A draft's page changes things through the REST API."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.loader import render_to_string
from django.views.decorators.http import require_POST

from accounts.access import person
from corpus.importing.uploads import Upload
from reader.access import listed_datasets
from reader.drafts import access, actions, limits, starting
from reader.drafts.checking import draft_status
from reader.drafts.exports import download_draft
from reader.drafts.forms import DraftQuery, NewDraftForm
from reader.drafts.listings import draft_list
from reader.drafts.models import Draft, DraftFile
from reader.drafts.panels import PANELS, Context, DraftOnShow
from reader.drafts.showing import dressing, sheet_html
from wherefrom.errors import Refusal
from wherefrom.writing.manuscripts import from_json
from wherefrom.writing.pictures import Pictures

UPLOAD_LIMITS = {"most_files": limits.MAX_SOURCE_FILES, "most_bytes": limits.MAX_UPLOAD_BYTES}


@login_required
def drafts(request: HttpRequest) -> HttpResponse:
    user = access.check_writer(person(request))
    form = NewDraftForm(request.POST, request.FILES) if request.method == "POST" else NewDraftForm()
    if form.is_valid():
        try:
            return redirect(_create(request, form))
        except Refusal as refusal:
            form.add_error(None, str(refusal))
    everyones = user.is_coordinator and "all" in request.GET
    context = {
        "form": form,
        "page": Paginator(draft_list(user, everyones=everyones), 30).get_page(request.GET.get("page")),
        "everyones": everyones,
        "datasets": listed_datasets(user),
        "checkers": actions.CHECKERS,
        "used": limits.used_bytes(user) / limits.MB,
        "quota": limits.QUOTA_BYTES // limits.MB,
        "most_sentences": limits.MAX_SENTENCES,
        **UPLOAD_LIMITS,
    }
    return render(request, "drafts/list.html", context)


def _create(request: HttpRequest, form: NewDraftForm) -> Draft:
    data = dict(form.cleaned_data)
    dataset, topic = starting.chosen_dataset(person(request), data["dataset"], data["topic"])
    data |= {"dataset": dataset, "topic": topic, "sources": Upload(request.FILES.getlist("sources"))}
    return starting.create_draft(person(request), starting.NewDraft(**data))


@login_required
def draft(request: HttpRequest, pk: int, number: int | None = None) -> HttpResponse:
    shown = _show(request, pk, number)
    sheet = sheet_html(shown.draft, shown.entries)
    context = {**_state(shown), **PANELS["overview"](shown), **UPLOAD_LIMITS, "sheet": sheet}
    return render(request, "drafts/draft.html", context)


@login_required
def changes(request: HttpRequest, pk: int) -> HttpResponse:
    """What a page that is up to the clock `since` lacks. The clock is read first, so nothing is missed."""
    shown = _show(request, pk, quoting=False)
    current, since, state = shown.draft, shown.query["since"] or 0, _state(shown)
    reply: Context = {
        "clock": current.clock,
        "title": current.title,
        "state": state["status"].state,
        "parts": {
            name: render_to_string(f"drafts/{name}.html", state, request) for name in ("about", "tally")
        },
    }
    if current.text_clock > since:
        reply["sheet"] = sheet_html(current, shown.entries)
    else:
        rows = current.sentences.filter(changed__gt=since).exclude(text="")
        reply["sentences"] = [vars(dressing(row.entry)) for row in rows]
    return JsonResponse(reply)


@login_required
def panel(request: HttpRequest, pk: int, name: str) -> HttpResponse:
    shown = _show(request, pk)
    if name not in PANELS:
        raise Http404
    return render(request, f"drafts/panels/{name}.html", shown.context() | PANELS[name](shown))


@login_required
def download(request: HttpRequest, pk: int, form: str) -> HttpResponse:
    shown = _show(request, pk)
    return download_draft(shown.draft, shown.version, form, shown.query["clean"])


@login_required
def picture(request: HttpRequest, pk: int) -> HttpResponse:
    shown = _show(request, pk, quoting=False)
    file = get_object_or_404(DraftFile, draft=shown.draft)
    if (found := Pictures(from_json(file.manuscript), bytes(file.content)).content(shown.query["q"])) is None:
        raise Http404
    return HttpResponse(found[1], found[0])


@login_required
@require_POST
def delete(request: HttpRequest, pk: int) -> HttpResponse:
    doomed = access.open_to_delete(person(request), pk)
    actions.delete_draft(doomed)
    messages.success(request, f"“{doomed}” was deleted, with the sources that were uploaded with it.")
    return redirect("drafts")


def _show(request: HttpRequest, pk: int, number: int | None = None, *, quoting: bool = True) -> DraftOnShow:
    opened, query = access.open_draft(person(request), pk, quoting=quoting), DraftQuery(request.GET)
    if not query.is_valid():
        raise Http404
    number = query.cleaned_data["version"] if number is None else number
    return DraftOnShow(
        opened, None if number is None else access.open_version(opened, number), query.cleaned_data
    )


def _state(shown: DraftOnShow) -> Context:
    return shown.context() | {
        "status": draft_status(shown.draft),
        "colleagues": shown.draft.colleagues.select_related("user"),
        "signed": shown.draft.versions.filter(signed=True).defer("entries", "sources").first(),
    }
