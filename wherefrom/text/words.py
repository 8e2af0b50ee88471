"""The one tokeniser, and words as extraction and ROUGE count them, in any script."""

import sys
import unicodedata
from collections.abc import Iterator
from itertools import chain
from typing import Literal

import regex
import Stemmer

Rule = Literal["terms", "rouge", "typed"]

# Scripts that put no spaces between words: there, each character stands for a word.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_TENS = "twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety"


def _pattern(letters: str, *whole: str, alone: str = _UNSPACED) -> regex.Pattern[str]:
    return regex.compile("|".join([*whole, f"[[{letters}]--[{alone}]]+", rf"[{alone}]\p{{M}}*"]), regex.V1)


RULES: dict[Rule, regex.Pattern[str]] = {
    # For comparing what sentences say: "forty-five", "3,200.5", "21st" and "U.S." are one token each.
    "terms": _pattern(
        r"\p{L}\p{M}",
        rf"(?i:(?:{_TENS})[- ](?:one|two|three|four|five|six|seven|eight|nine)\b)",
        r"\d+(?:[.,]\d+)*(?:(?:st|nd|rd|th)\b)?",
        r"(?:\p{Lu}\.){2,}",
        alone=f"{_UNSPACED}ー",
    ),
    # Runs of letters and digits, as ROUGE defines a word.
    "rouge": _pattern(r"\p{L}\p{N}\p{M}"),
    # Whatever stands between spaces, as a word processor counts.
    "typed": _pattern(r"\S"),
}
_LINK = regex.compile(r"https?://\S+|^RT @\w+")


def tokens(text: str, rule: Rule = "terms") -> list[str]:
    """Words and numbers as written."""
    return RULES[rule].findall(text)


def placed_tokens(text: str, rule: Rule = "terms") -> Iterator[regex.Match[str]]:
    return RULES[rule].finditer(text)


def words(text: str) -> list[str]:
    """ROUGE's words, in lower case."""
    return tokens(unicodedata.normalize("NFKC", text).lower(), "rouge")


def stems(text: str) -> list[str]:
    return list(chain.from_iterable(map(_STEMS.__getitem__, text.split())))


def length(text: str, unit: str) -> int:
    """In characters, or in words as a word processor counts them: never fewer than `text.split()` finds."""
    if unit == "characters":
        return len(text)
    return sum(1 if run.isascii() else len(tokens(run, "typed")) for run in text.split())


class _StemsByRun(dict[str, tuple[str, ...]]):
    """The stems of what stands between two spaces. Most runs recur, and a look-up is the quickest way."""

    MOST, LONGEST = 200_000, 40

    def __missing__(self, run: str) -> tuple[str, ...]:
        # ROUGE leaves short words alone. A stemmer is cheap to make and must not be shared by threads.
        stem = Stemmer.Stemmer("porter", 0).stemWord
        found = tuple(sys.intern(stem(word) if len(word) > 3 else word) for word in words(run))
        if len(run) <= self.LONGEST:
            if len(self) >= self.MOST:
                self.clear()
            self[run] = found
        return found


_STEMS = _StemsByRun()


def without_links(text: str) -> str:
    return _LINK.sub(" ", text) if "://" in text or "RT @" in text else text
