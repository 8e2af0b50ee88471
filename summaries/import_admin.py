"""The upload page. It shows the import's progress too, so that a refusal stands above the form."""

from typing import Any
from urllib.parse import urlencode

from django import forms
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from common.admin import form_page
from common.options import form_of
from corpus.models import Dataset
from jobs.models import Job
from summaries.importing import task
from summaries.importing.uploads import Upload
from wherefrom.errors import Refusal
from wherefrom.reading.options import Options
from wherefrom.text.names import NAME_LENGTH


class UploadForm(form_of(Options)):  # type: ignore[misc]
    """The template has the file inputs, since a Django field takes one file and no folder."""

    name = forms.CharField(
        label="Dataset",
        max_length=NAME_LENGTH,
        widget=forms.TextInput({"list": "dataset-names", "autocomplete": "off", "dir": "auto"}),
    )
    field_order = ["name"]


def upload(request: HttpRequest) -> HttpResponse:
    def start(chosen: dict[str, Any]) -> HttpResponse:
        if not (files := request.FILES.getlist("files")):
            raise Refusal("Choose at least one file.")
        job = task.start_upload(
            Upload(files, request.POST.getlist("paths")), chosen["name"], Options.of(chosen)
        )
        # The choices stay in the address, so that a second try starts from them.
        typed = {name: value for name in UploadForm.base_fields if (value := request.POST.get(name))}
        return redirect(f"{reverse('admin:summaries_upload')}?{urlencode({'job': job.pk, **typed})}")

    job_id = request.GET.get("job", "")
    jobs = Job.objects.filter(task=task.__name__, pk=job_id if job_id.isdecimal() else 0)
    return form_page(
        request,
        UploadForm,
        start,
        title="Upload documents",
        button="Import",
        template="admin/corpus/upload.html",
        job=jobs.first(),
        names=Dataset.objects.values_list("name", flat=True),
        most_files=settings.DATA_UPLOAD_MAX_NUMBER_FILES,
        most_bytes=settings.MAX_UPLOAD_BYTES,
    )
