"""Web pages and office files are stored as light Markdown, so that their structure survives."""

import re
from collections.abc import Iterable

from wherefrom.reading.typography import Piece, line_of

LONGEST_CELL = 600
PAUSES = tuple(".,;:!?")
MARKER = re.compile(r"^#{1,6} |^- (?=\D)")


def heading(text: str, level: int) -> str:
    return f"{'#' * min(max(level, 1), 6)} {' '.join(text.split())}"


def code(text: str) -> str:
    fence = "~~~" if "```" in text else "```"
    return "\n".join((fence, text.strip("\r\n"), fence))


def block(pieces: Iterable[Piece], level: int = 0, is_item: bool = False, is_code: bool = False) -> str:
    """A paragraph, or a heading if it has a level. Empty if nothing in it can be seen."""
    text = line_of(pieces).replace("\xad", "").replace("\u200b", "").replace("\ufeff", "")
    if not text.strip():
        return ""
    if is_code:
        return code(text)
    # Leaving out struck or hidden words leaves their spaces behind.
    text = "\n".join(line.strip() for line in re.sub("  +", " ", text).strip().split("\n"))
    return heading(text, level) if level else f"- {text}" if is_item else text


def table_row(cells: list[list[str]]) -> list[str]:
    """One row from the blocks in each cell. A table that only lays out a page gives its blocks."""
    blocks = [block for cell in cells for block in cell if block]
    if len(cells) < 2 or not blocks or any(sum(map(len, cell)) > LONGEST_CELL for cell in cells):
        return blocks
    return ["| " + " | ".join(map(_cell, cells)) + " |"]


def _cell(blocks: list[str]) -> str:
    """A cell's items, paragraphs and inner rows stay apart on its one line."""
    lines = [block[2:-2].replace(" | ", ", ") if block.startswith("| ") else block for block in blocks]
    *earlier, last = [" ".join(MARKER.sub("", line).split()) for line in lines if line.strip()] or [""]
    return " ".join([*(line if line.endswith(PAUSES) else f"{line};" for line in earlier), last])
