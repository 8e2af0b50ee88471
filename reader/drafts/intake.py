"""The job that reads a draft's uploaded sources, and writes a first text for a draft that has none."""

from itertools import groupby
from typing import TypedDict

from common.db import batches, turn
from common.staging import hold
from corpus.importing.uploads import remove_upload, upload_folder
from jobs.steps import Report
from reader.drafts import limits
from reader.drafts.changes import locked, tick
from reader.drafts.checking import check_again
from reader.drafts.models import Draft, DraftFile, DraftSource
from reader.drafts.sources import load_sources, sources_digest
from reader.drafts.starting import store_text
from reader.layout import HEADING_MARKS
from wherefrom.errors import Refusal
from wherefrom.reading import read_corpus
from wherefrom.reading.options import Options
from wherefrom.reading.records import DocumentRecord
from wherefrom.text.counts import counted
from wherefrom.text.markup import readable
from wherefrom.text.sentences import Span
from wherefrom.text.sources import sources_of
from wherefrom.writing.manuscripts import pasted_manuscript

OPTIONS = Options(read_as="documents")
SUMMARY_CHARACTERS = 2000
# The share of the progress bar that reading takes.
READING = 0.6


class IntakeParams(TypedDict):
    draft: int
    upload: str


def step(params: IntakeParams, part: None, report: Report) -> None:
    if (draft := Draft.objects.filter(pk=params["draft"]).first()) is None:
        return
    notes, summary = [], ""
    try:
        if params["upload"]:
            notes += _store_sources(draft, params["upload"], report)
        if not DraftFile.objects.filter(draft=draft).exists():
            report(0.95, "Summarizing the sources")
            summary = _summary(draft)
    except Refusal as refusal:
        notes.append(str(refusal))
    with locked(draft):
        if summary and not DraftFile.objects.filter(draft=draft).exists():
            store_text(draft, pasted_manuscript(summary), summary.encode())
            notes.append("The text is made of the sources' own sentences. Edit it into yours.")
            draft.sources_digest = ""
        draft.notice = " ".join(notes) or draft.notice
        tick(draft, by_person=False)
        if draft.sources_digest != sources_digest(draft):
            check_again(draft)


def finish(params: IntakeParams) -> str:
    abandon(params)
    return "The sources are read."


def abandon(params: IntakeParams) -> None:
    if params["upload"]:
        remove_upload(params["upload"])


def _store_sources(draft: Draft, upload: str, report: Report) -> list[str]:
    corpus = read_corpus(upload_folder(upload), OPTIONS, "", lambda done: report(READING * done, "Reading"))
    read = [record for _, record in corpus.documents()]
    known = set(draft.sources.values_list("digest", flat=True))
    new = {digest: record for record in read if (digest := record.content.digest) not in known}.values()
    limits.check_sources(draft, len(new), sum(len(record.content.packed) for record in new))
    done = 0
    for batch in batches(new, lambda record: record.content.length):
        rows = [_source(draft, record) for record in batch]
        with turn():
            hold(draft)
            DraftSource.objects.bulk_create(rows, batch_size=500, ignore_conflicts=True)
        done += len(batch)
        report(READING + 0.3 * done / len(new), "Cutting sentences")
    notes = [f"Added {counted(len(new), 'source')}."] if new and draft.sources_clock else []
    if repeats := len(read) - len(new):
        notes.append(f"{counted(repeats, 'source was', 'sources were')} there already.")
    return notes + corpus.notes()


def _source(draft: Draft, record: DocumentRecord) -> DraftSource:
    text, spans = record.content.text, list(record.spans(OPTIONS))
    return DraftSource(
        draft=draft,
        name=record.name,
        title=record.title or _heading(text, spans),
        date=record.date,
        url=record.url,
        is_snippet=record.is_snippet(OPTIONS),
        digest=record.content.digest,
        size=len(record.content.packed),
        pages=list(record.pages),
        spans=spans,
        text=text,
    )


def _heading(text: str, spans: list[Span]) -> str:
    """A footnote should name a document by its opening heading, unless that is "Introduction" or the like."""
    if not spans or spans[0].kind != "heading":
        return ""
    words = readable(HEADING_MARKS.sub("", text[spans[0].start : spans[0].end])).split()
    return " ".join(words) if len(words) > 2 else ""


def _summary(draft: Draft) -> str:
    """A paragraph for each document that it draws on, oldest first."""
    from wherefrom.summarizing.extraction.extracts import extract

    documents = sorted(load_sources(draft).values(), key=lambda document: document.date)
    chosen = sorted(extract(sources_of(documents), SUMMARY_CHARACTERS, "characters")) if documents else []
    if not chosen:
        raise Refusal("The sources hold no sentences to make a summary of. Add others.")
    by_document = groupby(chosen, lambda source: source.document_id)
    return "\n\n".join(" ".join(" ".join(s.text.split()) for s in group) for _, group in by_document)
