"""Words, numbers and names in a sentence. Light enough for the web process to import."""

import unicodedata
from functools import lru_cache
from itertools import pairwise

import regex
import Stemmer

from wherefrom.text.words import placed_tokens, tokens

_GROUPED = regex.compile(r"\d{1,3}(?:,\d{3})+(?:\.\d+)?")
# "One" is left out: it is far more often a pronoun than a figure.
_SPELLED = {
    word: str(value)
    for words, values in [
        ("two three four five six seven eight nine ten eleven twelve", range(2, 13)),
        ("thirteen fourteen fifteen sixteen seventeen eighteen nineteen", range(13, 20)),
        ("twenty thirty forty fifty sixty seventy eighty ninety", range(20, 100, 10)),
    ]
    for word, value in zip(words.split(), values, strict=True)
}
STOP_WORDS = frozenset(
    """a about after all also an and any are as at be been before being but by can could d did do
    does for from had has have he her him his how i if in into is it its ll m may more of on or other
    our re s she should so some such t than that the their them then there these they this those to
    ve was we were what when where which while who will with would you your""".split()  # noqa: SIM905
)
_NAMES = {"May", "WHO"}
_OPENING = regex.compile(r"""(?:^|[.!?:]\s)\W*$|["“‘]$""")


def placed_terms(text: str) -> list[tuple[str, int, int]]:
    return [(found, token.start(), token.end()) for token in placed_tokens(text) if (found := term(token[0]))]


def terms(text: str) -> list[str]:
    """The words and numbers that carry meaning, each in a standard form."""
    return [found for token in tokens(text) if (found := term(token))]


@lru_cache(maxsize=200_000)
def term(token: str) -> str:
    """Folds case, accents, endings and ways of writing a number. A stop word gives ""."""
    word = unicodedata.normalize("NFKC", token).casefold()
    if is_number(word):
        return _digits(word)
    parts = word.replace("-", " ").split()
    if parts and parts[0] in _SPELLED:
        return str(sum(int(_SPELLED.get(part, 1)) for part in parts))
    bare = "".join(c for c in unicodedata.normalize("NFD", word) if not unicodedata.combining(c))
    word = bare.replace(".", "") if bare.isascii() else word
    # A stemmer is cheap to make and must not be shared by threads.
    return (
        ""
        if word in STOP_WORDS and token not in _NAMES
        else str(Stemmer.Stemmer("english", 0).stemWord(word))
    )


def is_number(word: str) -> bool:
    return word[:1].isdecimal()


def slots(text: str) -> set[tuple[str, str]]:
    """Each number and name with the slot that it fills: "300" fills "number home" in "300 homes"."""
    names = {token.start() for token in specifics(text)}
    filled = set()
    for (left, start, end), (right, following, _) in pairwise(placed_terms(text)):
        between = text[end:following].split()
        # "Rose to 45" is a slot too, but a name must touch its word.
        if is_number(right) and not is_number(left) and between in ([], ["to"], ["at"], ["of"]):
            filled.add((right, f"{left} number"))
        elif is_number(left) and not is_number(right) and not between:
            filled.add((left, f"number {right}"))
        elif not between and (start in names) != (following in names):
            filled.add((left, f"name {right}") if start in names else (right, f"{left} name"))
    return filled


def specifics(text: str) -> list[regex.Match[str]]:
    """Numbers, and words whose capitals are not just those that open a sentence or a quotation."""
    found = []
    for token in placed_tokens(text):
        opens = _OPENING.search(text[max(token.start() - 20, 0) : token.start()])
        capitals = any(map(str.isupper, token[0][1:] if opens else token[0]))
        if (standard := term(token[0])) and (capitals or is_number(standard)):
            found.append(token)
    return found


def _digits(number: str) -> str:
    digits = "".join(str(unicodedata.decimal(c, c)) for c in number if not c.isalpha())
    digits = digits.replace(",", "") if _GROUPED.fullmatch(digits) else digits
    return (digits.lstrip("0") or "0") if digits.isdecimal() else digits
