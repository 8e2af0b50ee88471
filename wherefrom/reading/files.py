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
from typing import NamedTuple
from zipfile import ZipInfo

from wherefrom.errors import Refusal
from wherefrom.reading.archives import MAX_MEMBERS, MAX_UNPACKED_BYTES, open_zip, read_member

MAX_FILE_BYTES = 500_000_000
MAX_FOLDER_DEPTH = 20
SUMMARY_FOLDER = "summaries"
CLUTTER = re.compile(r"\.|~\$|__MACOSX$|thumbs\.db$|desktop\.ini$", re.IGNORECASE)


class _Entry(NamedTuple):
    path: PurePosixPath
    place: str
    size: int
    load: Callable[[int], bytes]


@dataclass
class _Meter:
    """Counts what one import has read, so that many small archives cannot add up past the limit."""

    expected: int
    reading: Callable[[float], None]
    total: int = 0

    def add(self, size: int, place: str) -> None:
        self.total += size
        if self.total > MAX_UNPACKED_BYTES:
            limit = f"{MAX_UNPACKED_BYTES // 10**6:,} MB"
            raise Refusal(f"{place}: one import reads up to {limit}, unpacked. Import it in parts.")
        self.reading(min(1, self.total / max(self.expected, 1)))


class File:
    def __init__(self, entry: _Entry, meter: _Meter) -> None:
        self._entry, self._meter = entry, meter
        self._gzipped = entry.path.suffix.lower() == ".gz"
        # Within what is imported: its first folder is the topic.
        self.path = entry.path.with_suffix("") if self._gzipped else entry.path
        self.folder = self.path.parts[0] if len(self.path.parts) > 1 else ""
        self.suffix = self.path.suffix.lower()
        self.stem = self.path.stem
        self.place = entry.place

    def read(self) -> bytes:
        _check_size(self._entry.size, self.place)
        data = self.peek(MAX_FILE_BYTES + 1)
        _check_size(len(data), self.place)
        self._meter.add(len(data), self.place)
        return data

    def peek(self, most: int) -> bytes:
        if not self._gzipped:
            return self._entry.load(most)
        data = io.BytesIO()
        try:
            with gzip.open(io.BytesIO(self._entry.load(MAX_FILE_BYTES))) as packed:
                while chunk := packed.read(min(most - data.tell(), 1 << 20)):
                    data.write(chunk)
        except (OSError, EOFError, zlib.error):
            raise Refusal(f"{self.place} is damaged and cannot be unpacked.") from None
        return data.getvalue()


def list_files(root: Path, shown: str, reading: Callable[[float], None]) -> list[File]:
    """Messages call `root` by the name `shown`. `reading` hears what share of the bytes has been read."""
    entries = []
    try:
        if not root.exists():
            raise Refusal(f"{shown}: no such file or folder.")
        if not (root.is_file() or root.is_dir()):
            raise Refusal(f"{shown} is a pipe or a device. Save it as a file first.")
        for entry in _walk(root, shown) if root.is_dir() else _expand(root, Path(root.name), shown):
            entries.append(entry)
            if len(entries) > MAX_MEMBERS:
                raise Refusal(
                    f"{entry.place}: one import takes up to {MAX_MEMBERS:,} files. Import it in parts."
                )
    except OSError as error:
        raise Refusal(f"{error.filename or shown}: {error.strerror}.") from None
    meter = _Meter(sum(entry.size for entry in entries), reading)
    return [File(entry, meter) for entry in sorted(entries, key=lambda entry: _natural_order(entry.path))]


def _walk(root: Path, shown: str) -> Iterator[_Entry]:
    def fail(error: OSError) -> None:
        raise error

    for folder, folders, names in os.walk(root, onerror=fail, followlinks=True):
        within = Path(folder).relative_to(root)
        _check_depth(len(within.parts), shown)
        folders[:] = [name for name in folders if not CLUTTER.match(name)]
        for name in names:
            if not CLUTTER.match(name) and (path := Path(folder, name)).is_file():
                # A name from an old disk may not be UTF-8, and then no database could store it.
                at = Path(os.fsencode(within / name).decode(errors="replace"))
                yield from _expand(path, at, str(shown / at))


def _expand(path: Path, relative: Path, place: str) -> Iterator[_Entry]:
    if path.suffix.lower() == ".zip":
        yield from _unzip(path, PurePosixPath(*relative.parts[:-1]), place)
    else:
        yield _Entry(PurePosixPath(*relative.parts), place, path.stat().st_size, partial(_load, path, place))


def _load(path: Path, place: str, most: int) -> bytes:
    try:
        with path.open("rb") as stream:
            # Asking for more than there is would reserve that much memory.
            return stream.read(min(most, path.stat().st_size))
    except OSError as error:
        raise Refusal(f"{place}: {error.strerror}.") from None


def _unzip(path: Path, parent: PurePosixPath, place: str) -> Iterator[_Entry]:
    archive = open_zip(path, place)
    members = []
    for member in archive.infolist():
        inner = PurePosixPath(_member_name(member))
        if inner.is_absolute() or ".." in inner.parts:
            raise Refusal(f"{place}: “{inner}” points outside the zip file.")
        if member.filename.endswith(("/", "\\")) or not inner.parts or any(map(CLUTTER.match, inner.parts)):
            continue
        if inner.suffix.lower() == ".zip":
            raise Refusal(f"{place} holds another zip file, “{inner}”. Unpack that one first.")
        _check_depth(len(inner.parts) - 1, place)
        members.append((member, inner))
    wrapped = _is_wrapped([inner for _, inner in members], path.stem)
    for member, inner in members:
        name = f"{place}/{inner}"
        within = parent.joinpath(*inner.parts[wrapped:])
        yield _Entry(within, name, member.file_size, partial(read_member, archive, member, name))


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
