"""The job that checks a draft's sentences, a few in each step."""

import shutil
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import TYPE_CHECKING, TypedDict

from jobs.steps import Report
from reader.drafts.blinding import WITHHELD, statements_being_judged, wording
from reader.drafts.changes import locked, save_sentences, tick
from reader.drafts.checking import draft_claims
from reader.drafts.models import Draft, vectors_folder
from reader.drafts.records import Quote, storable
from reader.drafts.sources import load_sources, quote_of
from wherefrom.evidence.verdicts.records import Claim, Origin, Ruling
from wherefrom.text.sources import Source, SourceDocument, sources_of

if TYPE_CHECKING:
    from wherefrom.evidence.verdicts.checker import Checker
    from wherefrom.evidence.verdicts.searching import Shelf

# A worker keeps the sources of this many drafts indexed, so that an edit is checked at once.
DRAFTS_AT_HAND = 4


class CheckParams(TypedDict):
    draft: int


@dataclass(frozen=True)
class IndexedSources:
    checker: "Checker"
    shelf: "Shelf"
    documents: list[tuple[str, SourceDocument]]

    def quote(self, source: Source) -> Quote:
        return quote_of(*self.documents[source.document_id], source.number)


def step(params: CheckParams, sentences: list[int], report: Report) -> None:
    # Read in this order, so that whatever changes in between leaves a sentence due again.
    drafts = Draft.objects.filter(pk=params["draft"])
    waiting = drafts.filter(sentences__in=sentences).values_list("sentences", "sentences__due")
    due = {pk: clock for pk, clock in waiting if clock is not None}
    draft = drafts.first()
    # The job that is reading the first sources checks everything when it ends.
    if not draft or (sentences and not due) or not draft.sources_clock:
        return
    report(0, "Loading the models and the sources")
    indexed = _index(draft)
    claims = [(pk, claim) for pk, claim in draft_claims(draft).items() if pk in due]
    check = partial(_check, indexed, statements_being_judged(draft))
    rulings = indexed.checker.in_order(check, (claim for _, claim in claims))
    for done, ((pk, _), ruling) in enumerate(zip(claims, rulings, strict=True), 1):
        _store(draft, pk, due[pk], ruling, indexed.quote)
        report(done / len(claims), "Checking")


def finish(params: CheckParams) -> str:
    abandon(params)
    return "The draft is checked."


def abandon(params: CheckParams) -> None:
    """A step may have stored vectors after the draft was purged."""
    if not Draft.objects.filter(pk=params["draft"]).exists():
        shutil.rmtree(vectors_folder(params["draft"]), ignore_errors=True)


def _index(draft: Draft) -> IndexedSources:
    identity = f"{draft.created_at} {draft.sources_clock} {draft.checker.get('version')}"
    indexed = _indexed(draft, identity)
    if indexed.checker.settings != draft.checker:
        Draft.objects.filter(pk=draft.pk, sources_clock=draft.sources_clock).update(
            checker=indexed.checker.settings
        )
    draft.vectors.mkdir(mode=0o700, parents=True, exist_ok=True)
    return indexed


@lru_cache(maxsize=DRAFTS_AT_HAND)
def _indexed(draft: Draft, identity: str) -> IndexedSources:
    """Two drafts with one id are equal, so `identity` says what else must be the same."""
    from wherefrom.evidence.verdicts.checker import Checker

    checker, documents = Checker(draft.checker, draft.vectors), load_sources(draft)
    origins = {place: Origin(one.title, one.date) for place, one in enumerate(documents.values())}
    return IndexedSources(
        checker, checker.prepare(sources_of(documents.values()), origins), [*documents.items()]
    )


def _check(indexed: IndexedSources, being_judged: set[str], claim: Claim) -> Ruling:
    if wording(claim.text) in being_judged:
        return Ruling("not_checked", note=WITHHELD)
    return indexed.checker.check_one(claim, indexed.shelf)


def _store(draft: Draft, pk: int, due: int, ruling: Ruling, quote: Callable[[Source], Quote]) -> None:
    conflicts = [
        quote(each.source)._replace(
            reason=each.reason, part=list(each.part) if each.part else None, replacement=each.replacement
        )
        for each in ruling.conflicts
    ]
    with locked(draft):
        # If it has been edited meanwhile, this ruling is about words that are gone.
        if sentence := draft.sentences.filter(pk=pk, due=due).first():
            sentence.due, sentence.verdict, sentence.note = None, ruling.verdict, ruling.note
            sentence.score = None if ruling.score is None else float(ruling.score)
            sentence.unsupported = list(ruling.unsupported) if ruling.unsupported else None
            sentence.found = storable(
                quote(s.source)._replace(score=float(s.score)) for s in ruling.citations
            )
            sentence.conflicts = storable(conflicts)
            tick(draft, by_person=False)
            save_sentences(draft, [sentence])
