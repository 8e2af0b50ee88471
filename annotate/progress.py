"""How far a study has come, counted from one index without reading any judgment."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import date, datetime

from django.db.models import Count, Max, OuterRef, QuerySet, Subquery
from django.utils import timezone

from accounts.models import User
from annotate.models import Assignment, Batch, Judgment, Study


@dataclass(frozen=True)
class Tally:
    pending: int = 0
    skipped: int = 0
    done: int = 0
    withdrawn: int = 0

    @classmethod
    def of(cls, parts: Iterable["Tally"]) -> "Tally":
        return cls(*map(sum, zip(*(vars(part).values() for part in parts), strict=True)))

    def __sub__(self, part: "Tally") -> "Tally":
        return Tally(**{state: count - getattr(part, state) for state, count in vars(self).items()})

    @property
    def left(self) -> int:
        return self.pending + self.skipped

    @property
    def total(self) -> int:
        return self.done + self.left

    @property
    def percent(self) -> int:
        return 100 * self.done // self.total if self.total else 0


@dataclass(frozen=True)
class BatchProgress:
    batch: Batch
    tally: Tally

    @property
    def is_overdue(self) -> bool:
        return bool(self.tally.left and self.batch.due and self.batch.due < timezone.localdate())


@dataclass(frozen=True)
class PersonProgress:
    person: User
    batches: list[BatchProgress]
    tally: Tally

    @property
    def group(self) -> str:
        return self.batches[-1].batch.group

    @property
    def due(self) -> date | None:
        """The first due date of their unfinished work."""
        return min((row.batch.due for row in self.batches if row.tally.left and row.batch.due), default=None)

    @property
    def is_overdue(self) -> bool:
        return any(row.is_overdue for row in self.batches)


@dataclass(frozen=True)
class Progress:
    people: list[PersonProgress]
    tally: Tally


def progress_of(study: Study) -> Progress:
    tallies = batch_tallies(study.batches.all())
    rows = defaultdict(list)
    for batch in study.batches.select_related("annotator").order_by("annotator__username", "pk"):
        rows[batch.annotator].append(BatchProgress(batch, tallies.get(batch.pk, Tally())))
    people = [PersonProgress(person, its, Tally.of(row.tally for row in its)) for person, its in rows.items()]
    return Progress(people, Tally.of(person.tally for person in people))


def last_answers(study: Study, people: Iterable[User]) -> dict[int, datetime | None]:
    """When each person answered the furthest item that they have done."""
    done = study.assignments.filter(annotator=OuterRef(OuterRef("pk")), state=Assignment.State.DONE)
    furthest = Subquery(done.order_by("-position").values("pk")[:1])
    time = Judgment.objects.filter(assignment=furthest).order_by("-revision").values("judged_at")[:1]
    return dict(
        User.objects.filter(pk__in=[person.pk for person in people]).values_list("pk", Subquery(time))
    )


def practice_scores(study: Study) -> dict[int, int | None]:
    """The best score of each person who has tried the practice round and not yet passed it."""
    rounds = study.practice_rounds.exclude(
        annotator__in=study.practice_rounds.filter(passed=True).values("annotator")
    )
    return (
        dict(rounds.values_list("annotator").annotate(best=Max("score")).order_by()) if study.practice else {}
    )


def count_items(study: Study) -> int:
    """Check items are counted apart, so that both counts come from an index."""
    return study.items.count() - study.items.exclude(expected_support="").count()


def study_tallies(studies: Iterable[Study]) -> dict[int, Tally]:
    studies = list(studies)
    batches = Batch.objects.filter(study__in=studies)
    tallies, parts = batch_tallies(batches), defaultdict(list)
    for batch, study in batches.values_list("pk", "study"):
        parts[study].append(tallies.get(batch, Tally()))
    return {study.pk: Tally.of(parts[study.pk]) for study in studies}


def batch_tallies(batches: QuerySet[Batch]) -> dict[int, Tally]:
    return _tallies(Assignment.objects.filter(batch__in=batches))


def check_tallies(study: Study) -> dict[int, Tally]:
    """The check items' part in each batch."""
    return _tallies(Assignment.objects.filter(item__in=study.items.exclude(expected_support="")))


def standing_work(study: Study, excluded: Collection[int]) -> QuerySet[Assignment]:
    """What counts towards an overlap. The excluded hold their unfinished items until those are moved."""
    live = study.assignments.exclude(state=Assignment.State.WITHDRAWN)
    return live.exclude(annotator__in=excluded, state=Assignment.State.DONE) if excluded else live


def _tallies(assignments: QuerySet[Assignment]) -> dict[int, Tally]:
    counts: dict[int, Counter[str]] = defaultdict(Counter)
    for batch, state, count in assignments.values_list("batch", "state").annotate(n=Count("*")).order_by():
        counts[batch][state] = count
    return {batch: Tally(**states) for batch, states in counts.items()}
