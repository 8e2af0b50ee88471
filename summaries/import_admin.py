"""The upload page. It shows the import's progress too, so that a refusal stands above the form."""

from functools import partial
from typing import Any
from urllib.parse import urlencode

from django import forms
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from common.admin import form_page
from corpus.models import Dataset
from jobs.models import Job
from summaries.importing import task
from summaries.importing.uploads import Upload
from wherefrom.errors import Refusal
from wherefrom.reading.options import HELP, options_from
from wherefrom.text.names import NAME_LENGTH

Length = partial(forms.IntegerField, required=False, min_value=0)


class UploadForm(forms.Form):
    """The template has the file inputs, since a Django field takes one file and no folder."""

    name = forms.CharField(
        label="Dataset",
        max_length=NAME_LENGTH,
        help_text=HELP["dataset"],
        widget=forms.TextInput({"list": "dataset-names", "autocomplete": "off", "dir": "auto"}),
    )
    topic = forms.CharField(
        label="One topic for loose files (optional)", required=False, help_text=HELP["topic"]
    )
    columns = forms.CharField(
        label="Column names, one a line",
        required=False,
        help_text=HELP["columns"],
        widget=forms.Textarea({"rows": 2}),
    )
    snippets = forms.BooleanField(label="Snippets", required=False, help_text=HELP["snippets"])
    min_summary_length = Length(label="Shortest summary", help_text=HELP["min_summary_length"])
    max_summary_length = Length(label="Longest summary", help_text=HELP["max_summary_length"])
    min_source_length = Length(label="Least source text", help_text=HELP["min_source_length"])

    def clean_columns(self) -> list[str]:
        return list(self.cleaned_data["columns"].splitlines())


def upload(request: HttpRequest) -> HttpResponse:
    def start(chosen: dict[str, Any]) -> HttpResponse:
        if not (files := request.FILES.getlist("files")):
            raise Refusal("Choose at least one file.")
        job = task.start_upload(
            Upload(files, request.POST.getlist("paths")), chosen["name"], options_from(chosen)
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
