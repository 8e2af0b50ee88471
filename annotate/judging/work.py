"""What is a person's own to judge, and in what order. No query here grows with the work already done."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import TypeVar

from django.db import connection
from django.db.models import Model, QuerySet
from django.http import Http404

from accounts.models import User
from annotate.models import Assignment, Batch, Item, Judgment, Study
from annotate.progress import BatchProgress, Tally, batch_tallies

State = Assignment.State
M = TypeVar("M", bound=Model)

# What every judgment asks for is written in SQL: the ORM takes several times longer to build such a query
# than the database takes to answer it.
_IN_STATE = "study_id = %s AND annotator_id = %s AND state = %s"
_GIVEN = "(SELECT published FROM annotate_batch WHERE annotate_batch.id = batch_id)"


def own_study(user: User, name: str) -> Study:
    """Other people's studies look like studies that do not exist."""
    given = (
        "SELECT 1 FROM annotate_batch WHERE study_id = annotate_study.id AND annotator_id = %s AND published"
    )
    if not (found := _rows(Study, f"name = %s AND published AND EXISTS ({given})", name, user.pk)):
        raise Http404
    return found[0]


def own_assignment(user: User, token: str, *, lock: bool = False) -> Assignment:
    if not token.isprintable():
        raise Http404
    own, its = _columns(Assignment), _columns(Study, only={"id", "name", "task", "state", "guideline_id"})
    chosen = ", ".join([*(f"a.{name}" for name in own), *(f"s.{name}" for name in its)])
    locking = "FOR UPDATE OF a" if lock and connection.vendor == "postgresql" else ""
    with connection.cursor() as cursor:
        cursor.execute(
            f"SELECT {chosen} FROM annotate_assignment a JOIN annotate_study s ON s.id = a.study_id "
            f"WHERE a.token = %s AND a.annotator_id = %s AND s.published {locking}",
            [token, user.pk],
        )
        if not (row := cursor.fetchone()):
            raise Http404
    # These are all numbers and text, which need no converting. The study's other fields load when asked for.
    assignment = Assignment.from_db(connection.alias, own, row[: len(own)])
    assignment.study = Study.from_db(connection.alias, its, row[len(own) :])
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
    wanted = f"{_IN_STATE} AND {_GIVEN} AND token NOT IN ({_places(['', *besides])})"
    found: list[Assignment] = []
    for state, side, start in [
        (State.PENDING, ">", -1),
        (State.SKIPPED, ">", after),
        (State.SKIPPED, "<=", after),
    ]:
        if room := count - len(found):
            where = f"{wanted} AND position {side} %s ORDER BY position LIMIT %s"
            found += _rows(Assignment, where, study.pk, user.pk, state.value, "", *besides, start, room)
    if ids := [assignment.item_id for assignment in found]:
        items = {item.pk: item for item in _rows(Item, f"id IN ({_places(ids)})", *ids)}
        # A deletion may have come between the two queries.
        found = [assignment for assignment in found if assignment.item_id in items]
        for assignment in found:
            assignment.item = items[assignment.item_id]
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


def judgments_of(assignment: Assignment) -> list[Judgment]:
    return _rows(Judgment, "assignment_id = %s", assignment.pk)


def mark_done(assignment: Assignment) -> None:
    with connection.cursor() as cursor:
        cursor.execute(
            "UPDATE annotate_assignment SET state = %s WHERE id = %s", [State.DONE.value, assignment.pk]
        )


def current_judgment(assignment: Assignment) -> Judgment | None:
    if assignment.state != State.DONE:
        return None
    return assignment.judgments.filter(status=Judgment.Status.CURRENT).first()


class Numbering:
    """Gives "item 12 of 90" without counting: positions have no gaps but those of withdrawn items."""

    def __init__(self, user: User, study: Study) -> None:
        rows, held = f"FROM annotate_assignment WHERE {_IN_STATE}", (State.DONE, *Assignment.UNFINISHED)
        last = f"SELECT 'last', (SELECT position {rows} AND {_GIVEN} ORDER BY position DESC LIMIT 1)"
        parts = [last] * len(held) + [f"SELECT 'gap', position {rows}"]
        values = [value for state in (*held, State.WITHDRAWN) for value in (study.pk, user.pk, state.value)]
        with connection.cursor() as cursor:
            cursor.execute(" UNION ALL ".join(parts), values)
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


def _rows(model: type[M], where: str, *values: object) -> list[M]:
    return list(model._default_manager.raw(f"SELECT * FROM {model._meta.db_table} WHERE {where}", values))


def _columns(model: type[Model], only: Collection[str] = ()) -> list[str]:
    """In the model's order, which `from_db` needs."""
    return [field.attname for field in model._meta.concrete_fields if not only or field.attname in only]


def _places(values: Collection[object]) -> str:
    return ", ".join(["%s"] * len(values))
