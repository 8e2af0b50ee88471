from typing import Any

from django import template

from results import wording

register = template.Library()
register.filter(wording.percent)
register.filter(wording.coefficient)
register.filter(wording.span)


@register.filter
def at(mapping: dict[str, Any], key: str) -> Any:
    return mapping[key]
