from django import template
from django.utils.html import format_html, format_html_join

from reader import choosing, dates, exports, layout
from reader.excerpts import DocumentSentence
from reader.statements import SummaryStatement
from wherefrom.text.markup import readable

register = template.Library()

register.simple_tag(choosing.address)
register.filter(choosing.summary_label)
register.filter(dates.spell)
register.filter(exports.web_link)
register.filter(layout.bare_text)
register.filter(layout.blocks)
register.filter(layout.cells)
register.filter(readable)
register.filter(dates.Period.position)


@register.filter
def after(period: dates.Period, statement: SummaryStatement) -> str:
    return period.remainder([reference.document.date for reference in statement.cited])


@register.filter
def marked_text(statement: SummaryStatement) -> str:
    """With what the sources lack, or give otherwise, marked."""
    pieces = (
        format_html("<mark>{}</mark>", text) if is_marked else readable(text)
        for text, is_marked in statement.pieces()
    )
    return format_html_join("", "{}", zip(pieces))


@register.simple_tag(takes_context=True)
def passage_marks(context: template.Context, passage: DocumentSentence) -> str:
    """The attributes by which citations find a source sentence, if any citation points to it."""
    footnotes = context.get("footnotes") or {}
    if passage.id not in footnotes:
        return ""
    return format_html(' id="passage-{}" data-footnote="{}"', passage.id, footnotes[passage.id] or "")
