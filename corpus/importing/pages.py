"""The upload page of every kind of import, with the preview, progress or refusal above the form."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django import forms
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import get_script_prefix

from common.admin import admin_page
from common.options import form_of
from corpus.importing.documents import DOCUMENTS, DocumentOptions
from corpus.importing.kinds import Chosen, ImportKind
from corpus.importing.tasks import import_jobs, start_import
from corpus.importing.uploads import Upload, is_kept
from corpus.models import Dataset
from jobs.models import ACTIVE, Job, State
from wherefrom.errors import Refusal


@dataclass(frozen=True)
class UploadPage:
    """A view. The template has the file inputs, since a Django field takes one file and no folder."""

    kind: ImportKind
    # Its clean data are the kind's options. The fields that are not in its `main` are folded away.
    form: Callable[..., forms.BaseForm]
    title: str
    # Extends admin/corpus/upload.html with what the files should look like.
    template: str
    takes_many: bool = False

    def show(self, request: HttpRequest, **fixed: Any) -> HttpResponse:
        """`fixed` are options that the user does not choose."""
        job_id = request.GET.get("job", "")
        job = import_jobs(self.kind).filter(pk=job_id).first() if job_id.isdecimal() else None
        if request.method == "POST":
            form = self.form(request.POST)
            try:
                if form.is_valid():
                    chosen = {name: value for name, value in form.cleaned_data.items() if value is not None}
                    return redirect(_page_of(self._start(request, job, chosen | fixed), request))
            except Refusal as refusal:
                form.add_error(None, str(refusal))
        else:
            form = self.form(initial=job.params["options"] if job else request.GET.dict())
        preview = job.result if job and job.params["preview"] and job.state == State.DONE else {}
        main = [*getattr(form, "main", form.fields), *preview.get("offers", ())]
        more = [field for field in form.visible_fields() if field.name not in main]
        page = {
            "form": form,
            "main": [form[name] for name in main],
            "more": more,
            "more_open": any(field.errors for field in more) or (job and job.state == State.FAILED),
            "job": job,
            "preview": preview,
            "kept": job and is_kept(job.params.get("upload", "")),
            "takes_many": self.takes_many,
            "most_files": settings.DATA_UPLOAD_MAX_NUMBER_FILES,
            "most_bytes": settings.MAX_UPLOAD_BYTES,
        }
        return admin_page(request, self.template, self.title, **page)

    def _start(self, request: HttpRequest, earlier: Job | None, chosen: Chosen) -> Job:
        preview = "preview" in request.POST
        if files := request.FILES.getlist("files"):
            return start_import(
                self.kind, Upload(files, request.POST.getlist("paths")), chosen, preview=preview
            )
        if not earlier or "upload" not in earlier.params:
            raise Refusal("Choose at least one file." if self.takes_many else "Choose a file.")
        # A double click, or a second tab, finds the import that has taken these files.
        taken = import_jobs(self.kind).filter(params__upload=earlier.params["upload"], params__preview=False)
        return taken.filter(state__in=[*ACTIVE, State.DONE]).first() or start_import(
            self.kind, earlier, chosen, preview=preview
        )


def _page_of(job: Job, request: HttpRequest) -> str:
    address = f"{request.path}?job={job.pk}"
    if job.params["preview"]:
        # For someone who leaves this page, and finds the preview among the jobs.
        path = address.removeprefix(get_script_prefix())
        Job.objects.filter(pk=job.pk).update(next_label="Open the preview", next_path=path)
    return address


def dataset_choice() -> forms.ChoiceField:
    """For an import that needs a dataset that exists."""
    return forms.ChoiceField(choices=lambda: Dataset.objects.values_list("name", "name"))


class DocumentsForm(form_of(DocumentOptions)):  # type: ignore[misc]
    # The preview has a box to tick for each.
    not_summaries = forms.Field(required=False, widget=forms.MultipleHiddenInput)
    main = ("dataset", "topic")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["dataset"].widget.attrs |= {"list": "dataset-names", "autocomplete": "off", "dir": "auto"}

    def dataset_names(self) -> list[str]:
        return list(Dataset.objects.values_list("name", flat=True))


DOCUMENTS_PAGE = UploadPage(
    DOCUMENTS, DocumentsForm, "Upload documents", "admin/corpus/upload_documents.html", takes_many=True
)
