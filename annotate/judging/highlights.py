"""Marks the words that a summary shares with its EVAL sentences, and the numbers that differ."""

import re
from collections.abc import Sequence

from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe

# Python's \w leaves out accents and the vowel signs of Hebrew, Arabic and Indian scripts.
SIGNS = "\u0300-\u036f\u05b0-\u05bd\u064b-\u065f\u0900-\u0963\u0970-\u0dff"
TOKEN = re.compile(rf"(\d+(?:[.,:]\d+)*|(?:[^\W\d_]|[{SIGNS}])+)")
COMMON_WORDS = """
about after all also and any are been before being but can could did does for from had has have her his
how into its may more not one only other our out over said says she some such than that the their them
then there these they this those was were what when where which while who will with would you your
"""
COMMON = frozenset(COMMON_WORDS.split())


def highlight(summary: str, evals: Sequence[str]) -> list[SafeString]:
    """The summary and then each EVAL sentence, as HTML."""
    own, theirs = _terms(summary), _terms(" ".join(evals))
    return [_marked(summary, theirs), *(_marked(text, own) for text in evals)]


def _term(token: str) -> str:
    if token[0].isdecimal():
        return re.sub(r",(?=\d{3}\b)", "", token)
    word = token.casefold()
    return "" if len(word) < 3 or word in COMMON else word.removesuffix("s")


def _terms(text: str) -> set[str]:
    return set(map(_term, TOKEN.findall(text))) - {""}


def _marked(text: str, others: set[str]) -> SafeString:
    # A number differs only if the other side gives one too.
    other_numbers = any(term[0].isdecimal() for term in others)
    pieces = TOKEN.split(text)
    html = [str(escape(piece)) for piece in pieces]
    for at in range(1, len(pieces), 2):
        if _term(pieces[at]) in others:
            html[at] = f"<mark>{html[at]}</mark>"
        elif other_numbers and pieces[at][0].isdecimal():
            html[at] = f'<mark class="differs">{html[at]}</mark>'
    return mark_safe("".join(html))
