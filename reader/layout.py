"""Passages set as the paragraphs, headings, lists and tables that they were. Everything stays text."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from reader.excerpts import DocumentSentence
from wherefrom.text.blocks import RULE
from wherefrom.text.kinds import LINK_TARGET

HEADING_MARKS = re.compile(r"^#{1,6}\s+")
BULLET = re.compile(r"[-*+•◦▪‣·]\s+")
LINK = re.compile(rf"(!?)\[([^\[\]]{{0,300}}){LINK_TARGET.pattern}")
BOLD = re.compile(r"(?<![\w*])\*\*([^\s*][^*]{0,300})\*\*")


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


def readable(text: str) -> str:
    """Markdown's links, images and bold type as the words that they show."""
    for _ in ("an image", "the link around it"):
        text = LINK.sub(lambda link: f"({link[2] or 'image'})" if link[1] else link[2] or link[0], text)
    return BOLD.sub(r"\1", text)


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
