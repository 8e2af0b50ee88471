"""A draft, or a version of it, as the file that is handed in."""

from collections.abc import Iterable, Iterator
from typing import cast

from django.http import Http404, HttpResponse
from django.utils.formats import date_format
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from reader.drafts.models import Draft, DraftFile, DraftVersion
from reader.drafts.records import ASSESSMENT, Entry, Quote
from wherefrom.errors import Refusal
from wherefrom.evidence.verdicts.records import VerdictName
from wherefrom.text.counts import counted
from wherefrom.writing.manuscripts import from_json
from wherefrom.writing.records import CurrentSentence, Form, Overruling, Quotation

FORMS = ("docx", "md", "html")


def download_draft(draft: Draft, version: DraftVersion | None, form: str, clean: bool) -> HttpResponse:
    """A `clean` copy has the footnotes, and no comments."""
    from wherefrom.writing.handing import MEDIA_TYPES, hand_in

    if form not in FORMS:
        raise Http404
    if (file := DraftFile.objects.filter(draft=draft).first()) is None:
        raise Refusal("This draft has no text yet.")
    entries = version.sentences if version else [row.entry for row in draft.sentences.all()]
    # Only a file that is exactly what was signed may say so.
    signed = (
        version or draft.versions.defer("entries", "sources").filter(signed=True, clock=draft.clock).first()
    )
    content = hand_in(
        from_json(file.manuscript),
        bytes(file.content),
        [_current(entry) for entry in entries if entry.text],
        cast(Form, form),
        clean=clean,
        closing=list(_signature(signed)) if signed and signed.signed else [],
    )
    name = slugify(draft.title[:80], allow_unicode=True) or "draft"
    name += (f"-v{version.number}" if version else "") + ("-clean" if clean else "-checked")
    headers = {"Content-Disposition": content_disposition_header(True, f"{name}.{form}")}
    return HttpResponse(content, MEDIA_TYPES[cast(Form, form)], headers=headers)


def _current(entry: Entry) -> CurrentSentence:
    overruling = None
    if decision := entry.decided:
        verdict = None if decision.verdict == ASSESSMENT else cast(VerdictName, decision.verdict)
        overruling = Overruling(decision.by, verdict, decision.reason, decision.at)
    return CurrentSentence(
        entry.place,
        entry.text,
        # A verdict that waits for its recheck may no longer hold.
        None if entry.checking and entry.state else cast(VerdictName, entry.verdict or "not_checked"),
        _quotations(entry.citations),
        _quotations(entry.conflicts),
        entry.text[slice(*entry.unsupported)] if entry.unsupported else "",
        entry.note,
        overruling,
    )


def _quotations(quotes: Iterable[Quote]) -> tuple[Quotation, ...]:
    return tuple(Quotation(q.label, q.text, q.date, q.page, q.url, q.reason) for q in quotes)


def _signature(version: DraftVersion) -> Iterator[str]:
    when = date_format(version.at, "j F Y, H:i e")
    yield f"Version {version.number}, signed off by {version.by} on {when}. {version.note}".strip()
    left = f"{version.open_count:,} left open" if version.open_count else "none left open"
    yield (
        f"{counted(version.statement_count, 'statement')} checked against "
        f"{counted(version.source_count, 'source')} with {version.checker.get('model')}; {left}."
    )
