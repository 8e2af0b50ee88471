"""What is a person's own to judge, and in what order. No query here grows with the work already done."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass, replace

from django.db import connection
from django.db.models import QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404

from accounts.models import User
from annotate.models import Assignment, Batch, Judgment, Study
from annotate.progress import BatchProgress, Tally, batch_tallies

State = Assignment.State


def own_study(user: User, name: str) -> Study:
    """Other people's studies look like studies that do not exist."""
    study = Study.objects.filter(name=name, batches__annotator=user, batches__published=True).first()
    if not study:
        raise Http404
    return study


def own_assignment(user: User, token: str, *, lock: bool = False) -> Assignment:
    if not token.isprintable():
        raise Http404
    assignments = Assignment.objects.select_related("study")
    if lock:
        assignments = assignments.select_for_update(of=["self"])
    assignment = get_object_or_404(assignments, token=token)
    if assignment.annotator_id != user.pk or not assignment.study.published:
        raise Http404
    return assignment


def obstacle(user: User, study: Study) -> str:
    """Why this person is shown no items now: the study's state, "practice", or "" if nothing."""
    if study.state != Study.State.OPEN:
        return study.state
    if study.practice and not study.practice_rounds.filter(annotator=user, passed=True).exists():
        return "practice"
    return ""


def own_items(user: User, study: Study) -> QuerySet[Assignment]:
    given = Assignment.objects.filter(study=study, annotator=user, batch__published=True)
    return given.select_related("item").order_by("position")


def upcoming(
    user: User, study: Study, count: int, *, besides: Collection[str] = (), after: int = -1
) -> list[Assignment]:
    """New items in order, then skipped ones, starting after a position and going round."""
    wanted = own_items(user, study)
    if besides:
        wanted = wanted.exclude(token__in=besides)
    found = list(wanted.filter(state=State.PENDING)[:count])
    if len(found) < count:
        found += wanted.filter(state=State.SKIPPED, position__gt=after)[: count - len(found)]
    if len(found) < count and after >= 0:
        found += wanted.filter(state=State.SKIPPED, position__lte=after)[: count - len(found)]
    return found


def previous(user: User, study: Study, before: Assignment | None) -> Assignment | None:
    """The item before this one, or the very last."""
    earlier = own_items(user, study).reverse()
    if before:
        earlier = earlier.filter(position__lt=before.position)
    # One query a state, since the index is ordered by state first.
    nearest = [earlier.filter(state=state).first() for state in (State.DONE, *Assignment.UNFINISHED)]
    return max(filter(None, nearest), key=lambda assignment: assignment.position, default=None)


def positions(user: User, study: Study, tokens: Collection[str]) -> list[tuple[str, int]]:
    """The token and position of each of these items that is still the person's."""
    named = Assignment.objects.filter(token__in=tokens)
    rows = named.values_list("token", "position", "annotator", "study", "state")
    # Sifted here, since SQLite would rather walk all the person's work than look the tokens up.
    return [row[:2] for row in rows if row[2:4] == (user.pk, study.pk) and row[4] != State.WITHDRAWN]


def last_guideline(user: User, study: Study) -> int | None:
    """The id of the guideline under which this person last judged, or else practised."""
    judged = Judgment.objects.filter(assignment__study=study, assignment__annotator=user)
    practised = study.practice_rounds.filter(annotator=user)
    for rows in (judged, practised):
        if followed := rows.order_by("-pk").values_list("guideline", flat=True).first():
            return followed
    return None


def current_judgment(assignment: Assignment) -> Judgment | None:
    if assignment.state != State.DONE:
        return None
    return assignment.judgments.filter(status=Judgment.Status.CURRENT).first()


class Numbering:
    """Gives "item 12 of 90" without counting: positions have no gaps but those of withdrawn items."""

    def __init__(self, user: User, study: Study) -> None:
        # The ORM takes several times longer to build this than the database takes to answer it.
        rows = "FROM annotate_assignment WHERE study_id = %s AND annotator_id = %s AND state ="
        given = "(SELECT published FROM annotate_batch WHERE annotate_batch.id = batch_id)"
        parts = [
            f"SELECT 'last', (SELECT position {rows} '{state}' AND {given} ORDER BY position DESC LIMIT 1)"
            for state in (State.DONE, *Assignment.UNFINISHED)
        ]
        parts.append(f"SELECT 'gap', position {rows} '{State.WITHDRAWN}'")
        with connection.cursor() as cursor:
            cursor.execute(" UNION ALL ".join(parts), [study.pk, user.pk] * len(parts))
            found = [row for row in cursor.fetchall() if row[1] is not None]
        self.gaps = sorted(position for kind, position in found if kind == "gap")
        self.total = max((self.of(position) for kind, position in found if kind == "last"), default=0)

    def of(self, position: int) -> int:
        return position + 1 - bisect_left(self.gaps, position)


@dataclass(frozen=True)
class Work:
    """One person's share of one study."""

    study: Study
    batches: list[BatchProgress]
    tally: Tally
    obstacle: str
    # How many of the answers counted here are still in the browser.
    unsaved: int


def work_of(user: User, unsaved: Collection[str] = ()) -> list[Work]:
    """Studies with something left come first, and archived ones are left out.

    `unsaved` names items whose answers wait in the browser. They count as done where they would on arrival.
    """
    batches = Batch.objects.filter(annotator=user, study__published=True)
    batches = batches.exclude(study__state=Study.State.ARCHIVED)
    tallies = batch_tallies(batches)
    waiting = Assignment.objects.filter(token__in=unsaved, state__in=Assignment.UNFINISHED)
    unsaved_in: Counter[int] = Counter()
    for one in waiting.exclude(study__state__in=Study.FINISHED):
        if tally := tallies.get(one.batch_id):
            counts = {one.state: getattr(tally, one.state) - 1, "done": tally.done + 1}
            tallies[one.batch_id] = replace(tally, **counts)
            unsaved_in[one.study_id] += 1
    rows = defaultdict(list)
    for batch in batches.select_related("study").order_by("pk"):
        if (tally := tallies.get(batch.pk, Tally())).total:
            rows[batch.study].append(BatchProgress(batch, tally))
    work = [
        Work(study, its, Tally.of(row.tally for row in its), obstacle(user, study), unsaved_in[study.pk])
        for study, its in rows.items()
    ]
    return sorted(work, key=lambda share: share.study.state != Study.State.OPEN or not share.tally.left)
