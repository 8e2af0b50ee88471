from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from accounts.access import person
from common.stale import refuse_if_stale
from reader import access, actions, listings
from reader.choosing import ReadingChoice, choose
from reader.dates import period_of
from reader.drafts import pasting
from reader.excerpts import FEW_DOCUMENTS, documents_by_date, excerpts, open_gap
from reader.exports import download_summary
from reader.forms import AccessForm, GapForm, PasteForm
from reader.statements import SummaryStatement, count_problems, footnotes, read_statements
from wherefrom.errors import Refusal


@login_required
def datasets(request: HttpRequest) -> HttpResponse:
    return render(request, "reader/datasets.html", {"datasets": listings.dataset_list(person(request))})


@login_required
def topics(request: HttpRequest, dataset: str) -> HttpResponse:
    opened = access.open_dataset(person(request), dataset)
    search = request.GET.get("q", "").strip()
    page = Paginator(listings.topic_list(opened, search), 50).get_page(request.GET.get("page"))
    return render(request, "reader/topics.html", {"dataset": opened, "page": page, "search": search})


@login_required
def share(request: HttpRequest, dataset: str) -> HttpResponse:
    opened = access.open_dataset(person(request), dataset, to_share=True)
    form = AccessForm(request.POST if request.method == "POST" else None)
    refuse_if_stale(form, sorted(opened.grants.values_list("user", flat=True)))
    if form.is_valid():
        actions.share_dataset(opened, form.cleaned_data["people"])
        messages.success(request, "Access saved.")
        return redirect("reader-access", opened.name)
    context = {"dataset": opened, "form": form, "people": listings.people_list(opened)}
    return render(request, "reader/access.html", context)


@login_required
def read(request: HttpRequest, dataset: str, topic: int) -> HttpResponse:
    opened = access.open_topic(person(request), dataset, topic)
    if paste := pasting.asked_paste(person(request), opened, request.GET):
        return redirect(paste[1])
    choice = choose(opened, request.GET)
    statements = read_statements(choice.summary, choice.run)
    earlier, later = listings.neighbours(opened)
    context = {
        **vars(choice),
        **_sources(choice, statements),
        "statements": statements,
        "problems": count_problems(statements),
        "unchecked": sum(statement.automatic is None for statement in statements),
        "earlier": earlier,
        "later": later,
    }
    return render(request, "reader/topic.html", context)


def _sources(choice: ReadingChoice, statements: list[SummaryStatement]) -> dict[str, Any]:
    linked = [pair for statement in statements for pair in statement.passages]
    documents = documents_by_date(choice.source_set.documents())
    total = documents.count()
    if total > FEW_DOCUMENTS:
        documents = documents.filter(pk__in={document.pk for document, _ in linked})
    return {
        "excerpts": excerpts(list(documents), [passage for _, passage in linked]),
        "footnotes": {passage.id: None for _, passage in linked}
        | {r.passage.id: r.footnote for r in footnotes(statements)},
        "document_count": total,
        "has_many_documents": total > FEW_DOCUMENTS,
        "period": period_of(choice.source_set.documents()),
    }


@login_required
def documents(request: HttpRequest, dataset: str, topic: int) -> HttpResponse:
    """A page of a large topic's documents, for the script to add to the sources."""
    opened = access.open_topic(person(request), dataset, topic)
    own = choose(opened, request.GET).source_set.documents()
    found = documents_by_date(own, request.GET.get("q", "").strip())
    page = Paginator(found, 30).get_page(request.GET.get("page"))
    return render(
        request, "reader/documents.html", {"topic": opened, "page": page, "excerpts": excerpts(page)}
    )


@login_required
def sentences(request: HttpRequest, dataset: str, topic: int, document: int) -> HttpResponse:
    """More of a long document, for the script to put in place of a gap."""
    opened = access.open_topic(person(request), dataset, topic)
    form = GapForm(request.GET)
    if not form.is_valid():
        raise Http404
    excerpt = open_gap(
        get_object_or_404(documents_by_date(opened.documents.all()), pk=document), **form.cleaned_data
    )
    return render(request, "reader/stretches.html", {"topic": opened, "excerpt": excerpt})


@login_required
def export(request: HttpRequest, dataset: str, topic: int, form: str) -> HttpResponse:
    opened = access.open_topic(person(request), dataset, topic)
    if paste := pasting.asked_paste(person(request), opened, request.GET):
        return pasting.download_paste(opened, paste[1], form)
    return download_summary(choose(opened, request.GET, exact=True), form)


@login_required
def paste(request: HttpRequest, dataset: str, topic: int) -> HttpResponse:
    opened = access.open_topic(person(request), dataset, topic)
    form = PasteForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            pasted = pasting.paste_draft(person(request), opened, form.cleaned_data["text"])
            return redirect("draft", pasted.draft_id)
        except Refusal as refusal:
            form.add_error(None, str(refusal))
    return render(request, "reader/paste.html", {"topic": opened, "form": form})
