"""The block structure of plain text and Markdown: what may never share a sentence.

A Markdown parser would join consecutive lines into one paragraph, but most real documents are
scraped or converted, with a paragraph, a caption or an indicator on each line. So lines are
joined only where the document shows that it is hard-wrapped.
"""

import re
from dataclasses import dataclass
from itertools import pairwise
from statistics import median
from typing import Literal

Kind = Literal["prose", "heading", "list", "table", "code", "boilerplate", "blank"]

LINE_ENDS = "\n\r\f\v\x85\u2028\u2029"
LINE = re.compile(rf"[^{LINE_ENDS}]*(?:\r\n|[\s\S]|$)")
FENCE = re.compile(r"(`{3,}+|~{3,4}+(?!~))[^`]*$")  # A longer row of tildes is a rule.
LIST_MARKER = re.compile(r"(?:[-*+–•●◦▪‣·⁃]|\(?\d{1,3}[.)]|\(?[a-z]\))\s+|[•●◦▪⁃]|\d{1,2}\.(?=[A-Z])")
RULE = re.compile(r"[-=_*|:+~#\s]+$")
HEADING = re.compile(r"#{1,6}\s|\*\*[^*]{1,150}(?<![.!?])\*\*:?$")
TABLE_ROW = re.compile(r"\||[^|]+ \| [^|]+ \| |[^\t]+\t[^\t]+\t|\S.{0,60}?\S {3,}\S.{0,60}? {3,}\S")
CLOSERS = "\"'”’»)]}*_」』）"
TERMINALS = tuple(".!?…。！？؟।॥۔։።")
# What cites or annotates a sentence after its full stop: [1, 2], [3]:45, [note 4], [citation needed], ², †.
NOTE_MARK = re.compile(
    r"\[\[?\^?(?:\d[\d,;–\- ]{0,40}|[a-z]{1,3}|[A-Za-z]+\.? \d{1,3}|[a-z][a-z ]{2,30}(?:needed|\?))\]\]?"
    r"(?::\d[\d–-]{0,8})?|[⁰¹²³⁴-⁹†‡][⁰¹²³⁴-⁹†‡⁻˒]*+(?:,[⁰¹²³⁴-⁹]+)*+(?![^\W\d])"
)
MARKED_END = re.compile(rf"(?:{NOTE_MARK.pattern}){{1,12}}+$")
UNFINISHED = re.compile(
    r"(?:[a-z],|\b(?:a|an|the|of|and|or|to|in|at|by|for|from|with|that|Mr\.|Mrs\.|Ms\.|Dr\.))$"
)
WORD = re.compile(r"(?<!\S)[(\"“‘'*\[]*[^\W\d_]+(?:['’-][^\W\d_]+)*[.,;:!?)\"”’'*\]]*(?!\S)")
STATEMENT = re.compile(
    r"(?:(?:var|let|const|int|\$) ?)?[\w.\\$\[\]]+ [-+|^]?= \S|(?:def|class) [\w\\]+\(|from \S+ import "
    r"|(?:if|for|while|with|return) [^.]*[\w\\]\(|(?:if|for|while) \(.*[{;]$|[{}]|[\w-]+: .*!important"
)
SENTENCE_END = re.compile(r"\S[.!?][\"”’)]?$")
WIDEST_WRAP = 160


@dataclass(slots=True)
class Block:
    start: int
    end: int
    kind: Kind
    last_line: str
    follows_gap: bool


def find_blocks(text: str) -> list[Block]:
    lines = _classify_lines(text)
    width = _wrap_width(lines)
    blocks: list[Block] = []
    for line in lines:
        if blocks and _continues(blocks[-1], line, width):
            blocks[-1].end, blocks[-1].last_line = line.end, line.last_line
        else:
            blocks.append(line)
    return blocks


def is_terminated(text: str) -> bool:
    if text.rstrip(CLOSERS).endswith(TERMINALS):
        return True
    marks = text[-1:] in "]⁰¹²³⁴⁵⁶⁷⁸⁹†‡0123456789" and MARKED_END.search(text, max(len(text) - 80, 0))
    return bool(marks and text[: marks.start()].rstrip(CLOSERS).endswith(TERMINALS))


def _classify_lines(text: str) -> list[Block]:
    lines: list[Block] = []
    fence, gap = "", True
    # A lone fence must not turn the rest of a document into code.
    last_fence = {mark: text.rfind(mark) for mark in ("```", "~~~")}
    for found in LINE.finditer(text):
        raw = found[0]
        line = raw.strip()
        if not line:
            gap = True
            continue
        kind: Kind = "code"
        if fence:
            fence = "" if line.startswith(fence) else fence
        elif (opening := FENCE.match(line)) and last_fence[line[:3]] >= found.end():
            fence = opening[1]
        else:
            kind = _kind_of_line(line)
        if kind == "boilerplate" and not gap and _underlines(line, lines[-1]):
            lines[-1].kind = "heading"
        start = found.start() + len(raw) - len(raw.lstrip())
        lines.append(Block(start, start + len(line), kind, line.removeprefix("> ").lstrip(), gap))
        gap = False
    return lines


def _kind_of_line(line: str) -> Kind:
    if not line[0].isalpha():
        if RULE.match(line):
            return "boilerplate"
        if HEADING.match(line):
            return "heading"
        if LIST_MARKER.match(line):
            return "list"
    elif line[1:2] == ")" and LIST_MARKER.match(line):
        return "list"
    if ("|" in line or "\t" in line or "   " in line) and TABLE_ROW.match(line):
        return "table" if line[0] == "|" or not is_terminated(line) else "prose"
    if line[-1] == "{" or (STATEMENT.match(line, 0, 300) and not SENTENCE_END.search(line[-8:])):
        return "code"
    return "prose"


def _underlines(rule: str, above: Block) -> bool:
    plain = above.kind == "prose" and above.follows_gap and not is_terminated(above.last_line)
    return plain and len(rule) > 2 and not rule.strip("=-")


def _wrap_width(lines: list[Block]) -> float:
    """The length at which the document's lines were broken, or 0 if they were not."""
    pairs = [
        (above.last_line, below.last_line)
        for above, below in pairwise(lines)
        if above.kind in ("prose", "list") and below.kind == "prose" and not below.follows_gap
    ]
    broken = [len(above) for above, below in pairs if _breaks_mid_sentence(above, below)]
    if not broken or len(broken) < 0.2 * len(pairs):
        return 0
    width = median(broken)
    too_long = sum(len(above) > 1.5 * width for above, _ in pairs)
    return width if width <= WIDEST_WRAP and too_long <= 0.2 * len(pairs) else 0


def _breaks_mid_sentence(above: str, below: str) -> bool:
    if len(above) < 16 or is_terminated(above) or above.endswith(":"):
        return False
    first = below[0]
    if first.isalpha() and not first.islower() and not first.isupper():
        # A script without capitals: a wrapped line is about as long as the next, a title is not.
        return len(below) <= 1.25 * len(above)
    if not (first.islower() or UNFINISHED.search(above, len(above) - 6)):
        return False
    starts_with_word = not first.islower() or WORD.match(below, 0, 60) is not None
    return starts_with_word and len(WORD.findall(above[-100:])) >= 3


def _continues(block: Block, line: Block, width: float) -> bool:
    if line.follows_gap or block.kind not in ("prose", "list"):
        return False
    above, below = block.last_line, line.last_line
    next_word = below[:40].partition(" ")[0] if " " in below else ""
    full = width > 0 and len(above) + 1 + len(next_word) >= 0.85 * width
    if line.kind == "list":
        # "... rose to\n12. Then" is a wrapped sentence, not item 12, and a dash may start a wrapped line.
        if below[0] in "-–":
            return full and block.kind == "prose" and above[-1].isalnum()
        return full and below[0].isdigit() and bool(UNFINISHED.search(above, len(above) - 6))
    if line.kind != "prose":
        return False
    if full:
        return not above.endswith(":") or below[0].islower()
    cased = below[0].islower() or below[0].isupper() or not below[0].isalpha()
    return cased and _breaks_mid_sentence(above, below)
