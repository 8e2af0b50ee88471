"""The blocks of plain text, and of the light Markdown that the other readers make."""

import re
from collections.abc import Iterator

from wherefrom.text.blocks import FENCE, LIST_MARKER, RULE, find_blocks
from wherefrom.writing.building import BlockBuilder, Traced, row_blocks
from wherefrom.writing.records import TablePlace, TextBlock

HEADING = re.compile(r"(#{1,6})\s+(.*)|\*\*(.*)\*\*(:?)")
LINE_BREAK = re.compile(r"\s*[\n\r\f\v\x85\u2028\u2029]\s*")


def plain_blocks(text: str) -> Iterator[TextBlock]:
    table = row = 0
    before = ""
    code: list[str] = []
    for found in find_blocks(text):
        content = LINE_BREAK.sub(" ", text[found.start : found.end])
        lead = text[max(found.start - 80, 0) : found.start]
        indent = lead[len(lead.rstrip(" \t")) :]
        if found.kind == "code" and not FENCE.match(content):
            code.append(indent + content)
            continue
        if code:
            yield TextBlock("code", "\n".join(code))
            code, before = [], "code"
        if found.kind == "table":
            is_next = before == "table" and not found.follows_gap
            table, row = (table, row + 1) if is_next else (table + 1, 0)
            yield from (one.block for one in row_blocks(_cells(content), TablePlace(table, row)))
        elif found.kind == "heading":
            marked = HEADING.fullmatch(content)
            title = "".join(filter(None, marked.groups()[1:])) if marked else content
            yield TextBlock("heading", title, len(marked[1]) if marked and marked[1] else 2)
        elif found.kind == "list" and (marker := LIST_MARKER.match(content)):
            label = marker[0].strip() if any(map(str.isalnum, marker[0])) else ""
            yield TextBlock("item", content[marker.end() :], 1 + (len(indent.expandtabs(4)) >= 2), label)
        elif RULE.match(content) and not found.follows_gap:
            continue  # Under a heading or a table's head.
        elif found.kind != "code":
            yield TextBlock("rule", "") if RULE.match(content) else TextBlock("paragraph", content)
        before = found.kind
    if code:
        yield TextBlock("code", "\n".join(code))


def _cells(line: str) -> list[list[Traced[None]]]:
    between = r"\|" if "|" in line else r"\t" if "\t" in line else r" {3,}"
    cells = []
    for text in re.split(between, line.removeprefix("|").removesuffix("|")):
        cell = BlockBuilder[None]()
        cell.add(text.strip(), [None] * len(text.strip()))
        cells.append([cell.finish("paragraph")])
    return cells
