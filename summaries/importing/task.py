"""An import as a background job. A second attempt clears what the first one left, and starts again."""

from dataclasses import asdict
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from django.urls import reverse

from jobs.actions import start_job
from jobs.models import Job
from jobs.steps import Report
from summaries.importing import import_path
from summaries.importing.uploads import Upload, describe, remove_upload, save_upload, upload_folder
from wherefrom.errors import Refusal
from wherefrom.reading.options import Options
from wherefrom.text.characters import check_spelling
from wherefrom.text.names import check_name


def start_import(path: Path, dataset_name: str, options: Options) -> Job:
    whole, name = check_spelling(str(path.absolute())), check_spelling(path.resolve().name)
    source = {"path": whole, "shown": str(path), "source": name}
    return _start(check_name(dataset_name, "dataset"), options, source)


def start_upload(upload: Upload, dataset_name: str, options: Options) -> Job:
    dataset_name = check_name(dataset_name, "dataset")
    source = {"upload": save_upload(upload), "shown": "", "source": describe(upload)}
    page = f"{reverse('admin:corpus_dataset_named')}?{urlencode({'name': dataset_name})}"
    return _start(dataset_name, options, source, next_label="Open the dataset", next_url=page)


def _start(dataset_name: str, options: Options, source: dict[str, str], **button: Any) -> Job:
    params = {"into": dataset_name, "options": asdict(options), **source}
    return start_job(__name__, f"Import {source['source']} into {dataset_name}", params, **button)


def step(params: dict[str, Any], part: None, report: Report) -> str:
    path = upload_folder(params["upload"]) if "upload" in params else params["path"]
    names = {"shown": params["shown"], "source": params["source"]}
    try:
        return import_path(path, params["into"], Options(**params["options"]), **names, report=report).message
    except Refusal:
        finish(params)  # The same files would be refused again.
        raise


def finish(params: dict[str, Any]) -> None:
    if "upload" in params:
        remove_upload(params["upload"])
