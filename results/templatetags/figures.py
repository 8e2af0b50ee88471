from collections.abc import Mapping

from django import template
from django.utils.html import format_html

from results import wording

register = template.Library()
register.filter(wording.percent)
register.filter(wording.coefficient)


@register.filter
def with_lead(sentence: str) -> str:
    """What comes before the first colon, in bold."""
    lead, colon, rest = sentence.partition(": ")
    return format_html("<strong>{}:</strong> {}", lead, rest) if colon else sentence


@register.filter
def at(mapping: Mapping[str, object], key: str) -> object:
    return mapping[key]
