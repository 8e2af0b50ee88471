"""Which sentences need a check, the jobs that do it, and how far they have come."""

from collections.abc import Sequence
from typing import NamedTuple

from django.db.models import Count, F, Q, QuerySet

from corpus.importing.uploads import remove_upload
from jobs.actions import cancel_job, start_job
from jobs.models import ACTIVE, Job, Priority, State
from reader.drafts.blinding import WITHHELD, statements_being_judged, wording
from reader.drafts.changes import locked, save_sentences, tick
from reader.drafts.models import Draft
from reader.drafts.records import NO_CLAIM, OPEN, Quote, SourceFacts, quotes_of, storable
from reader.drafts.sources import dataset_link, list_sources, sources_digest
from wherefrom.chunks import chunks
from wherefrom.evidence.verdicts import choices
from wherefrom.evidence.verdicts.claims import claims_something, standalone
from wherefrom.evidence.verdicts.records import Claim
from wherefrom.writing.editing import claims_in
from wherefrom.writing.records import CurrentSentence

CHECK, INTAKE = "reader.drafts.tasks", "reader.drafts.intake"
# Few, so that people's drafts take turns.
SENTENCES_A_STEP = 12
COUNTED = {
    "statement_count": ~Q(state=NO_CLAIM),
    "open_count": Q(state=OPEN),
    "unchecked_count": ~Q(due=None),
    "sentence_count": ~Q(text=""),
}
DATASET_CHANGED = (
    "The dataset's documents have changed, so the draft is checked against them as they are now."
)
DATASET_GONE = "The dataset or topic that this draft was checked against has been deleted. Add other sources."


class DraftStatus(NamedTuple):
    # reading, checking, stopped or ready.
    state: str
    statements: int
    open: int
    unchecked: int
    sentences: int
    job: Job | None

    @property
    def percent(self) -> int:
        if self.state == "reading" and self.job:
            return self.job.percent
        return 100 * (self.sentences - self.unchecked) // max(self.sentences, 1)


def draft_status(draft: Draft) -> DraftStatus:
    # The jobs are read first, so one that ends in between is not taken for one that stopped.
    jobs = list(draft_jobs(draft).exclude(state=State.DONE))
    counts = draft.sentences.aggregate(**{name: Count("pk", filter=rule) for name, rule in COUNTED.items()})
    statements, open_, unchecked, sentences = (counts[name] for name in COUNTED)
    intakes = [job for job in jobs if job.task == INTAKE]
    if job := next((job for job in intakes if job.is_active), None):
        state = "reading"
    elif intakes or not unchecked:
        state, job = ("stopped", intakes[0]) if intakes else ("ready", None)
    elif job := next((job for job in jobs if job.is_active), None):
        state = "checking"
    else:
        # Without a stopped job, an edit came between the two queries, or a migration left the work.
        state, job = ("stopped", jobs[0]) if jobs else ("checking", None)
    return DraftStatus(state, statements, open_, unchecked, sentences, job)


def draft_jobs(draft: Draft) -> QuerySet[Job]:
    return Job.objects.filter(task__in=(CHECK, INTAKE), params__draft=draft.pk)


def draft_claims(draft: Draft) -> dict[int, Claim]:
    if (manuscript := draft.manuscript()) is None:
        return {}
    rows = list(draft.sentences.exclude(text="").values_list("pk", "place", "text"))
    claims = claims_in(manuscript, (CurrentSentence(place, text) for _, place, text in rows))
    return {pk: claim for (pk, _, _), claim in zip(rows, claims, strict=True)}


def start_intake(draft: Draft, upload: str = "") -> None:
    """Read the uploaded sources, write a summary if there is no text yet, and then check."""
    for stopped in draft_jobs(draft).filter(task=INTAKE).exclude(ended_at=None):
        remove_upload(stopped.params["upload"])
        stopped.delete()
    start_job(
        INTAKE,
        f"Read the sources of the draft “{draft}”",
        {"draft": draft.pk, "upload": upload},
        priority=Priority.WATCHED,
        next_label="Open the draft",
        next_url=draft.get_absolute_url(),
    )


def start_check(draft: Draft, sentences: Sequence[int], priority: Priority = Priority.WATCHED) -> None:
    """With no sentences, the job only has a worker load the models and index the sources."""
    # Every edit is a job, and they would bury all others in the coordinators' list.
    draft_jobs(draft).filter(state=State.DONE).delete()
    start_job(
        CHECK,
        f"Check the draft “{draft}”",
        {"draft": draft.pk, "clock": draft.clock, "sentences": len(sentences)},
        list(chunks(sentences, SENTENCES_A_STEP)) or [[]],
        queue="gpu",
        priority=priority if len(sentences) <= SENTENCES_A_STEP else Priority.WATCHED,
        next_label="Open the draft",
        next_url=draft.get_absolute_url(),
    )


def check_changed(draft: Draft, before: dict[int, Claim]) -> None:
    """Check the edited sentences, and those that now mean something else, as "he" may."""
    claims = draft_claims(draft).items()
    changed = [pk for pk, claim in claims if pk not in before or _differs(claim, before[pk])]
    draft.sentences.filter(pk__in=changed).update(due=draft.clock, changed=draft.clock, earlier="")
    if changed:
        start_check(draft, changed, Priority.AWAITED)


def check_due(draft: Draft) -> None:
    """Put every unchecked sentence into one new job. The draft is locked."""
    for job in draft_jobs(draft).filter(task=CHECK, state__in=ACTIVE):
        cancel_job(job)
    draft_jobs(draft).filter(task=CHECK).exclude(ended_at=None).delete()
    if due := list(draft.sentences.exclude(due=None).values_list("pk", flat=True)):
        start_check(draft, due)


def check_again(draft: Draft) -> None:
    """After a change of sources. The draft is locked. Verdicts stay in view until the new ones come."""
    draft.sources_clock, draft.sources_digest = tick(draft), sources_digest(draft)
    _follow_sources(draft)
    sentences = draft.sentences.exclude(text="")
    sentences.filter(due=None).update(earlier=F("verdict"))
    sentences.update(due=draft.clock, changed=draft.clock)
    check_due(draft)


def resume(draft: Draft) -> None:
    """Try again what has stopped. If nothing has, get ready for an edit."""
    with locked(draft):
        status = draft_status(draft)
        if status.state == "ready":
            start_check(draft, [])
        elif status.state == "stopped" and status.job and status.job.task == INTAKE:
            # The files have had three attempts, so the draft goes on without them.
            draft.notice = "The files that were last added could not be read. Add a few at a time."
            start_intake(draft)
        elif status.state == "stopped" or not status.job:
            check_due(draft)


def catch_up(draft: Draft) -> None:
    """Start the checks that were called for by something outside the draft, such as an import."""
    status = draft_status(draft)
    # The job that is reading sources does this when it ends.
    if status.state == "reading" or (status.state == "stopped" and not draft.sources_clock):
        return
    if (sources_digest(draft), choices.VERSION) != (draft.sources_digest, draft.checker.get("version")):
        with locked(draft):
            is_changed = sources_digest(draft) != draft.sources_digest
            if is_changed and draft.sources_clock and status.state != "stopped":
                draft.notice = DATASET_CHANGED if dataset_link(draft) else DATASET_GONE
            if is_changed or draft.checker.get("version") != choices.VERSION:
                draft.checker = (draft.checker or choices.verdict_settings()) | {"version": choices.VERSION}
                check_again(draft)
    elif status.state == "checking" and not status.job:
        resume(draft)
    elif withheld := list(draft.sentences.filter(note=WITHHELD, due=None).values_list("pk", "text")):
        judged = statements_being_judged(draft)
        if freed := [pk for pk, text in withheld if wording(text) not in judged]:
            with locked(draft):
                clock = tick(draft, by_person=False)
                draft.sentences.filter(pk__in=freed).update(due=clock, changed=clock)
                start_check(draft, freed)


def current_quotes(stored: list[Quote], sources: dict[str, SourceFacts]) -> list[Quote]:
    """Those whose source is still there, with the date that it has now."""
    return [quote._replace(date=sources[quote.source].date) for quote in stored if quote.source in sources]


def _differs(claim: Claim, was: Claim) -> bool:
    if claim == was:
        return False
    is_same = claim.text == was.text and claims_something(claim) == claims_something(was)
    return not is_same or standalone(claim) != standalone(was)


def _follow_sources(draft: Draft) -> None:
    sentences, kinds = list(draft.sentences.all()), ("found", "added", "conflicts")
    quoted = {quote["source"] for s in sentences for kind in kinds for quote in getattr(s, kind)}
    sources = {source.id: source for source in list_sources(draft, quoted)}
    for sentence in sentences:
        now = {kind: storable(current_quotes(quotes_of(getattr(sentence, kind)), sources)) for kind in kinds}
        if any(now[kind] != getattr(sentence, kind) for kind in kinds):
            sentence.found, sentence.added, sentence.conflicts = now.values()
            save_sentences(draft, [sentence])
