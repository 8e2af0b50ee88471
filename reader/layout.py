"""Passages set as the paragraphs, headings, lists and tables that they were. Everything stays text."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from reader.excerpts import DocumentSentence
from wherefrom.text.blocks import RULE
from wherefrom.text.markup import readable

HEADING_MARKS = re.compile(r"^#{1,6}\s+")
BULLET = re.compile(r"[-*+•◦▪‣·]\s+")


class PassageGroup(NamedTuple):
    kind: str
    passages: list[DocumentSentence]


def blocks(passages: Iterable[DocumentSentence]) -> list[PassageGroup]:
    laid: list[PassageGroup] = []
    for passage in passages:
        kind = _kind(passage)
        if kind is None:
            continue
        if laid and (not passage.starts_line or laid[-1].kind == kind in ("table", "code")):
            laid[-1].passages.append(passage)
        else:
            laid.append(PassageGroup(kind, [passage]))
    return laid


def bare_text(passage: DocumentSentence) -> str:
    """The readable text, without the sign that made it a heading or a list item."""
    text = passage.text
    if passage.kind == "code":
        return text
    if passage.kind == "heading":
        text = HEADING_MARKS.sub("", text)
    elif passage.kind == "list" and (bullet := BULLET.match(text)):
        text = text[bullet.end() :]
    return readable(text)


def cells(passage: DocumentSentence) -> list[str]:
    row = passage.text.removeprefix("|").removesuffix("|")
    return [readable(cell.strip()) for cell in re.split(r"(?<!\\)\||\t", row)]


def _kind(passage: DocumentSentence) -> str | None:
    if not passage.text.strip() or (passage.kind == "boilerplate" and RULE.match(passage.text)):
        return None
    if passage.kind == "list":
        return "bullet" if BULLET.match(passage.text) else "numbered"
    return passage.kind
