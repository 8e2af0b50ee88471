"""A file, a folder or a zip file as one flat list of files."""

import gzip
import io
import os
import re
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from zipfile import ZipInfo

from common.archives import MAX_MEMBERS, open_zip, read_member
from common.errors import Refusal

MAX_FILE_BYTES = 500_000_000
MAX_FOLDER_DEPTH = 20
SUMMARY_FOLDER = "summaries"
CLUTTER = re.compile(r"\.|~\$|__MACOSX$|thumbs\.db$|desktop\.ini$", re.IGNORECASE)


@dataclass(frozen=True)
class File:
    path: PurePosixPath  # Within what is imported: its first folder is the topic.
    place: str  # For messages.
    read: Callable[[], bytes]

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()

    @property
    def folder(self) -> str:
        return self.path.parts[0] if len(self.path.parts) > 1 else ""


def list_files(root: Path, shown: str | None = None) -> list[File]:
    """Messages call `root` by the name `shown`, which for an upload is nothing."""
    shown = str(root) if shown is None else shown
    try:
        if not root.exists():
            raise Refusal(f"{shown}: no such file or folder.")
        if root.is_dir():
            found = [(path, path.relative_to(root)) for path in _walk(root, shown)]
            files = [f for path, at in found for f in _expand(path, at, str(Path(shown, at)))]
        else:
            files = list(_expand(root, Path(root.name), shown))
    except OSError as error:
        raise Refusal(f"{error.filename or shown}: {error.strerror}.") from None
    return sorted(map(_gunzipped, files), key=lambda file: _natural_order(file.path))


def _walk(root: Path, shown: str) -> Iterator[Path]:
    def fail(error: OSError) -> None:
        raise error

    count = 0
    for folder, folders, names in os.walk(root, onerror=fail, followlinks=True):
        _check_depth(len(Path(folder).relative_to(root).parts), shown)
        folders[:] = [name for name in folders if not CLUTTER.match(name)]
        if (count := count + len(names)) > MAX_MEMBERS:
            raise Refusal(f"{shown} holds more than {MAX_MEMBERS:,} files. Import it in parts.")
        paths = (Path(folder, name) for name in names if not CLUTTER.match(name))
        yield from (path for path in paths if path.is_file())


def _expand(path: Path, relative: Path, place: str) -> Iterator[File]:
    if path.suffix.lower() == ".zip":
        yield from _unzip(path, PurePosixPath(*relative.parts[:-1]), place)
    else:
        yield File(PurePosixPath(*relative.parts), place, partial(_read, path, place))


def _read(path: Path, place: str) -> bytes:
    try:
        _check_size(path.stat().st_size, place)
        return path.read_bytes()
    except OSError as error:
        raise Refusal(f"{place}: {error.strerror}.") from None


def _unzip(path: Path, parent: PurePosixPath, place: str) -> Iterator[File]:
    archive = open_zip(path, place)
    members = []
    for member in archive.infolist():
        inner = PurePosixPath(_member_name(member))
        if inner.is_absolute() or ".." in inner.parts:
            raise Refusal(f"{place}: “{inner}” points outside the zip file.")
        if inner.suffix.lower() == ".zip" and not any(map(CLUTTER.match, inner.parts)):
            raise Refusal(f"{place} holds another zip file, “{inner}”. Unpack that one first.")
        _check_depth(len(inner.parts), place)
        _check_size(member.file_size, f"{place}/{inner}")
        is_folder = member.filename.endswith(("/", "\\")) or not inner.parts
        if not is_folder and not any(map(CLUTTER.match, inner.parts)):
            members.append((member, inner))
    wrapped = _is_wrapped([inner for _, inner in members], path.stem)
    for member, inner in members:
        name = f"{place}/{inner}"
        within = parent.joinpath(*inner.parts[wrapped:])
        yield File(within, name, partial(read_member, archive, member, name))


def _member_name(member: ZipInfo) -> str:
    """macOS and Info-ZIP write UTF-8 names without setting the flag that says so."""
    name = member.filename.replace("\\", "/")
    try:
        return name if member.flag_bits & 0x800 else name.encode("cp437").decode()
    except UnicodeError:
        return name


def _is_wrapped(paths: list[PurePosixPath], zip_name: str) -> bool:
    """Zipping a folder puts everything under the folder's name, which is then not a topic."""
    if len({path.parts[0] for path in paths}) != 1 or any(len(p.parts) < 2 for p in paths):
        return False
    has_topics = any(len(p.parts) > 2 and p.parts[1].lower() != SUMMARY_FOLDER for p in paths)
    return has_topics or paths[0].parts[0] == zip_name


def _gunzipped(file: File) -> File:
    def read() -> bytes:
        data = bytearray()
        try:
            with gzip.open(io.BytesIO(file.read())) as packed:
                while chunk := packed.read(1 << 20):
                    data += chunk
                    _check_size(len(data), file.place)
        except (OSError, EOFError, zlib.error):
            raise Refusal(f"{file.place} is damaged and cannot be unpacked.") from None
        return bytes(data)

    return File(file.path.with_suffix(""), file.place, read) if file.suffix == ".gz" else file


def _check_size(size: int, place: str) -> None:
    if size > MAX_FILE_BYTES:
        raise Refusal(f"{place} is larger than {MAX_FILE_BYTES // 10**6} MB. Split it.")


def _check_depth(depth: int, place: str) -> None:
    if depth > MAX_FOLDER_DEPTH:
        raise Refusal(f"{place}: folders are nested more than {MAX_FOLDER_DEPTH} deep.")


def _natural_order(path: PurePosixPath) -> tuple[list[str], str]:
    """day2 before day10."""
    padded = [re.sub(r"\d+", lambda n: n[0].zfill(20), part.casefold()) for part in path.parts]
    return padded, str(path)
