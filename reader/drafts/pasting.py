"""The reader's paste routes. They make a draft on one topic, and show it in the shape of a summary."""

from types import SimpleNamespace
from typing import NamedTuple

from django.db import transaction
from django.db.models import Max, QuerySet
from django.http import Http404, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404

from accounts.models import User
from common.staging import hold
from corpus.models import Document, Topic
from jobs.models import Job
from reader.choosing import ChoiceForm
from reader.drafts.access import listed_drafts
from reader.drafts.checking import catch_up, draft_status
from reader.drafts.models import Draft, PasteAddress
from reader.drafts.records import OPEN, Entry, Quote
from reader.drafts.sources import list_sources
from reader.drafts.starting import NewDraft, create_draft
from reader.excerpts import DocumentSentence
from reader.exports import download_statements
from reader.statements import QuotedSentence, Reference, SummaryStatement
from wherefrom.errors import Refusal
from wherefrom.evidence.verdicts.records import Part

# What these routes give as a paste's `system` and `run`. No system or run can have a colon in its name.
SYSTEM, RUN = "pasted: summaries", "pasted: checked"


class PasteName(NamedTuple):
    system: str
    number: int


class PasteProgress(NamedTuple):
    state: str
    percent: int


def paste_draft(author: User, topic: Topic, text: str) -> PasteAddress:
    if not text.strip():
        raise Refusal("There is no text to check.")
    draft = create_draft(author, NewDraft(text=text, dataset=topic.dataset, topic=topic))
    with transaction.atomic():
        # This also keeps two people's pastes from taking one number.
        hold(topic)
        last = PasteAddress.objects.filter(topic=topic).aggregate(last=Max("number", default=-1))["last"]
        return PasteAddress.objects.create(topic=topic, number=last + 1, draft=draft)


def visible_pastes(user: User) -> QuerySet[PasteAddress]:
    return PasteAddress.objects.filter(draft__in=listed_drafts(user, everyones=True)).order_by("number")


def open_paste(user: User, topic: Topic, number: int) -> Draft:
    return get_object_or_404(listed_drafts(user, everyones=True), pk__in=_at(topic, number).values("draft"))


def asked_paste(user: User, topic: Topic, query: QueryDict) -> tuple[PasteName, Draft] | None:
    """None if the query asks for an ordinary summary."""
    asked = ChoiceForm(query)
    if not asked.is_valid() or asked.cleaned_data["system"] != SYSTEM:
        return None
    number = asked.cleaned_data["number"]
    if number is None and (number := next((name.number for name in paste_names(user, topic)), None)) is None:
        raise Http404
    return PasteName(SYSTEM, number), open_paste(user, topic, number)


def paste_names(user: User, topic: Topic) -> list[PasteName]:
    return [
        PasteName(SYSTEM, n)
        for n in visible_pastes(user).filter(topic=topic).values_list("number", flat=True)
    ]


def read_paste(draft: Draft) -> tuple[PasteProgress | None, list[SummaryStatement]]:
    """What is left of its check, if anything, and its sentences."""
    # One that was attributed before there were drafts keeps those citations until its page is opened.
    progress = None
    if draft.checker or not _has_its_citations(draft):
        catch_up(draft)
        status = draft_status(draft)
        job = status.job or Job()
        progress = None if status.state == "ready" else PasteProgress(job.state, status.percent)
    footnotes: dict[str, int] = {}
    entries = (row.entry for row in draft.sentences.exclude(text=""))
    return progress, [_statement(draft, number, entry, footnotes) for number, entry in enumerate(entries)]


def download_paste(topic: Topic, draft: Draft, form: str) -> HttpResponse:
    progress, statements = read_paste(draft)
    if progress:
        raise Http404
    return download_statements(topic, f"Pasted by {draft.owner or 'a former member'}", RUN, statements, form)


def _has_its_citations(draft: Draft) -> bool:
    cited = {quote.source for row in draft.sentences.all() for quote in row.entry.found}
    return bool(cited) and len(list_sources(draft, cited)) == len(cited)


def _at(topic: Topic, number: int) -> QuerySet[PasteAddress]:
    return PasteAddress.objects.filter(topic=topic, number=number)


def _statement(draft: Draft, number: int, entry: Entry, footnotes: dict[str, int]) -> SummaryStatement:
    statement = SummaryStatement(
        number, entry.text, weak=entry.state == OPEN or bool(entry.note and not entry.verdict)
    )
    for rank, quote in enumerate(entry.citations, 1):
        footnote = footnotes.setdefault(quote.id, len(footnotes) + 1)
        statement.references.append(Reference(rank, quote.score, footnote, *_source(quote)))
    if entry.verdict:
        statement.supports, statement.conflicts = map(_quotations, (entry.found, entry.conflicts))
        statement.automatic = SimpleNamespace(  # type: ignore[assignment]
            verdict=entry.verdict,
            score=entry.score,
            unsupported=entry.unsupported and Part(*entry.unsupported),
            note=entry.note,
            verifier=draft.checker.get("model"),
        )
    return statement


def _quotations(quotes: list[Quote]) -> list[QuotedSentence]:
    return [
        QuotedSentence(*_source(q), q.reason, Part(*q.part) if q.part else None, q.replacement)
        for q in quotes
    ]


def _source(quote: Quote) -> tuple[Document, DocumentSentence]:
    document = Document(name=quote.document, title=quote.title, date=quote.date, url=quote.url)
    return document, DocumentSentence(0, 0, quote.sentence, "prose", quote.text, False)
