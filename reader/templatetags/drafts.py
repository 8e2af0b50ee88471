from collections.abc import Mapping

from django import template
from django.utils.html import format_html

from reader.drafts import showing
from reader.excerpts import DocumentSentence

register = template.Library()

register.filter(showing.entry_mark)


@register.filter
def outcome_label(name: str) -> str:
    return showing.LABELS.get(name, "")


@register.filter
def outcome_meaning(name: str) -> str:
    return showing.EXPLANATIONS.get(name, "")


@register.filter
def outcome_badge(name: str) -> str:
    return format_html('<span class="badge is-{}">{}</span>', name, outcome_label(name))


@register.filter
def role_in(passage: DocumentSentence, marks: Mapping[int, str]) -> str:
    return marks.get(passage.number, "")


@register.filter
def as_row(text: str) -> str:
    """A table's row without the bars that stand for its cells."""
    return " · ".join(filter(None, map(str.strip, text.split("|")))) if text.startswith("| ") else text
