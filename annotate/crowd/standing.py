"""Where a participant stands. It follows from their work, so no crash can leave it out of date."""

from collections.abc import Iterable

from django.db import models
from django.db.models import Count, Q

from annotate.models import Assignment, Crowd, Participant


class Standing(models.TextChoices):
    WORKING = "working"
    FINISHED = "finished"
    ABANDONED = "abandoned"
    # The study closed while they were at work.
    CUT_OFF = "cut off", "Cut off"
    FAILED = "failed practice", "Failed practice"
    DISMISSED = "dismissed"


def standing_of(participant: Participant) -> Standing:
    crowd = participant.crowd
    has_failed = participant.user_id in failed_practice(crowd, [participant.user_id])
    return standing_from(participant, unfinished_of(participant).exists(), has_failed)


def standing_from(participant: Participant, has_work: bool, has_failed: bool) -> Standing:
    if not participant.is_released and not has_work:
        return Standing.FINISHED
    if participant.is_dismissed:
        return Standing.DISMISSED
    if has_failed:
        return Standing.FAILED
    if participant.is_released:
        return Standing.ABANDONED
    return Standing.CUT_OFF if participant.crowd.study.is_finished else Standing.WORKING


def assignments_of(participant: Participant) -> models.QuerySet[Assignment]:
    return Assignment.objects.filter(study=participant.crowd.study_id, annotator=participant.user_id)


def unfinished_of(participant: Participant) -> models.QuerySet[Assignment]:
    return assignments_of(participant).filter(state__in=Assignment.UNFINISHED)


def failed_practice(crowd: Crowd, among: Iterable[int] | None = None) -> set[int]:
    """The ids of those who have used up their tries. A lower pass mark can take them off this list."""
    if not crowd.study.practice:
        return set()
    rounds = crowd.study.practice_rounds.exclude(score=None)
    if among is not None:
        rounds = rounds.filter(annotator__in=among)
    tries = rounds.values("annotator").annotate(tries=Count("pk"), passes=Count("pk", filter=Q(passed=True)))
    return set(tries.filter(tries__gte=crowd.practice_tries, passes=0).values_list("annotator", flat=True))
