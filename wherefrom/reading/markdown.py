"""Web pages and Word files are stored as light Markdown, so that their structure survives."""

import re


def heading(text: str, level: int) -> str:
    return f"{'#' * min(max(level, 1), 6)} {' '.join(text.split())}"


def code(text: str) -> str:
    fence = "~~~" if "```" in text else "```"
    return "\n".join((fence, text.strip("\r\n"), fence))


def table_row(cells: list[list[str]]) -> list[str]:
    """One row from the blocks in each cell. A table that only lays out a page gives its blocks."""
    blocks = [block for cell in cells for block in cell]
    if len(cells) < 2 or not blocks or any(sum(map(len, cell)) > 600 for cell in cells):
        return blocks
    return ["| " + " | ".join(" ".join(" ".join(cell).split()) for cell in cells) + " |"]


def join_blocks(blocks: list[str]) -> str:
    return re.sub(r"(?<= \|)\n\n(?=\| )", "\n", "\n\n".join(blocks))
