from django import template
from django.utils.html import format_html

register = template.Library()


@register.filter
def verdict_label(verdict: str) -> str:
    return verdict.replace("_", " ").capitalize()


@register.filter
def verdict_badge(verdict: str) -> str:
    """Words and a sign carry the verdict, never colour alone."""
    return format_html('<span class="badge is-{}">{}</span>', verdict, verdict_label(verdict))
