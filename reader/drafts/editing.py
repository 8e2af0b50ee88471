"""What people do to one sentence: reword it, decide on it, and change its citations."""

import hashlib
import json

from django.db.models import F
from django.utils import timezone

from accounts.models import User
from reader.drafts import checking, limits
from reader.drafts.changes import Overtaken, forget_check, locked, save_sentences, tick
from reader.drafts.models import Draft, DraftSentence
from reader.drafts.records import ASSESSMENT, PersonsDecision, quotes_of, storable
from reader.drafts.sources import load_sources, quote_of
from reader.drafts.versions import keep_version
from wherefrom.errors import Refusal
from wherefrom.writing.editing import reworded


def edit_sentence(draft: Draft, by: User, sentence: DraftSentence, revision: int, typed: str) -> None:
    """Several sentences may take the place of one, or none. `revision` is the one that the person saw."""
    manuscript = draft.manuscript()
    assert manuscript, "A sentence comes from a file."
    text, *more = reworded(manuscript, sentence.place, typed) or [""]
    with locked(draft):
        if not _is_new_change(sentence, revision, by, typed) or (text == sentence.text and not more):
            return
        limits.check_sentences(draft.sentences.count() + len(more))
        if not draft.versions.exists():
            keep_version(draft, by, "Before the first edit")
        before = checking.draft_claims(draft)
        clock = draft.text_clock = tick(draft)
        if text != sentence.text:
            sentence.text = text
            forget_check(sentence, clock)
            if sentence.decision:
                sentence.decision["reopened"] = sentence.decision["text"] != text
        later = draft.sentences.filter(place=sentence.place, piece__gt=sentence.piece)
        later.update(piece=F("piece") + len(more))
        added = [
            DraftSentence(draft=draft, place=sentence.place, piece=piece, text=text, kind=sentence.kind)
            for piece, text in enumerate(more, sentence.piece + 1)
        ]
        save_sentences(draft, [sentence, *added])
        checking.check_changed(draft, before)


def decide(draft: Draft, by: User, sentence: DraftSentence, revision: int, verdict: str, reason: str) -> None:
    """`verdict` is one of the checker's, or ASSESSMENT, or "" to withdraw the decision."""
    if verdict not in ("", ASSESSMENT) and not reason.strip():
        raise Refusal("Give your reason. It is shown with the verdict, under your name.")
    with locked(draft):
        if not _is_new_change(sentence, revision, by, verdict, reason):
            return
        _check_present(sentence)
        now = timezone.now().isoformat(timespec="seconds")
        decision = PersonsDecision(verdict, reason.strip(), by.username, now, sentence.text)
        sentence.decision = decision._asdict() if verdict else None
        tick(draft)
        save_sentences(draft, [sentence])


def add_citation(draft: Draft, by: User, sentence: DraftSentence, source: str, number: int) -> None:
    """Citing what the checker had found, and someone removed, puts that back."""
    document = load_sources(draft, [source]).get(source)
    if document is None or number >= len(document.sentences):
        raise Refusal("The draft's sources have no such sentence. Its document may have been removed.")
    quote = quote_of(source, document, number)._replace(added_by=by.username)
    with locked(draft):
        sentence.refresh_from_db()
        _check_present(sentence)
        if quote.id in {cited.id for cited in sentence.entry.citations}:
            return
        sentence.dropped = [dropped for dropped in sentence.dropped if dropped != quote.id]
        if quote.id not in {cited.id for cited in sentence.entry.citations}:
            if len(sentence.added) >= limits.MAX_CITATIONS:
                raise Refusal(f"Up to {limits.MAX_CITATIONS} citations can be added to one sentence.")
            sentence.added += storable([quote])
        tick(draft)
        save_sentences(draft, [sentence])


def remove_citation(draft: Draft, sentence: DraftSentence, quote: str) -> None:
    """It stays removed if a later check finds it again."""
    with locked(draft):
        sentence.refresh_from_db()
        if quote in {cited.id for cited in sentence.entry.citations}:
            sentence.added = storable(cited for cited in quotes_of(sentence.added) if cited.id != quote)
            sentence.dropped = [*sentence.dropped, quote]
            tick(draft)
            save_sentences(draft, [sentence])


def _is_new_change(sentence: DraftSentence, revision: int, by: User, *change: str) -> bool:
    """False for a change that is sent again because its reply was lost. Moves the revision on, unsaved."""
    sentence.refresh_from_db()
    digest = hashlib.sha256(json.dumps([by.pk, revision, *change]).encode()).hexdigest()
    if digest == sentence.last_change:
        return False
    if revision != sentence.revision:
        raise Overtaken("This sentence has been changed since you read it, so nothing was saved.")
    sentence.revision, sentence.last_change = revision + 1, digest
    return True


def _check_present(sentence: DraftSentence) -> None:
    if not sentence.text:
        raise Overtaken("This sentence has been removed.")
