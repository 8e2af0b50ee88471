"""Formatted text as Markdown that reads back the same."""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from urllib.parse import quote

from wherefrom.writing.layout import StyledText
from wherefrom.writing.records import Emphasis, Inset

SIGNS = re.compile(r"[\\`*\[\]<|~]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|(?<= )#(?=#* *$)")
LINE_START = re.compile(r"^( *)(?:(?=[#>+=-])|(\d{1,9})(?=[.)](?:\s|$|\[\^)))")
MARK = re.compile(r"\[\^[^\]]+\]")
ENDS_IN_MARK = re.compile(MARK.pattern + "$")
STARS = {"bold": "**", "italic": "*"}
TAGS = {"bold": "strong", "italic": "em", "underline": "u", "raised": "sup", "lowered": "sub"}

# A string is Markdown already.
Bit = StyledText | str


def escaped(text: str) -> str:
    return SIGNS.sub(r"\\\g<0>", text)


def opening(line: str) -> str:
    """So that a paragraph which starts like a list or a heading stays a paragraph."""
    return LINE_START.sub(lambda found: f"{found[2] or ''}\\", line.lstrip(), count=1)


def inset_markdown(inset: Inset, picture: Callable[[str], str]) -> str:
    text = escaped(inset.text)
    if inset.kind == "image":
        url = picture(inset.target)
        return f"![{text}]({_address(url)})" if url else escaped(f"[Picture{': ' * bool(text)}{inset.text}]")
    struck = f"~~{text}~~" if text[:1].isalnum() and text[-1:].isalnum() else f"<del>{text}</del>"
    shapes = {"note": f"[^{inset.text}]", "struck": struck, "raised": f"<sup>{text}</sup>"}
    return shapes.get(inset.kind, "")


def inline_markdown(bits: Iterable[Bit], line_break: str, depth: int = 0) -> str:
    def outermost(bit: Bit) -> Emphasis | None:
        return bit.emphases[depth] if isinstance(bit, StyledText) and len(bit.emphases) > depth else None

    parts: list[tuple[str, Emphasis | None]] = []
    for emphasis, group in groupby(bits, outermost):
        run = list(group)
        if emphasis is None:
            texts = (bit if isinstance(bit, str) else _lines(bit.text, line_break) for bit in run)
            parts += ((text, None) for text in texts if text)
        elif emphasis.style == "code":
            parts.append((_code("".join(bit.text for bit in run if isinstance(bit, StyledText))), None))
        else:
            parts.append((inline_markdown(run, line_break, depth + 1), emphasis))
    written = ""
    for at, (text, emphasis) in enumerate(parts):
        text = (
            _emphasised(text, emphasis, written[-120:], parts[at + 1 : at + 4], depth) if emphasis else text
        )
        # A bracket or colon straight after a note's mark would make it a link or a definition.
        if text.startswith(("(", ":")) and ENDS_IN_MARK.search(written[-60:]):
            text = "\\" + text
        # An exclamation mark before a link would make it a picture.
        is_link = text.startswith("[") and not text.startswith("[^")
        written = (written[:-1] + "\\!" if is_link and written.endswith("!") else written) + text
    return written


def _lines(text: str, line_break: str) -> str:
    return line_break.join(map(escaped, text.replace("\t", " ").split("\n")))


def _code(text: str) -> str:
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    pad = " " * ("`" in text or (text[0] == text[-1] == " " and bool(text.strip())))
    return f"{fence}{pad}{text}{pad}{fence}"


def _emphasised(
    text: str, emphasis: Emphasis, before: str, rest: Sequence[tuple[str, Emphasis | None]], depth: int
) -> str:
    core = text.strip()
    if not core:
        return text
    lead, trail = text[: text.index(core)], text[text.index(core) + len(core) :]
    if emphasis.style == "link":
        return f"{lead}[{core}]({_address(emphasis.target)}){trail}"
    # The next check takes the marks out again, so they do not count as a sign.
    after = MARK.sub("", "".join("*" if following else words for words, following in rest))[:1]
    before = MARK.sub("", before)[-1:]
    # Stars only count beside a space or a sign, and two sets that touch are read as one.
    is_free = all(not one.isalnum() and one != "*" for one in (lead or before, trail or after))
    at_edge = depth and (not (lead or before) or not (trail or after))
    if emphasis.style in STARS and is_free and not at_edge:
        return f"{lead}{STARS[emphasis.style]}{core}{STARS[emphasis.style]}{trail}"
    return f"{lead}<{TAGS[emphasis.style]}>{core}</{TAGS[emphasis.style]}>{trail}"


def _address(url: str) -> str:
    return quote(url, safe="%/:?#@!$&'*+,;=~[]")
