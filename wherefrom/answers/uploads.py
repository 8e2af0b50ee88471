"""The answers among the files of an import. Each question becomes a topic."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from wherefrom.answers import layouts, reading
from wherefrom.answers.records import SystemAnswer
from wherefrom.errors import Refusal
from wherefrom.reading.files import MAX_FILE_BYTES, File, list_files
from wherefrom.reading.records import MAX_LINE, Corpus
from wherefrom.reading.workbooks import is_workbook
from wherefrom.text.counts import listing

SNIFFED_BYTES = 64_000
_UNNAMEABLE = re.compile(r"[/\\:]")
_KEYS = "|".join(key.replace("_", ".?") for key in (*layouts.PASSAGES, *layouts.ANSWER, "question"))
# A key of JSON, or a cell of a header.
_TELLING = re.compile(rf"""(?:^|[,;|\t"])\s*(?:{_KEYS})\s*(?:$|[,;|\t"])""".encode(), re.I | re.M)


def take_answers(
    files: list[File], corpus: Corpus, passages: str = "", *, on_disk: bool = False
) -> list[File]:
    """Read the files that hold answers into `corpus`, and return the others.

    `passages` names the file with a TREC RAG run's passages: one of `files` or, if `on_disk`, a path.
    """
    collection = None
    if passages:
        found = _file_named(passages, files, on_disk)
        collection = reading.read_collection(found.read(), found.place)
        files = [file for file in files if file.path.name != found.path.name]
    others, renamed = [], set()
    # The file that each system's answers to a question came from.
    homes: dict[tuple[str, str], str] = {}
    for file in files:
        if corpus.options.read_as != "auto" or not _holds_answers(file):
            others.append(file)
            continue
        for answer in _renamed(_read(file, collection, corpus), corpus.options.system, file):
            if (name := _UNNAMEABLE.sub("-", answer.system)) != answer.system:
                renamed.add(f"“{answer.system}” as “{name}”")
                answer = replace(answer, system=name)
            topic = corpus.topic(topic_name(answer), answer.place, answer.question[:MAX_LINE])
            if (home := homes.setdefault((answer.system, topic.name), file.place)) != file.place:
                raise Refusal(
                    f"{answer.place}: the system “{answer.system}” answers this question in {home} too. "
                    "Import the files one at a time, each with a system name of its own (--system)."
                )
            topic.question = topic.question or answer.question
            topic.answers.append(answer)
    for change in sorted(renamed):
        corpus.remark("Systems that are stored under a name without / \\ or :", change)
    return others


def topic_name(answer: SystemAnswer) -> str:
    """The same in every file that has the question, and short enough for a column."""
    start = "-".join(re.findall(r"\w+", answer.question_key)[:6])[:60]
    return f"{start or 'question'}-{hashlib.blake2b(answer.question_key.encode(), digest_size=6).hexdigest()}"


def _holds_answers(file: File) -> bool:
    """A large file of documents is told by its start, and so is not read twice."""
    if file.suffix not in (*reading.JSON_SUFFIXES, *reading.TABLE_SUFFIXES):
        return False
    start = file.peek(SNIFFED_BYTES)
    may_hold = is_workbook(start) or _TELLING.search(
        start.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe")
    )
    return bool(may_hold) and reading.holds_answers(file.peek(MAX_FILE_BYTES), file.path.name)


def _read(file: File, collection: layouts.Collection | None, corpus: Corpus) -> list[SystemAnswer]:
    sheets: list[str] = []
    system = reading.default_system(file.path.name)
    answers = list(
        reading.read_answers(file.read(), file.place, system=system, collection=collection, notes=sheets)
    )
    for note in sheets:
        corpus.remark(file.place, note.removesuffix("."))
    return answers


def _renamed(answers: list[SystemAnswer], system: str, file: File) -> Iterator[SystemAnswer]:
    """Two versions of a system often write the same name, so one that is given takes its place."""
    if system and len(named := sorted({answer.system for answer in answers})) > 1:
        raise Refusal(
            f"{file.place} holds the answers of several systems ({listing(named, 5)}), so they cannot "
            "take one name. Leave the system's name out (--system)."
        )
    return (replace(answer, system=system) if system else answer for answer in answers)


def _file_named(name: str, files: list[File], on_disk: bool) -> File:
    if on_disk and Path(name).is_file():
        return list_files(Path(name), name, lambda _: None)[0]
    if found := next((file for file in files if name in (file.path.name, str(file.path))), None):
        return found
    raise Refusal(f"There is no file of passages called “{name}”. Give it together with the answers.")
