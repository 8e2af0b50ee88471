"""The pool of seats: one for each judgment that the crowd owes, laid out so that a claim reads only a few."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import timedelta
from typing import NamedTuple

from django.db.models import Count, Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from annotate.batches import ItemIndex
from annotate.models import Assignment, Crowd, Item, Judgment, Participant, Seat, Study
from annotate.spreading import level_order
from common.db import insert_rows


class SeatOffer(NamedTuple):
    """A seat, with what tells the versions of its sentence."""

    seat: int
    item: int
    key: str
    summary: str


def lay_seats(crowd: Crowd) -> None:
    """Store the seats that the crowd's items lack. A participant can arrive meanwhile.

    Nobody takes two seats of one sentence, so the sentences with most seats left must go first, or the last
    people would find nothing to take. Versions rotate from one sentence to the next, to mix a person's arms.
    """
    index, team = ItemIndex(crowd.study), crowd.team
    laid = Counter(dict(crowd.seats.values_list("item").annotate(n=Count("*")).order_by()))
    scope = index.scope(team.item_limit, laid)
    extras = index.extras(scope, team.extra, {item for item, count in laid.items() if count > team.overlap})
    versions = defaultdict(list)
    for item in level_order(index.strata, index.keys, crowd.study.seed):
        if item in scope:
            versions[index.keys[item]].append(item)
    rows, sizes = [], []
    for place, items in enumerate(versions.values()):
        items.sort(key=index.strata.__getitem__)
        first = place % len(items)
        lacking = [
            (item, number)
            for number in range(team.overlap + 1)
            for item in items[first:] + items[:first]
            if laid[item] <= number < team.overlap + (item in extras)
        ]
        rows += [(crowd.pk, *seat, len(lacking) - at) for at, seat in enumerate(lacking)]
        sizes.append(len(lacking) + sum(laid[item] for item in items))
    insert_rows(Seat, ("crowd", "item", "number", "turn"), rows)
    crowd.people_needed = max(-(-sum(sizes) // crowd.items_each), *sizes, 0)
    crowd.save(update_fields=["people_needed"])


def free_seats(crowd: Crowd) -> QuerySet[Seat]:
    return crowd.seats.filter(assignment=None)


def claimable_seats(crowd: Crowd) -> QuerySet[Seat]:
    """Those that are free, or that the next claim takes back from someone who has left."""
    gone = abandoned(crowd).values("user")
    if not gone.exists():
        return free_seats(crowd)
    left = Assignment.objects.filter(
        study=crowd.study_id, annotator__in=gone, state__in=Assignment.UNFINISHED
    )
    return crowd.seats.filter(Q(assignment=None) | Q(assignment__in=left))


def choose(seats: QuerySet[Seat], count: int, seen: Iterable[Item] = ()) -> list[SeatOffer]:
    """The first `count` seats that repeat no sentence: neither each other's, nor that of an item seen."""
    seen = list(seen)
    keys, summaries = {item.key for item in seen}, {item.summary for item in seen}
    rows = seats.order_by("-turn", "pk").values_list("pk", "item", "item__key", "item__summary")
    chosen: list[SeatOffer] = []
    start, size = 0, 2 * count
    while len(chosen) < count and (page := list(rows[start : start + size])):
        for offer in map(SeatOffer._make, page):
            if len(chosen) < count and offer.key not in keys and offer.summary not in summaries:
                chosen.append(offer)
                keys.add(offer.key)
                summaries.add(offer.summary)
        start, size = start + size, 2 * size
    return chosen


def at_work(crowd: Crowd) -> QuerySet[Participant]:
    return _with_work(crowd).exclude(pk__in=abandoned(crowd))


def abandoned(crowd: Crowd) -> QuerySet[Participant]:
    """Those who hold unfinished items, and have neither claimed nor answered any within the time allowed."""
    if crowd.study.state != Study.State.OPEN:
        return crowd.participants.none()
    since = timezone.now() - timedelta(minutes=crowd.minutes)
    answers = Judgment.objects.filter(
        assignment__study=crowd.study_id, assignment__annotator=OuterRef("user"), judged_at__gt=since
    )
    return _with_work(crowd).filter(~Exists(answers), started_at__lte=since)


def _with_work(crowd: Crowd) -> QuerySet[Participant]:
    theirs = Assignment.objects.filter(study=crowd.study_id, annotator=OuterRef("user"))
    return crowd.participants.filter(
        Exists(theirs.filter(state__in=Assignment.UNFINISHED)), is_released=False
    )
