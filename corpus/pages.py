"""A dataset's pages. Later apps supply their own parts of them."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

from django.contrib import messages
from django.core.paginator import Page, Paginator
from django.db.models import Count, Q, QuerySet
from django.db.models.functions import Left
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect

from common.admin import admin_page, deletion_page, form_page
from common.exports import download
from corpus.actions import active_jobs, correct_date
from corpus.exports import sentence_table
from corpus.forms import DateForm
from corpus.models import Dataset, Document, Import, Importable, Retrieval, Sentence, Topic
from corpus.removal import delete_from_dataset, why_kept
from corpus.sources import shared_documents
from wherefrom.text.sentences import EXTRACTABLE

PREVIEW = 240


class DatasetStage(NamedTuple):
    """A later app's card on a dataset's page."""

    title: str
    template: str
    made: Sequence[object]
    # Whether any of that came to something.
    done: bool
    # The label and URL name of what it has to export.
    export: tuple[str, str] | None = None


# Each app's admin module adds to these, so they follow the order of the apps.
dataset_stages: list[Callable[[Dataset], DatasetStage]] = []
topic_panels: list[Callable[[Topic], str]] = []


def dataset(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    stages = [stage(dataset) for stage in dataset_stages]
    topics = dataset.topics.order_by("pk")
    if query := request.GET.get("q", "").strip():
        topics = topics.filter(Q(name__icontains=query) | Q(title__icontains=query))
    page = _page(request, topics, 20)
    sizes = _counts(Document.objects, "topic", page)
    context = {
        "dataset": dataset,
        "stages": stages,
        "has_answers": Retrieval.objects.filter(topic__dataset=dataset).exists(),
        "has_documents": shared_documents(dataset.pk).exists(),
        "next": next((stage for stage in stages if not stage.done), None),
        "jobs": active_jobs(dataset),
        "imports": dataset.imports.order_by("-pk")[:10],
        "query": query,
        "page": page,
        "topics": [(topic, sizes.get(topic.pk, 0)) for topic in page],
    }
    return admin_page(request, "admin/corpus/dataset.html", dataset.name, **context)


def topic(request: HttpRequest, pk: int) -> HttpResponse:
    topic = get_object_or_404(Topic.objects.select_related("dataset"), pk=pk, dataset__published=True)
    documents = topic.documents.defer("text").annotate(preview=Left("text", PREVIEW + 1)).order_by("pk")
    page = _page(request, documents, 50)
    sizes = _counts(Sentence.with_hidden, "document", page)
    context = {
        "topic": topic,
        "page": page,
        "preview": PREVIEW,
        "documents": [(document, sizes.get(document.pk, 0)) for document in page],
        "panels": [panel(topic) for panel in topic_panels],
    }
    return admin_page(request, "admin/corpus/topic.html", str(topic), **context)


def document(request: HttpRequest, pk: int) -> HttpResponse:
    document = _document(pk)

    def correct(data: dict[str, Any]) -> HttpResponse:
        correct_date(document, data["date"])
        messages.success(request, "The date is saved.")
        return redirect(document)

    page = _page(request, document.sentences_in_order(), 500)
    return form_page(
        request,
        partial(DateForm, initial={"date": document.date}),
        correct,
        title=str(document),
        button="Save the date",
        template="admin/corpus/document.html",
        document=document,
        page=page,
        sentences=[(sentence, bisect_right(document.pages, sentence.start)) for sentence in page],
        extractable=EXTRACTABLE,
    )


def delete_document(request: HttpRequest, pk: int) -> HttpResponse:
    document = _document(pk)
    note = (
        "This removes the document, the summaries made from an extract of it, and the citations of "
        "statements that cite it. A topic goes with its last document, and so do its summaries."
    )
    return removal_page(request, document, note, document.dataset.get_absolute_url())


def imports(request: HttpRequest, pk: int) -> HttpResponse:
    dataset = get_object_or_404(Dataset, pk=pk)
    page = _page(request, dataset.imports.order_by("-pk"), 50)
    return admin_page(request, "admin/corpus/imports.html", "Imports", dataset=dataset, page=page)


def undo_import(request: HttpRequest, pk: int) -> HttpResponse:
    done = get_object_or_404(Import, pk=pk, dataset__published=True)
    note = (
        "This removes the documents and summaries that the import added, and the summaries and citations "
        "that were made from them. Dates that it changed stay, and summaries that it replaced do not return."
    )
    return removal_page(request, done, note, done.dataset.get_absolute_url())


def removal_page(request: HttpRequest, row: Import | Importable, note: str, back: str) -> HttpResponse:
    return deletion_page(
        request, [row], lambda rows: delete_from_dataset(rows[0]), note=note, back=back, objection=why_kept
    )


def sentences(request: HttpRequest, pk: int) -> StreamingHttpResponse:
    dataset = get_object_or_404(Dataset, pk=pk)
    return download(sentence_table(dataset), f"{dataset}-sentences")


def _document(pk: int) -> Document:
    documents = Document.objects.select_related("topic__dataset")
    return get_object_or_404(documents, pk=pk, topic__dataset__published=True)


def _page(request: HttpRequest, rows: QuerySet[Any], size: int) -> Page[Any]:
    return Paginator(rows, size).get_page(request.GET.get("page"))


def _counts(children: Any, link: str, parents: Page[Any]) -> dict[int, int]:
    rows = children.filter(**{f"{link}__in": [parent.pk for parent in parents]})
    return dict(rows.values_list(link).annotate(Count("pk")))
