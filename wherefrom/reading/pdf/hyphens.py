"""Joining lines, and whether the hyphen at a line's end belongs to the word."""

import re
from collections.abc import Iterable
from functools import cache
from itertools import pairwise, starmap

from spellchecker import SpellChecker

from wherefrom.text.languages import language_of

WORD = re.compile(r"\w+(?:[-‐]\w+)*")
BROKEN = re.compile(r"([\w‐-]*\w)[-‐]$")
# Chinese, Japanese and Thai have no spaces. Nor do dashes set close, and addresses.
UNSPACED = re.compile(
    r"[\u0e00-\u0e7f\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]$|\S[–—/@]$|(?:://|www\.)\S*[_=%]$"
)
# "pre- and post-war"
CONJUNCTIONS = {"and", "or", "und", "oder"}


class LineJoiner:
    def __init__(self, lines: Iterable[str]) -> None:
        text = "\n".join(lines)
        whole = WORD.findall(re.sub(r"(?<!\w)\w+[-‐]\n\w+", " ", text).lower().replace("‐", "-"))
        self.words = set(whole)
        self.is_english = language_of(text) == "en"

    def joined(self, lines: list[str]) -> str:
        return "".join([*starmap(self.ending, pairwise(lines)), *lines[-1:]])

    def ending(self, above: str, below: str) -> str:
        """`above`, ready for `below` to follow it."""
        if above.endswith("\xad"):
            return above[:-1]
        broken, rest = BROKEN.search(above[-60:]), WORD.match(below)
        if broken and rest:
            if not self._is_compound(broken[1], rest[0]):
                return above[:-1]
            return above + " " * (rest[0] in CONJUNCTIONS)
        return above if broken or UNSPACED.search(above[-200:]) else above + " "

    def _is_compound(self, before: str, after: str) -> bool:
        first, second = re.split("[-‐]", before)[-1], re.split("[-‐]", after)[0]
        if not (first.isalpha() and second.isalpha()):
            return True
        closed = (first + second).lower()
        if f"{before}-{after}".lower() in self.words or closed in self.words:
            return closed not in self.words or f"{before}-{after}".lower() in self.words
        if first.isupper() != second.isupper() or second.istitle() or len(first) == 1:
            return True
        if not self.is_english:
            return second in CONJUNCTIONS
        known = _english()
        if closed in known or closed.removesuffix("s") in known:
            return False
        if second in CONJUNCTIONS:
            return True
        is_name = first.istitle() and len(second) < 4
        return not is_name and all(
            half.lower() in known or half.lower() in self.words for half in (first, second)
        )


@cache
def _english() -> SpellChecker:
    return SpellChecker(language="en")
