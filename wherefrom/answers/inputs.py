"""What `compare` is given, as answers of distinctly named systems."""

import codecs
import gzip
import io
import os
import sys
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import Any, BinaryIO

from wherefrom.answers import layouts, reading
from wherefrom.answers.cells import as_json
from wherefrom.answers.records import SystemAnswer
from wherefrom.errors import Refusal
from wherefrom.reading.files import MAX_FILE_BYTES
from wherefrom.reading.json_values import Fields, streamed_objects

FilePath = str | PathLike[str]
AnswerSource = FilePath | Iterable[Mapping[str, Any]]
PIECE = 1 << 20


def answers_in(
    source: AnswerSource, label: str, collection: layouts.Collection | None, notes: list[str]
) -> Iterator[SystemAnswer]:
    """Answers that name no system get `label`. JSON Lines in UTF-8 are read a line at a time."""
    if not isinstance(source, str | PathLike):
        yield from reading.answers_of(_objects(source, label), label, label, collection)
        return
    name = os.fspath(source)
    with _opened(name) as stream:
        if name.lower().removesuffix(".gz").endswith((".jsonl", ".ndjson")) and _is_utf8(stream):
            yield from reading.answers_of(streamed_objects(stream, name), name, label, collection)
        else:
            data = _whole(stream, name)
            yield from reading.read_answers(data, name, system=label, collection=collection, notes=notes)


def collection_in(path: FilePath) -> layouts.Collection:
    with _opened(name := os.fspath(path)) as stream:
        return reading.read_collection(_whole(stream, name), name)


def labels_of(sources: Sequence[AnswerSource]) -> list[str]:
    """Each file's name, with as much of its path as tells it from the others."""
    options = []
    for number, source in enumerate(sources, 1):
        if isinstance(source, str | PathLike):
            path = Path(source)
            stem = "input" if str(path) == "-" else reading.default_system(path.name)
            options.append(
                [stem, path.name, str(path.parent.name / Path(stem)), str(path), f"{stem} {number}"]
            )
        else:
            options.append([f"system {number}"])
    depths = [0] * len(sources)
    for _ in range(4):
        taken = Counter(own[depth] for own, depth in zip(options, depths, strict=True))
        depths = [
            min(depth + (taken[own[depth]] > 1), len(own) - 1)
            for own, depth in zip(options, depths, strict=True)
        ]
    return [own[depth] for own, depth in zip(options, depths, strict=True)]


def distinct_names(systems: Sequence[tuple[int, str]], labels: Sequence[str]) -> list[str]:
    """A name for each `(file, system)`. One that two files use gains its file's label."""
    uses = Counter(name for _, name in systems)
    names: list[str] = []
    for file, given in systems:
        name = given if uses[given] == 1 or given == labels[file] else f"{given} ({labels[file]})"
        while name in names:
            name += f" {file + 1}"
        names.append(name)
    return names


def _objects(source: Any, label: str) -> Iterator[Fields]:
    if hasattr(source, "to_dict") and hasattr(source, "columns"):
        source = source.to_dict("records")
    if isinstance(source, Mapping):
        source = [source]
    if isinstance(source, bytes) or not isinstance(source, Iterable):
        raise Refusal(f"{label}: give a file's path or a list of dicts, not {type(source).__name__}.")
    for number, value in enumerate(source, 1):
        yield Fields(
            as_json(dict(value) if isinstance(value, Mapping) else value), f"{label}, answer {number}"
        )


@contextmanager
def _opened(name: str) -> Iterator[BinaryIO]:
    try:
        if name == "-":
            yield sys.stdin.buffer
        else:
            opener: Any = gzip.open if name.lower().endswith(".gz") else open
            with opener(Path(name).expanduser(), "rb") as stream:
                yield stream
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise Refusal(f"{name} is damaged and cannot be unpacked.") from None
    except OSError as error:
        raise Refusal(f"{name}: {error.strerror}.") from None


def _whole(stream: BinaryIO, name: str) -> bytes:
    data = io.BytesIO()
    while piece := stream.read(PIECE):
        if data.write(piece) and data.tell() > MAX_FILE_BYTES:
            raise Refusal(f"{name} is over {MAX_FILE_BYTES // 10**6} MB. Save it as JSON Lines in UTF-8.")
    return data.getvalue()


def _is_utf8(stream: BinaryIO) -> bool:
    if not stream.seekable():
        return False
    decoder = codecs.getincrementaldecoder("utf-8")()
    try:
        while piece := stream.read(PIECE):
            if "\0" in decoder.decode(piece):
                return False
        decoder.decode(b"", final=True)
    except UnicodeDecodeError:
        return False
    finally:
        stream.seek(0)
    return True
