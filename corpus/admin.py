from collections.abc import Sequence
from typing import Any

from django.contrib import admin
from django.contrib.humanize.templatetags.humanize import intcomma
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern

from common.admin import DeletingAdmin
from corpus import pages
from corpus.actions import delete_datasets, sized_datasets
from corpus.importing.pages import DOCUMENTS_PAGE
from corpus.models import Dataset


@admin.register(Dataset)
class DatasetAdmin(DeletingAdmin):
    list_display = ["name", "topic_count", "document_count", "sentence_count", "created_at"]
    search_fields = ["name"]
    show_full_result_count = True
    actions = ["delete_selected"]
    deletion_note = "This removes the documents, and all summaries and citations made from them."
    empty_hint = "A dataset holds the documents that summaries are made from. Upload some to begin."
    list_buttons = (("Upload documents", "admin:corpus_upload"),)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Dataset]:
        return sized_datasets()

    def delete_rows(self, request: HttpRequest, rows: Sequence[Any]) -> None:
        delete_datasets(rows)

    def get_urls(self) -> list[URLPattern]:
        return [
            self.page("upload/", DOCUMENTS_PAGE.show, "corpus_upload"),
            self.page("<int:pk>/imports/", pages.imports, "corpus_imports"),
            self.page("imports/<int:pk>/undo/", pages.undo_import, "corpus_import_undo"),
            self.page("documents/<int:pk>/delete/", pages.delete_document, "corpus_document_delete"),
            self.page("<int:pk>/sentences.csv", pages.sentences, "corpus_dataset_sentences"),
            self.page("topics/<int:pk>/", pages.topic, "corpus_topic"),
            self.page("documents/<int:pk>/", pages.document, "corpus_document"),
            *super().get_urls(),
        ]

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        return pages.dataset(request, self.row(request, object_id))

    @admin.display(description="Topics", ordering="topic_count")
    def topic_count(self, dataset: Any) -> str:
        return intcomma(dataset.topic_count)

    @admin.display(description="Documents", ordering="document_count")
    def document_count(self, dataset: Any) -> str:
        return intcomma(dataset.document_count)

    @admin.display(description="Sentences", ordering="sentence_count")
    def sentence_count(self, dataset: Any) -> str:
        return intcomma(dataset.sentence_count)
