"""How much of the judging that a study planned has been done."""

from collections.abc import Collection
from typing import NamedTuple

from annotate.coverage import recent_coverage
from annotate.labels import Pick
from annotate.models import Seat, Study
from annotate.progress import Tally, check_tallies, progress_of

# A study that is closed with a few answers missing has still run to its end.
NEARLY_ALL = 0.98


class Completion(NamedTuple):
    # Of the work that was drawn at random. Nothing that was hunted enters a rate.
    share: float
    is_complete: bool
    # Judgments still to come, hunted or not: those that people have, and a crowd's unclaimed ones.
    outstanding: int


def completion_of(study: Study, excluded: Collection[str]) -> Completion:
    """An exclusion does not undo work that was done, and the study does not wait for the excluded."""
    progress, checks = progress_of(study), check_tallies(study)
    rows = [row for each in progress.people if each.person.username not in excluded for row in each.batches]
    real = {row.batch: row.tally - checks.get(row.batch.pk, Tally()) for row in rows}
    drawn = Tally.of(tally for batch, tally in real.items() if batch.pick != Pick.LIKELY_REFUTED)
    planned = drawn.total
    # Counting what no one has been given reads every assignment, so it waits until it can matter.
    if drawn.done >= NEARLY_ALL * planned and study.teams.exists():
        planned += sum(recent_coverage(study, progress, with_excluded=True).missing.values())
    share = drawn.done / planned if planned else 1
    if study.is_finished:
        return Completion(share, share >= NEARLY_ALL, 0)
    unclaimed = Seat.objects.filter(crowd__study=study, crowd__is_revoked=False, assignment=None).count()
    return Completion(share, share >= 1, Tally.of(real.values()).left + unclaimed)
