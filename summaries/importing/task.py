"""An import as a background job."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from common.names import check_name
from corpus.readers.records import Options
from jobs.actions import start_job
from jobs.models import Job
from jobs.steps import Report
from summaries.importing import import_path


def start_import(path: Path, dataset_name: str, options: Options) -> Job:
    dataset_name = check_name(dataset_name, "dataset")
    params = {
        "path": str(path.absolute()),
        "shown": str(path),
        "dataset": dataset_name,
        "options": asdict(options),
    }
    return start_job(__name__, f"Import into {dataset_name}", params)


def step(params: dict[str, Any], part: None, report: Report) -> str:
    options = Options(**params["options"])
    return import_path(
        params["path"], params["dataset"], options, shown=params["shown"], report=report
    ).message
