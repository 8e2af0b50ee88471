"""Changes to one draft take turns, and each moves its clock on."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from django.db import transaction
from django.utils import timezone

from reader.drafts.models import Draft, DraftSentence
from wherefrom.errors import Refusal


class Overtaken(Refusal):
    """What a change was based on has itself been changed, perhaps in another tab."""


@contextmanager
def locked(draft: Draft) -> Iterator[None]:
    """One transaction, in which `draft` is up to date. It is saved at the end."""
    with transaction.atomic():
        try:
            draft.refresh_from_db(from_queryset=Draft.objects.select_for_update(no_key=True))
        except Draft.DoesNotExist:
            raise Refusal("This draft has just been deleted.") from None
        yield
        draft.save()


def tick(draft: Draft, *, by_person: bool = True) -> int:
    draft.clock += 1
    if by_person:
        draft.changed_at = timezone.now()
    return draft.clock


def save_sentences(draft: Draft, sentences: Sequence[DraftSentence]) -> None:
    """Call after `tick`."""
    for sentence in sentences:
        sentence.changed, sentence.state = draft.clock, sentence.entry.state
        sentence.save()


def forget_check(sentence: DraftSentence, clock: int) -> None:
    sentence.due = clock if sentence.text else None
    sentence.verdict = sentence.earlier = sentence.note = ""
    sentence.score = sentence.unsupported = None
    sentence.found, sentence.conflicts = [], []
