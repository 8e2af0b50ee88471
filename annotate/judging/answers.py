"""Recording what analysts answer. The page, its script and the API all come here."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db import transaction
from django.utils import timezone

from accounts.models import User
from annotate.crowd.ids import without_ids
from annotate.judging.work import judgments_of, mark_done, own_assignment
from annotate.labels import REFUTE_LABELS, SUPPORT_LABELS
from annotate.models import Assignment, Guideline, Judgment, Study
from wherefrom.errors import Refusal
from wherefrom.text.characters import check_text

MAX_COMMENT = 5000
MAX_SECONDS = 86_400
MAX_SUBMISSION = 64

Status = Judgment.Status


@dataclass(frozen=True)
class Answer:
    support: str
    refute: str
    # The ranks of the EVAL sentences that refute.
    refuting: Sequence[int] = ()
    comment: str = ""
    seconds: float | None = None
    # Chosen by the sender, so that an answer sent twice is stored once.
    submission: str = ""
    # The submission of the answer that the sender last saw, or "" for none. None replaces any answer.
    replaces: str | None = None
    # The id of the guideline that the sender's page offered, which the study may since have left.
    guideline: int | None = None


@transaction.atomic
def record_answer(user: User, token: str, answer: Answer) -> Judgment:
    """Store an answer and return its row, which is an earlier one if the answer is nothing new."""
    assignment = own_assignment(user, token, lock=True)
    new = _judgment(assignment, answer)
    if user.is_participant:
        new.comment = without_ids(assignment.study, new.comment)
    earlier = judgments_of(assignment)
    current = next((old for old in earlier if old.status == Status.CURRENT), None)
    for old in earlier:
        resent = new.submission and old.submission == new.submission
        if (resent or old is current) and _content(old) == _content(new):
            old.assignment = assignment
            return old

    new.revision = 1 + max((old.revision for old in earlier), default=0)
    # A plain form that is changed and posted again keeps its submission, and is a revision.
    seen = (answer.replaces, answer.submission or None)
    overtaken = current and answer.replaces is not None and current.submission not in seen
    if overtaken or _why_shut(assignment):
        new.status = Status.LATE
    elif current:
        Judgment.objects.filter(pk=current.pk).update(status=Status.SUPERSEDED)
        if current.seconds is not None:
            new.seconds = round(current.seconds + (new.seconds or 0), 2)
    else:
        mark_done(assignment)
    new.save()
    return new


def skip(user: User, token: str) -> Assignment:
    """Put an unanswered item at the end of the person's work."""
    assignment = own_assignment(user, token)
    pending = Assignment.objects.filter(pk=assignment.pk, state=Assignment.State.PENDING)
    if not _why_shut(assignment) and pending.update(state=Assignment.State.SKIPPED):
        assignment.state = Assignment.State.SKIPPED
    return assignment


def why_late(judgment: Judgment) -> str:
    """What to tell the analyst about an answer that does not count, or "" if it does."""
    if judgment.status != Status.LATE:
        return ""
    elsewhere = "you had already answered in another tab or browser. Make changes under My answers"
    return _why_shut(judgment.assignment) or elsewhere


def check_labels(task: int, support: str, refute: str) -> None:
    if support not in SUPPORT_LABELS[task]:
        raise Refusal(f"Choose an answer for support: {', '.join(SUPPORT_LABELS[task])}.")
    if refute not in REFUTE_LABELS:
        raise Refusal("Choose an answer for refute: no or yes.")


def _why_shut(assignment: Assignment) -> str:
    # A pause only stops handing out items. An answer that was on its way still counts.
    if assignment.study.is_finished:
        return "the study had been closed"
    if assignment.state == Assignment.State.WITHDRAWN:
        is_claimed = assignment.annotator.is_participant
        return (
            "the item had gone back to the pool" if is_claimed else "the coordinator had taken that work back"
        )
    return ""


def _judgment(assignment: Assignment, answer: Answer) -> Judgment:
    check_labels(assignment.study.task, answer.support, answer.refute)
    refute = REFUTE_LABELS[answer.refute]
    ranks = sorted(set(answer.refuting)) if refute else []
    if ranks and not 1 <= ranks[0] <= ranks[-1] <= len(assignment.item.evals):
        raise Refusal("This item has no EVAL sentence with that number.")
    comment = check_text(answer.comment, "The comment").replace("\r\n", "\n").strip()
    if len(comment) > MAX_COMMENT:
        raise Refusal(f"A comment holds up to {MAX_COMMENT:,} characters, and this one has {len(comment):,}.")
    if len(answer.submission) > MAX_SUBMISSION or not answer.submission.isprintable():
        raise Refusal(f"A submission id holds up to {MAX_SUBMISSION} printable characters.")
    # A time that cannot be true is no reason to lose the answer.
    seconds = answer.seconds if answer.seconds is not None and 0 <= answer.seconds <= MAX_SECONDS else None
    return Judgment(
        assignment=assignment,
        support=answer.support,
        refute=refute,
        refuting=" ".join(map(str, ranks)),
        comment=comment,
        seconds=None if seconds is None else round(seconds, 2),
        judged_at=timezone.now(),
        submission=answer.submission,
        guideline_id=_guideline_followed(assignment.study, answer.guideline),
    )


def _guideline_followed(study: Study, offered: int | None) -> int:
    if not offered or offered == study.guideline_id:
        return study.guideline_id
    return offered if Guideline.objects.filter(pk=offered, task=study.task).exists() else study.guideline_id


def _content(judgment: Judgment) -> tuple[str, bool | None, str, str]:
    return judgment.support, judgment.refute, judgment.refuting, judgment.comment
