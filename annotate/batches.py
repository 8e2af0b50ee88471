"""Writes one person's share as a batch: blind in order, with the check items mixed in."""

from collections import defaultdict
from collections.abc import Collection
from datetime import date
from functools import cached_property
from random import Random
from typing import NamedTuple

from django.db.models import Max

from accounts.models import User
from annotate.checks import choose_checks
from annotate.labels import Pick
from annotate.models import Assignment, Batch, Item, Placement, Study, Team
from annotate.models.work import new_token
from annotate.spreading import FAR_ENOUGH, keep_apart, level_order, lot
from common.db import insert_rows
from wherefrom.chunks import chunks
from wherefrom.stats.planning import extra_items


class ItemIndex:
    """A study's items, as far as assigning needs to know them."""

    def __init__(
        self, study: Study, among: Collection[int] | None = None, unlike: Collection[str] | None = None
    ) -> None:
        """One person's claim needs only the items `among` these, and check items `unlike` these sentences."""
        self.study, self.unlike = study, unlike
        items, placements = study.items.all(), Placement.objects.filter(arm__study=study)
        if among is not None:
            items, placements = Item.objects.filter(pk__in=among), Placement.objects.filter(item__in=among)
        self.keys: dict[int, str] = dict(items.values_list("pk", "key"))
        strata: dict[int, tuple[int, ...]] = defaultdict(tuple)
        for item, arm in placements.order_by("item_id", "arm_id").values_list("item", "arm"):
            strata[item] += (arm,)
        # The arms of each item that counts.
        self.strata = dict(strata)

    @cached_property
    def checks(self) -> list[int]:
        """Stored on first use, which a dry run never reaches."""
        checks = choose_checks(self.study, self.unlike)
        self.keys |= {item.pk: item.key for item in checks}
        return [item.pk for item in checks]

    def scope(self, limit: int | None, started: Collection[int]) -> Collection[int]:
        """A team's items: all, or `limit` that are level across arms, those already started first."""
        if limit is None:
            return self.strata
        order = level_order(self.strata, self.keys, self.study.seed)
        return set(sorted(order, key=lambda item: item not in started)[:limit])

    def extras(self, scope: Collection[int], percent: int, started: Collection[int]) -> set[int]:
        """The random part of a team's items that gets one person more, those already started first."""

        def place(item: int) -> tuple[bool, bytes, int]:
            return item not in started, lot(self.study.seed, f"extra {self.keys[item]}"), item

        return set(sorted(scope, key=place)[: extra_items(len(scope), percent)]) if percent else set()


class HiddenBatch(NamedTuple):
    batch: Batch
    # Withdrawn assignments that go back to their person when the batch is published.
    returning: list[int]

    def publish(self, team: Team | None) -> None:
        for ids in chunks(self.returning, 900):
            Assignment.objects.filter(pk__in=ids).update(batch=self.batch, state=Assignment.State.PENDING)
        self.batch.team = team
        self.batch.publish()


def write_batch(
    index: ItemIndex, person: User, items: list[int], due: date | None, pick: str = Pick.RANDOM
) -> HiddenBatch:
    study = index.study
    theirs = study.assignments.filter(annotator=person)
    withdrawn = dict(theirs.filter(state=Assignment.State.WITHDRAWN).values_list("item", "pk"))
    seen = set(theirs.filter(item__in=index.checks).values_list("item", flat=True)) - withdrawn.keys()
    items = items + [check for check in index.checks if check not in seen]
    last = theirs.aggregate(last=Max("position"))["last"]
    start = 0 if last is None else last + 1
    recent = theirs.filter(position__gte=start - FAR_ENOUGH).order_by("position")
    order = keep_apart(
        {item: index.keys[item] for item in items if item not in withdrawn},
        Random(f"{study.seed} {person.username} {start}"),
        [index.keys[item] for item in recent.values_list("item", flat=True)],
    )
    batch = Batch.objects.create(
        study=study, annotator=person, group=person.group, due=due, pick=pick, published=False
    )
    insert_rows(
        Assignment,
        ("study", "batch", "annotator", "item", "position", "token"),
        ((study.pk, batch.pk, person.pk, item, at, new_token()) for at, item in enumerate(order, start)),
    )
    return HiddenBatch(batch, [withdrawn[item] for item in items if item in withdrawn])
