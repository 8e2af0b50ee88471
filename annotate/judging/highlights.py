"""Marks the words that a summary shares with its EVAL sentences, and the numbers that differ."""

from collections.abc import Sequence

from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe

from wherefrom.text.terms import is_number, placed_terms, terms


def highlight(summary: str, evals: Sequence[str]) -> list[SafeString]:
    """The summary and then each EVAL sentence, as HTML."""
    own, theirs = set(terms(summary)), set(terms(" ".join(evals)))
    return [_marked(summary, theirs), *(_marked(text, own) for text in evals)]


def _marked(text: str, others: set[str]) -> SafeString:
    # A number differs only if the other side gives one too.
    other_numbers = any(map(is_number, others))
    html, done = [], 0
    for term, start, end in placed_terms(text):
        if term in others or (other_numbers and is_number(term)):
            tag = "<mark>" if term in others else '<mark class="differs">'
            html += [escape(text[done:start]), tag, escape(text[start:end]), "</mark>"]
            done = end
    return mark_safe("".join([*html, escape(text[done:])]))
