from django import template
from django.utils.html import format_html

from reader import choosing, dates, exports, layout
from reader.excerpts import Passage
from reader.statements import Statement

register = template.Library()

register.simple_tag(choosing.address)
register.filter(choosing.summary_label)
register.filter(dates.spell)
register.filter(exports.web_link)
register.filter(layout.bare_text)
register.filter(layout.blocks)
register.filter(layout.cells)
register.filter(layout.readable)
register.filter(dates.Period.position)


@register.filter
def after(period: dates.Period, statement: Statement) -> str:
    return period.remainder([reference.document.date for reference in statement.cited])


@register.simple_tag(takes_context=True)
def passage_marks(context: template.Context, passage: Passage) -> str:
    """The attributes by which citations find a source sentence, if any citation points to it."""
    footnotes = context.get("footnotes") or {}
    if passage.id not in footnotes:
        return ""
    return format_html(' id="passage-{}" data-footnote="{}"', passage.id, footnotes[passage.id] or "")
