"""A study's items by how many judgments they have, and how many they need."""

import hashlib
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache as once
from typing import NamedTuple

from django.core.cache import cache
from django.db.models import Count, Q

from annotate.batches import ItemIndex
from annotate.models import Assignment, Study, Team
from annotate.progress import Progress, count_items, progress_of, standing_work
from annotate.supplement import supplement
from wherefrom.text.counts import counted

# Counting reads every assignment. Past this many, answers may take KEPT_SECONDS to show in the counts.
LARGE = 50_000
KEPT_SECONDS = 60


class CoverageLevel(NamedTuple):
    """Items that have come equally far."""

    needed: int
    judgments: int
    assigned: int
    items: int

    @property
    def waiting(self) -> int:
        return self.assigned - self.judgments

    @property
    def unassigned(self) -> int:
        return self.needed - self.assigned

    def __str__(self) -> str:
        lacking = f", with {self.unassigned} not assigned" * bool(self.unassigned)
        return (
            f"{counted(self.items, 'item')}: {self.judgments} of {counted(self.needed, 'judgment')}{lacking}"
        )


@dataclass(frozen=True)
class Coverage:
    levels: list[CoverageLevel]
    # The assignments that a top-up would make for each team.
    missing: dict[str, int]

    @property
    def items(self) -> int:
        return sum(level.items for level in self.levels)

    @property
    def judgments(self) -> int:
        return sum(level.items * level.judgments for level in self.levels)

    @property
    def needed(self) -> int:
        return sum(level.items * level.needed for level in self.levels)

    @property
    def percent(self) -> int:
        return 100 * self.judgments // self.needed if self.needed else 0

    @property
    def complete(self) -> int:
        return sum(level.items for level in self.levels if level.judgments == level.needed)

    @property
    def unassigned(self) -> int:
        """Items that lack some or all of their people."""
        return sum(level.items for level in self.levels if level.unassigned)

    @property
    def warning(self) -> str:
        if self.complete == self.items:
            return ""
        unjudged = sum(level.items for level in self.levels if not level.judgments)
        return (
            f"Short of judgments: {self.items - self.complete:,} of {counted(self.items, 'item')}"
            f"{f', {unjudged:,} with none at all' * bool(unjudged)}."
        )


def coverage_of(study: Study) -> Coverage:
    teams, excluded = list(study.teams.order_by("pk")), supplement().excluded(study)
    return _count(study, teams, progress_of(study), count_items(study), excluded)


def recent_coverage(study: Study, progress: Progress, *, with_excluded: bool = False) -> Coverage:
    """For a page that is asked for every few seconds."""
    tally, teams, items = progress.tally, list(study.teams.order_by("pk")), count_items(study)
    excluded = [] if with_excluded else sorted(supplement().excluded(study))
    state = (
        (study.salt, items, tally.total, tally.withdrawn, excluded),
        tally.done if tally.total < LARGE else bool(tally.left),
        [(team.pk, team.name, team.overlap, team.extra, team.item_limit) for team in teams],
        [(row.batch.pk, row.batch.team_id) for person in progress.people for row in person.batches],
    )
    key = f"coverage-{hashlib.sha256(repr(state).encode()).hexdigest()}"
    if (coverage := cache.get(key)) is None:
        cache.set(key, coverage := _count(study, teams, progress, items, excluded), KEPT_SECONDS)
    return coverage


def _count(
    study: Study, teams: Sequence[Team], progress: Progress, items: int, excluded: Collection[int]
) -> Coverage:
    """An item needs each team's overlap, and whatever else it was given, and at least one judgment."""
    batches = [row.batch for person in progress.people for row in person.batches]
    live = standing_work(study, excluded).filter(batch__in=[batch.pk for batch in batches])
    live = live.exclude(item__in=study.items.exclude(expected_support=""))
    counts = {"done": Count("pk", filter=Q(state=Assignment.State.DONE)), "all": Count("pk")}
    for team in teams:
        own = [batch.pk for batch in batches if batch.team_id == team.pk]
        counts[f"team_{team.pk}"] = Count("pk", filter=Q(batch__in=own))
    rows = live.values_list("item").annotate(**counts).order_by()
    states = {row[0]: row[1:] for row in rows}
    blank = (0,) * (2 + len(teams))

    index = once(lambda: ItemIndex(study))
    scopes = {}
    for place, team in enumerate(teams):
        if team.item_limit is not None and team.item_limit < items:
            started = {item for item, state in states.items() if state[2 + place]}
            is_settled = len(started) == team.item_limit
            scopes[place] = started if is_settled else index().scope(team.item_limit, started)
    extras = {}
    for place, team in enumerate(teams):
        if team.extra:
            started = {item for item, state in states.items() if state[2 + place] > team.overlap}
            extras[place] = index().extras(scopes.get(place, index().strata), team.extra, started)
    named = (item for chosen in (*scopes.values(), *extras.values()) for item in chosen)
    states |= {item: blank for item in named if item not in states}

    def wanted(item: int | None) -> tuple[int, ...]:
        """How many people each team gives an item."""
        return tuple(
            0
            if place in scopes and item not in scopes[place]
            else team.overlap + (item in extras.get(place, ()))
            for place, team in enumerate(teams)
        )

    usual = wanted(None)
    kinds = Counter((state, wanted(item) if scopes or extras else usual) for item, state in states.items())
    kinds[blank, usual] += max(items - len(states), 0)
    levels: Counter[tuple[int, int, int]] = Counter()
    missing: Counter[str] = Counter()
    for ((judgments, assigned, *held), people), size in (+kinds).items():
        needed = assigned
        for place, team in enumerate(teams):
            lack = max(people[place] - held[place], 0)
            needed += lack
            missing[team.name] += lack * size
        levels[max(needed, 1), judgments, assigned] += size
    return Coverage(
        [CoverageLevel(*level, size) for level, size in sorted(levels.items(), reverse=True)], dict(+missing)
    )
