"""How much of the judging that a study planned has been done."""

from collections.abc import Collection
from typing import NamedTuple

from annotate.coverage import recent_coverage
from annotate.labels import Pick
from annotate.models import Study
from annotate.progress import Tally, progress_of

# A study that is closed with a few answers missing has still run to its end.
NEARLY_ALL = 0.98


class Completion(NamedTuple):
    # Of the work that was drawn at random. Nothing that was hunted enters a rate.
    share: float
    is_complete: bool
    # Answers that people have yet to give, hunted or not.
    outstanding: int


def completion_of(study: Study, excluded: Collection[str]) -> Completion:
    progress = progress_of(study)
    rows = [row for each in progress.people if each.person.username not in excluded for row in each.batches]
    drawn = Tally.of(row.tally for row in rows if row.batch.pick != Pick.LIKELY_REFUTED)
    planned = drawn.total
    # Counting what no one has been given reads every assignment, so it waits until it can matter.
    if drawn.done >= NEARLY_ALL * planned and study.teams.exists():
        planned += sum(recent_coverage(study, progress).missing.values())
    share = drawn.done / planned if planned else 1
    is_complete = share >= (NEARLY_ALL if study.is_finished else 1)
    return Completion(share, is_complete, sum(row.tally.left for row in rows))
