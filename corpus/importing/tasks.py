"""An import, or its preview, as a job. A second attempt clears what the first one left, and starts again."""

from dataclasses import asdict
from pathlib import Path
from typing import NotRequired, TypedDict

from django.db.models import QuerySet

from corpus.importing.kinds import Chosen, Delivery, ImportKind, kind_named
from corpus.importing.uploads import Upload, describe, remove_upload, save_upload, upload_folder
from jobs.actions import start_job
from jobs.models import Job
from jobs.steps import Outcome, Report
from wherefrom.errors import Refusal
from wherefrom.text.characters import check_spelling


class ImportParams(TypedDict):
    kind: str
    options: Chosen
    preview: bool
    shown: str
    source: str
    # The files are either an upload or lie at a path.
    upload: NotRequired[str]
    path: NotRequired[str]


def start_import(
    kind: ImportKind, files: Path | Upload | Job, chosen: Chosen, *, preview: bool = False
) -> Job:
    """`files` lie on this machine, come with a request, or are those that an earlier job has kept."""
    target = kind.target(chosen)
    if isinstance(files, Path):
        whole, name = check_spelling(str(files.absolute())), check_spelling(files.resolve().name)
        source = {"path": whole, "shown": str(files), "source": name}
    elif isinstance(files, Upload):
        source = {"upload": save_upload(files), "shown": "", "source": describe(files)}
    else:
        source = {key: files.params[key] for key in ("upload", "shown", "source")}
    params = {"kind": kind.name, "options": dict(chosen), "preview": preview, **source}
    if "dataset" in chosen:
        params["into"] = chosen["dataset"].strip()
    title = f"{'Preview the import of' if preview else 'Import'} {source['source']} into {target}"
    return start_job(__name__, title, params, needs_starter=not kind.outlives_command)


def import_jobs(kind: ImportKind) -> QuerySet[Job]:
    return Job.objects.filter(task=__name__, params__kind=kind.name)


def step(params: ImportParams, part: None, report: Report) -> Outcome:
    kind = kind_named(params["kind"])
    path = upload_folder(params["upload"]) if "upload" in params else Path(params["path"])
    delivery = Delivery(path, params["shown"], params["source"])
    try:
        if not params["preview"]:
            return kind.write(delivery, params["options"], report)
        preview = kind.preview(delivery, params["options"], report)
    except (FileNotFoundError, IsADirectoryError, PermissionError) as error:
        raise Refusal(f"{error.filename}: {error.strerror}.") from None
    return Outcome(preview.message, result=asdict(preview))


def finish(params: ImportParams) -> None:
    """A previewed or refused upload stays, to be imported, retried or read with other options."""
    if "upload" in params and not params["preview"]:
        remove_upload(params["upload"])
