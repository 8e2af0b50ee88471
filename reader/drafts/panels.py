"""The parts of a draft's page that its script fetches: what stands beside the text, and the dialogs."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.http import Http404
from django.shortcuts import get_object_or_404

from reader.drafts import evidence, sources
from reader.drafts.access import WRITERS, OpenDraft
from reader.drafts.actions import CHECKERS
from reader.drafts.checking import draft_status
from reader.drafts.models import Colleague, Draft, DraftVersion
from reader.drafts.records import DECISIONS, OPEN, UNREAD, Entry, SourceFacts
from reader.drafts.searching import search_sources
from reader.drafts.sharing import colleagues_of
from reader.drafts.versions import LISTED_SOURCES
from wherefrom.evidence.verdicts.records import PROBLEMS

Context = dict[str, Any]
LISTED_SENTENCES, NEAREST = 200, 3
REFUTED = ("outdated", "contradicted")
SOURCE_PAGE, LEAD = 200, 20


@dataclass
class DraftOnShow:
    """A draft as it stands, or one of its versions, which nobody can change."""

    opened: OpenDraft
    version: DraftVersion | None
    query: dict[str, Any]

    @property
    def draft(self) -> Draft:
        return self.opened.draft

    @cached_property
    def entries(self) -> list[Entry]:
        if self.version:
            return self.version.sentences
        return [row.entry for row in self.draft.sentences.exclude(text="")]

    @cached_property
    def entry(self) -> Entry:
        if not self.version:
            return get_object_or_404(self.draft.sentences.exclude(text=""), pk=self.query["sentence"]).entry
        if entry := next((entry for entry in self.entries if entry.id == self.query["sentence"]), None):
            return entry
        raise Http404

    @cached_property
    def sources(self) -> list[SourceFacts]:
        if self.version:
            return self.version.listed_sources
        return sources.list_sources(self.draft, most=LISTED_SOURCES)

    def context(self) -> Context:
        return {
            "draft": self.draft,
            "version": self.version,
            "checker": (self.version or self.draft).checker,
            "is_owner": self.opened.is_owner,
            "may_delete": self.opened.may_delete,
            "may_edit": self.opened.is_owner and not self.version,
            "may_review": self.opened.may_review and not self.version,
        }


def overview(shown: DraftOnShow) -> Context:
    open_entries = [entry for entry in shown.entries if entry.state == OPEN]
    news = [] if shown.version else [entry for entry in shown.entries if entry.is_news]
    worse = [entry for entry in news if entry.verdict in REFUTED and entry.earlier not in REFUTED]
    tally = Counter(UNREAD if entry.is_unread else entry.outcome for entry in shown.entries if entry.state)
    return {
        "status": None if shown.version else draft_status(shown.draft),
        "open_entries": open_entries[:LISTED_SENTENCES],
        "more_open": len(open_entries[LISTED_SENTENCES:]),
        "worse": worse[:LISTED_SENTENCES],
        "other_news": [entry for entry in news if entry not in worse][:LISTED_SENTENCES],
        "tally": [
            (name, tally[name]) for name in dict.fromkeys((*PROBLEMS, UNREAD, *DECISIONS)) if tally[name]
        ],
        "decided": sum(entry.decided is not None for entry in shown.entries),
    }


def sentence(shown: DraftOnShow) -> Context:
    entry = shown.entry
    exhibits = evidence.exhibits(shown.draft, entry)
    conflicts = sorted(entry.conflicts, key=lambda quote: quote.date, reverse=True)
    fixes = {}
    for quote in [] if entry.checking else conflicts:
        if (text := entry.corrected(quote)) and quote.part and text not in fixes:
            fixes[text] = (entry.text[slice(*quote.part)], quote)
    parts = [quote.part for quote in conflicts if quote.part]
    part = parts[0] if parts else entry.unsupported if entry.verdict == "partly_supported" else None
    start, end = part or (0, 0)
    is_bare = entry.state == OPEN and not exhibits and not entry.note and not shown.version
    nearest = search_sources(shown.draft, entry.text) if is_bare and sources.is_small(shown.draft) else []
    return {
        "entry": entry,
        "pieces": (entry.text[:start], entry.text[start:end], entry.text[end:]),
        "fixes": [(text, old, quote) for text, (old, quote) in fixes.items()],
        "exhibits": exhibits,
        "nearest": [quote for quote in nearest if quote.id not in entry.dropped][:NEAREST],
        "timeline": evidence.timeline(shown.sources, exhibits),
    }


def source_list(shown: DraftOnShow) -> Context:
    citing = Counter(source for entry in shown.entries for source in {q.source for q in entry.citations})
    total = shown.version.source_count if shown.version else sources.count_sources(shown.draft)
    return {
        "sources": [(source, citing[source.id]) for source in reversed(shown.sources)],
        "more": total - len(shown.sources),
        "undated": sum(not source.date for source in shown.sources),
        "dataset": shown.version.dataset if shown.version else sources.dataset_link(shown.draft),
        "timeline": evidence.timeline(shown.sources),
    }


def source(shown: DraftOnShow) -> Context:
    wanted, at = shown.query["source"], shown.query["at"]
    if not wanted or (document := sources.load_sources(shown.draft, [wanted]).get(wanted)) is None:
        raise Http404
    start = max((at or 0) - LEAD, 0) if shown.query["start"] is None else shown.query["start"]
    numbers = range(len(document.sentences))[start : start + SOURCE_PAGE]
    return {
        "source": SourceFacts(wanted, document.name, document.title, document.date, document.url),
        "passages": evidence.passages(document, numbers),
        "marks": {at: evidence.CITED},
        "earlier": max(start - SOURCE_PAGE, 0) if start else None,
        "later": numbers.stop if numbers.stop < len(document.sentences) else None,
    }


def search(shown: DraftOnShow) -> Context:
    words = shown.query["q"]
    return {
        "entry": shown.entry,
        "words": words,
        "found": search_sources(shown.draft, words or shown.entry.text),
        "cited": {quote.id for quote in shown.entry.citations},
    }


def decision(shown: DraftOnShow) -> Context:
    return {"entry": shown.entry, "choices": dict.fromkeys(("supported", "assessment", *DECISIONS))}


def sharing(shown: DraftOnShow) -> Context:
    # Analysts cannot list the people here, so only those they have worked with are suggested.
    known = Colleague.objects.filter(draft__owner=shown.opened.user).values("user")
    return {
        "colleagues": colleagues_of(shown.draft),
        "suggestions": WRITERS.filter(pk__in=known),
        "dataset": sources.dataset_link(shown.draft),
    }


def signing(shown: DraftOnShow) -> Context:
    return overview(shown) | {"source_count": sources.count_sources(shown.draft)}


def version_list(shown: DraftOnShow) -> Context:
    return {"versions": shown.draft.versions.defer("entries", "sources")}


PANELS: dict[str, Callable[[DraftOnShow], Context]] = {
    "overview": overview,
    "sentence": sentence,
    "sources": source_list,
    "source": source,
    "search": search,
    "decision": decision,
    "sharing": sharing,
    "signing": signing,
    "versions": version_list,
    "keeping": lambda shown: {},
    "renaming": lambda shown: {"checkers": CHECKERS},
}
