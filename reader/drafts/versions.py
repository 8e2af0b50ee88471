"""Freezing a draft as a version, signing one, and going back to one."""

import json
from typing import Any

from accounts.models import User
from reader.drafts import checking
from reader.drafts.changes import Overtaken, forget_check, locked, save_sentences, tick
from reader.drafts.limits import check_quota
from reader.drafts.models import Draft, DraftVersion
from reader.drafts.records import storable
from reader.drafts.sources import count_sources, dataset_link, list_sources
from wherefrom.errors import Refusal

# Of a larger dataset, a version names these and the documents that it quotes.
LISTED_SOURCES = 2000


def keep_version(draft: Draft, by: User, note: str, *, signed: bool = False) -> DraftVersion:
    """The draft is locked. Asking twice for the same version gives the first again."""
    last = draft.versions.defer("entries", "sources").first()
    if last and (last.clock, last.by, last.note, last.signed) == (draft.clock, by.username, note, signed):
        return last
    entries = [sentence.stored for sentence in draft.sentences.exclude(text="")]
    sources, status = _sources(draft, entries), checking.draft_status(draft)
    size = len(json.dumps([entries, sources]))
    if last:
        check_quota(draft.owner, size)
    return draft.versions.create(
        number=last.number + 1 if last else 1,
        signed=signed,
        note=note,
        by=by.username,
        clock=draft.clock,
        checker=draft.checker,
        dataset=str(dataset_link(draft) or ""),
        source_count=count_sources(draft),
        statement_count=status.statements,
        open_count=status.open,
        size=size,
        sources=sources,
        entries=entries,
    )


def save_version(draft: Draft, by: User, note: str) -> DraftVersion:
    with locked(draft):
        return keep_version(draft, by, note)


def sign_draft(draft: Draft, by: User, note: str, clock: int) -> DraftVersion:
    """`clock` is that of the draft which the person has read."""
    with locked(draft):
        status = checking.draft_status(draft)
        if status.state != "ready" or not status.sentences:
            raise Refusal("A draft can be signed once it has text and all of it has been checked.")
        if clock != draft.clock:
            raise Overtaken("The draft has changed since you read it. Look it over, then sign.")
        return keep_version(draft, by, note, signed=True)


def restore_version(draft: Draft, by: User, version: DraftVersion) -> None:
    """Bring back its text, citations and decisions, and check them against today's sources."""
    entries = {entry.id: entry for entry in version.sentences}
    with locked(draft):
        added = {quote.source for entry in entries.values() for quote in entry.added}
        sources = {source.id: source for source in list_sources(draft, added)}
        before, changes = checking.draft_claims(draft), []
        for sentence in draft.sentences.all():
            then: tuple[str, list[dict[str, Any]], list[str], Any] = ("", [], [], None)
            if entry := entries.get(sentence.pk):
                cited = storable(checking.current_quotes(entry.added, sources))
                then = entry.text, cited, entry.dropped, entry.decision and entry.decision._asdict()
            if then != (sentence.text, sentence.added, sentence.dropped, sentence.decision):
                changes.append((sentence, then))
        if not changes:
            return
        keep_version(draft, by, f"Before version {version.number} was restored")
        clock = draft.text_clock = tick(draft)
        for sentence, (text, *rest) in changes:
            sentence.added, sentence.dropped, sentence.decision = rest
            sentence.revision, sentence.last_change = sentence.revision + 1, ""
            if text != sentence.text:
                sentence.text = text
                forget_check(sentence, clock)
        save_sentences(draft, [sentence for sentence, _ in changes])
        checking.check_changed(draft, before)


def _sources(draft: Draft, entries: list[dict[str, Any]]) -> list[dict[str, str]]:
    quoted = {q["source"] for entry in entries for q in entry["found"] + entry["added"] + entry["conflicts"]}
    listed = dict.fromkeys([*list_sources(draft, most=LISTED_SOURCES), *list_sources(draft, quoted)])
    return [source._asdict() for source in listed]
