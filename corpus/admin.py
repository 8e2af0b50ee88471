from typing import Any

from django.contrib import admin, messages
from django.contrib.humanize.templatetags.humanize import intcomma
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern

from common.admin import DeskAdmin, admin_page, deletion_title
from common.db import dependents
from corpus import pages
from corpus.datasets import delete_datasets, sized_datasets
from corpus.models import Dataset


@admin.register(Dataset)
class DatasetAdmin(DeskAdmin):
    list_display = ["name", "topic_count", "document_count", "sentence_count", "created_at"]
    search_fields = ["name"]
    show_full_result_count = True
    actions = ["delete_selected"]
    empty_hint = "A dataset holds the documents that summaries are made from. Upload some to begin."
    list_buttons = (("Upload documents", "admin:summaries_upload"),)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Dataset]:
        return sized_datasets()

    def get_urls(self) -> list[URLPattern]:
        return [
            self.page("named/", pages.named, "corpus_dataset_named"),
            self.page("<int:pk>/sentences.csv", pages.sentences, "corpus_dataset_sentences"),
            self.page("topics/<int:pk>/", pages.topic, "corpus_topic"),
            self.page("documents/<int:pk>/", pages.document, "corpus_document"),
            *super().get_urls(),
        ]

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        return pages.dataset(request, _dataset(object_id))

    def delete_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> HttpResponse:
        return _confirm_deletion(request, [_dataset(object_id)])

    @admin.action(description="Delete selected datasets")
    def delete_selected(self, request: HttpRequest, queryset: QuerySet[Dataset]) -> HttpResponse:
        return _confirm_deletion(request, list(queryset))

    @admin.display(description="Topics", ordering="topic_count")
    def topic_count(self, dataset: Any) -> str:
        return intcomma(dataset.topic_count)

    @admin.display(description="Documents", ordering="document_count")
    def document_count(self, dataset: Any) -> str:
        return intcomma(dataset.document_count)

    @admin.display(description="Sentences", ordering="sentence_count")
    def sentence_count(self, dataset: Any) -> str:
        return intcomma(dataset.sentence_count)


def _dataset(object_id: str) -> Dataset:
    return get_object_or_404(sized_datasets(), pk=object_id if object_id.isdecimal() else None)


def _confirm_deletion(request: HttpRequest, datasets: list[Dataset]) -> HttpResponse:
    """The stock page would load and list every sentence."""
    users = {dataset: dependents(dataset) for dataset in datasets}
    blocked = datasets if any(users.values()) else []
    if request.POST.get("post") and not blocked:
        delete_datasets(datasets)
        messages.success(request, f"Deleted {', '.join(f'“{dataset}”' for dataset in datasets)}.")
        return redirect("admin:corpus_dataset_changelist")
    title = deletion_title(datasets, blocked, "datasets")
    return admin_page(request, "admin/corpus/delete.html", title, datasets=users.items(), blocked=blocked)
