"""Every participant with their time and conduct, for approving and paying them."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import astuple, dataclass, fields
from datetime import datetime

from django.db.models import Count, Max, Q

from annotate.crowd.seats import abandoned
from annotate.crowd.standing import Standing, failed_practice, standing_from
from annotate.models import Assignment, Crowd, Judgment
from annotate.supplement import Conduct, supplement
from common.exports import Table

State = Assignment.State


@dataclass(frozen=True)
class RosterRow:
    platform_id: str
    # What results and exports call them.
    name: str
    status: str
    excluded: bool
    # These two include check items, which take as long as any other.
    answered: int
    unanswered: int
    # From consent to the last answer.
    minutes: float | None
    median_seconds: float | None
    checks_passed: int
    checks_answered: int
    flags: list[str]
    joined_at: datetime

    @property
    def is_clear(self) -> bool:
        """Finished, with nothing that needs a look."""
        return self.status == Standing.FINISHED and not self.excluded and not self.flags


def roster_of(crowd: Crowd) -> list[RosterRow]:
    """In the order of arrival."""
    study = crowd.study
    participants = list(crowd.participants.select_related("user").order_by("pk"))
    people = crowd.participants.values("user")
    work = study.assignments.filter(annotator__in=people).values_list("annotator").order_by()
    counts = work.annotate(
        done=Count("pk", filter=Q(state=State.DONE)),
        left=Count("pk", filter=Q(state__in=Assignment.UNFINISHED)),
    )
    tallies = defaultdict(lambda: (0, 0), {person: (done, left) for person, done, left in counts})
    answers = Judgment.objects.filter(assignment__study=study, assignment__annotator__in=people)
    latest = dict(answers.values_list("assignment__annotator").annotate(at=Max("judged_at")).order_by())
    idle = set(abandoned(crowd).values_list("pk", flat=True))
    failed, excluded, conduct = (
        failed_practice(crowd),
        supplement().excluded(study),
        supplement().conduct(study),
    )
    rows = []
    for participant in participants:
        person = participant.user
        done, left = tallies[person.pk]
        standing = standing_from(participant, bool(left), person.pk in failed)
        if standing == Standing.WORKING and participant.pk in idle:
            standing = Standing.ABANDONED
        last = latest.get(person.pk)
        rows.append(
            RosterRow(
                participant.platform_id,
                person.username,
                standing.value,
                person.pk in excluded,
                done,
                left,
                round((last - participant.joined_at).total_seconds() / 60, 1) if last else None,
                *conduct.get(person.username, Conduct(None, 0, 0, [])),
                participant.joined_at,
            )
        )
    return rows


def roster_table(rows: Iterable[RosterRow]) -> Table:
    return Table([field.name for field in fields(RosterRow)], ([*map(_cell, astuple(row))] for row in rows))


def _cell(value: object) -> object:
    match value:
        case bool():
            return "yes" if value else "no"
        case list():
            return " ".join(value)
        case datetime():
            return value.isoformat(timespec="seconds")
    return value
