"""A summary with footnotes, as a Markdown or HTML file that stands on its own."""

import re
from collections.abc import Iterator
from urllib.parse import quote

from django.http import Http404, HttpResponse
from django.template.loader import render_to_string
from django.utils.http import content_disposition_header
from django.utils.text import Truncator, capfirst, slugify

from attribution.templatetags.verdicts import verdict_label
from corpus.models import Topic
from reader.choosing import ReadingChoice, summary_label
from reader.dates import spell
from reader.statements import QuotedSentence, Reference, SummaryStatement, footnotes, read_statements
from wherefrom.evidence.verdicts.records import PROBLEMS

CONTENT_TYPES = {"md": "text/markdown; charset=utf-8", "html": "text/html; charset=utf-8"}
WEB_ADDRESS = re.compile(r"https?://[^\s/]\S*", re.IGNORECASE)
# Signs that mean something anywhere, then those that do at the start of a line or in a bare address.
MARKDOWN_SIGNS = re.compile(r"[\\`*_\[\]<>#|~&!$^{}@]|^[-+=:]|(?<=\d)[.)](?!\S)|:(?=//)|(?<=www)\.", re.I)


def web_link(url: str) -> str:
    """The address if it is safe to link to, which only http and https are."""
    return quote(url, safe="%/:?#[]@!$&'()*+,;=") if WEB_ADDRESS.fullmatch(url) else ""


def plain(text: str) -> str:
    """One line of Markdown that shows exactly this text."""
    return MARKDOWN_SIGNS.sub(r"\\\g<0>", " ".join(text.split()))


def download_summary(choice: ReadingChoice, form: str) -> HttpResponse:
    if choice.summary is None or choice.run is None:
        raise Http404
    statements = read_statements(choice.summary, choice.run)
    return download_statements(choice.topic, summary_label(choice.summary), choice.run.name, statements, form)


def download_statements(
    topic: Topic, label: str, run: str, statements: list[SummaryStatement], form: str
) -> HttpResponse:
    if form not in CONTENT_TYPES:
        raise Http404
    title, origin = (
        str(topic),
        f"Dataset: {topic.dataset}. Summary: {label}. Citations: {run}. Exported from Wherefrom.",
    )
    if form == "md":
        text = "\n\n".join(_markdown(title, origin, statements)) + "\n"
    else:
        context = {
            "statements": statements,
            "footnotes": footnotes(statements),
            "cautions": _cautions(statements),
        }
        text = render_to_string("reader/export.html", {"title": title, "origin": origin, **context})
    name = slugify(f"{topic.name[:60]} {label[:60]}", allow_unicode=True) or "summary"
    headers = {"Content-Disposition": content_disposition_header(True, f"{name}.{form}")}
    return HttpResponse(text, CONTENT_TYPES[form], headers=headers)


def _cautions(statements: list[SummaryStatement]) -> list[str]:
    """The page's verdicts, since a footnote with none would pass for support."""
    cautions = []
    for statement in statements:
        automatic = statement.automatic
        if automatic and (automatic.verdict in PROBLEMS or statement.conflicts or automatic.note):
            opening = Truncator(statement.text).words(6, "…")
            found = [f"“{opening}” Automatic verdict: {verdict_label(automatic.verdict).lower()}."]
            if automatic.verdict == "partly_supported" and automatic.unsupported:
                found.append(f"No source says “{statement.text[slice(*automatic.unsupported)]}”.")
            cautions.append(
                " ".join(filter(None, [*found, automatic.note, *map(_against, statement.conflicts)]))
            )
    if unchecked := sum(statement.automatic is None for statement in statements):
        cautions.append(
            f"{unchecked:,} of {len(statements):,} sentences have no verdict. "
            "A footnote shows the nearest source, which may say something else."
        )
    return cautions


def _against(conflict: QuotedSentence) -> str:
    about = ", ".join(filter(None, [str(conflict.document), spell(conflict.document.date)]))
    return f"{capfirst(conflict.reason)}: “{conflict.passage.text}” ({about})."


def _markdown(title: str, origin: str, statements: list[SummaryStatement]) -> Iterator[str]:
    yield f"# {plain(title)}"
    yield "\n".join(plain(s.text) + "".join(f"[^{r.footnote}]" for r in s.cited) for s in statements)
    if cautions := _cautions(statements):
        yield "## To check"
        yield "\n".join(f"- {plain(caution)}" for caution in cautions)
    yield f"*{plain(origin)}*"
    yield from map(_footnote, footnotes(statements))


def _footnote(reference: Reference) -> str:
    document = reference.document
    title = plain(str(document))
    if link := web_link(document.url):
        title = f"[{title}](<{link}>)"
    about = [title, *(plain(part) for part in (document.stream, spell(document.date)) if part)]
    return f"[^{reference.footnote}]: “{plain(reference.passage.text)}” — {', '.join(about)}"
