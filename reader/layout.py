"""Passages set as the paragraphs, headings, lists and tables that they were. No markup is interpreted."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from corpus.blocks import RULE
from reader.excerpts import Passage

HEADING_MARKS = re.compile(r"^#{1,6}\s+|^\*\*|\*\*(?=:?$)")
BULLET = re.compile(r"[-*+•◦▪‣·]\s+")


class Block(NamedTuple):
    kind: str
    passages: list[Passage]


def blocks(passages: Iterable[Passage]) -> list[Block]:
    laid: list[Block] = []
    for passage in passages:
        kind = _kind(passage)
        if kind is None:
            continue
        if laid and (not passage.starts_line or laid[-1].kind == kind in ("table", "code")):
            laid[-1].passages.append(passage)
        else:
            laid.append(Block(kind, [passage]))
    return laid


def bare_text(passage: Passage) -> str:
    """The text without the sign that made it a heading or a list item."""
    if passage.kind == "heading":
        return HEADING_MARKS.sub("", passage.text)
    if passage.kind == "list" and (bullet := BULLET.match(passage.text)):
        return passage.text[bullet.end() :]
    return passage.text


def cells(passage: Passage) -> list[str]:
    return [cell.strip() for cell in re.split(r"(?<!\\)\||\t", passage.text.strip("|"))]


def _kind(passage: Passage) -> str | None:
    if not passage.text.strip() or (passage.kind == "boilerplate" and RULE.match(passage.text)):
        return None
    if passage.kind == "list":
        return "bullet" if BULLET.match(passage.text) else "numbered"
    return passage.kind
