"""Uploaded files, kept in a folder of their own until a worker has imported them."""

import shutil
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import NamedTuple
from uuid import uuid4

from django.conf import settings
from django.core.files.uploadedfile import UploadedFile

from wherefrom.errors import Refusal
from wherefrom.reading.files import MAX_FOLDER_DEPTH

# How long the files of a preview, or of an import that did not succeed, wait to be imported.
KEPT_SECONDS = 7 * 24 * 3600
PREFIX = "import-"


class Upload(NamedTuple):
    files: Sequence[UploadedFile]
    # Where each file lies within the folder that was chosen. A form's file names have lost their folders.
    paths: Sequence[str] = ()


def save_upload(upload: Upload) -> str:
    """Return the name of the folder that now holds the files."""
    if upload.paths and len(upload.paths) != len(upload.files):
        raise Refusal(f"Give one path for each of the {len(upload.files)} files, or none.")
    _remove_old_uploads()
    name = f"{PREFIX}{uuid4().hex}"
    try:
        for file, path in zip(upload.files, _names(upload), strict=True):
            _save(file, settings.UPLOADS / name, path)
    except BaseException:
        remove_upload(name)
        raise
    return name


def describe(upload: Upload) -> str:
    first, *others = _names(upload)
    return f"{first} and {len(others):,} more" if others else first


def upload_folder(name: str) -> Path:
    folder: Path = settings.UPLOADS / name
    if not is_kept(name):
        raise Refusal(
            "The uploaded files are gone: upload them again. "
            "(A worker on another machine needs the web server's WHEREFROM_HOME.)"
        )
    return folder


def is_kept(name: str) -> bool:
    return bool(name) and (settings.UPLOADS / name).is_dir()


def remove_upload(name: str) -> None:
    shutil.rmtree(settings.UPLOADS / name, ignore_errors=True)


def _names(upload: Upload) -> Sequence[str]:
    return upload.paths or [str(file.name) for file in upload.files]


def _save(file: UploadedFile, folder: Path, name: str) -> None:
    path = PurePosixPath(name)
    if path.is_absolute() or ".." in path.parts or not 0 < len(path.parts) <= MAX_FOLDER_DEPTH + 1:
        raise Refusal(f"{name!r} is not a path within a folder, up to {MAX_FOLDER_DEPTH} deep.")
    try:
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        with (folder / path).open("xb") as target:
            target.writelines(file.chunks())
    except FileExistsError:
        raise Refusal(f"Two files are called “{name}”. Rename one, or upload them as a zip file.") from None
    except OSError as error:
        raise Refusal(f"“{name}” cannot be saved: {error.strerror}.") from None


def _remove_old_uploads() -> None:
    for folder in settings.UPLOADS.glob(f"{PREFIX}*"):
        with suppress(FileNotFoundError):
            if folder.stat().st_mtime < time.time() - KEPT_SECONDS:
                remove_upload(folder.name)
