"""Words as extraction and ROUGE count them, in any script."""

import unicodedata
from functools import lru_cache

import regex
import Stemmer

# Scripts that put no spaces between words: there, each character stands for a word.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_WORD = regex.compile(rf"[[\p{{L}}\p{{N}}\p{{M}}]--[{_UNSPACED}]]+|[{_UNSPACED}]\p{{M}}*", regex.V1)
_TYPED_WORD = regex.compile(rf"[^\s{_UNSPACED}]+|[{_UNSPACED}]\p{{M}}*")
_LINK = regex.compile(r"https?://\S+|^RT @\w+")


def words(text: str) -> list[str]:
    """Runs of letters and digits, in lower case."""
    found: list[str] = _WORD.findall(unicodedata.normalize("NFKC", text).lower())
    return found


def stems(text: str) -> list[str]:
    return [_stem(word) for word in words(text)]


def length(text: str, unit: str) -> int:
    """In characters, or in words as a word processor counts them: never fewer than `text.split()` finds."""
    if unit == "characters":
        return len(text)
    return sum(1 if run.isascii() else len(_TYPED_WORD.findall(run)) for run in text.split())


@lru_cache(maxsize=100_000)
def _stem(word: str) -> str:
    # ROUGE leaves short words alone. A stemmer is cheap to make and must not be shared by threads.
    return str(Stemmer.Stemmer("porter", 0).stemWord(word)) if len(word) > 3 else word


def without_links(text: str) -> str:
    return _LINK.sub(" ", text)
