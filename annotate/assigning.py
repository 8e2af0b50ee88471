"""Giving work to people, and taking it back."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from datetime import date
from random import Random
from typing import NamedTuple

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.formats import date_format

from accounts.models import User
from annotate.batches import Stock, Written, write_batch
from annotate.items import newest_item_id
from annotate.models import Assignment, Batch, Study, Team
from annotate.progress import progress_of
from annotate.spreading import Need, spread
from annotate.staging import changing
from annotate.studies import refuse_finished
from common.db import turn
from common.names import find
from wherefrom.chunks import chunks
from wherefrom.errors import Refusal

DEFAULT_OVERLAP = 3
MOVES_A_TURN = 2000


class Given(NamedTuple):
    assignments: int
    people: int

    @property
    def message(self) -> str:
        if not self.assignments:
            return "Nothing to add: these items already have their people."
        who = "1 person" if self.people == 1 else f"{self.people:,} people"
        return f"Made {self.assignments:,} assignment{'s' * (self.assignments > 1)} for {who}."


def find_people(names: Iterable[str] = (), groups: Iterable[str] = ()) -> list[User]:
    people = [find(User.objects.all(), name, "username") for name in map(str.strip, names) if name]
    for group in filter(None, map(str.strip, groups)):
        members = list(User.objects.filter(group=group, is_active=True)) if group.isprintable() else []
        if not members:
            raise Refusal(f"Nobody active is in a group named {group!r}.")
        people += members
    return people


def assign(
    study: Study,
    people: Iterable[User],
    overlap: int = DEFAULT_OVERLAP,
    *,
    items: int | None = None,
    due: date | None = None,
) -> Given:
    """See that every item, or `items` of them, is with `overlap` of these people. Opens a new study."""
    people = _available(people)
    if not people:
        raise Refusal("Choose at least one person.")
    if not 1 <= overlap <= len(people):
        raise Refusal(
            f"An overlap of {overlap} is not possible: with the people chosen it is 1 to {len(people)}."
        )
    if items is not None and not 0 < items < 2**31:
        raise Refusal("The number of items must be at least 1, and less than two billion.")
    with changing(study):
        refuse_finished(study)
        earlier = _teams_within(study, set(people))
        batches, made = _share_out(study, people, earlier, overlap, items, due)
        with transaction.atomic():
            team = Team.objects.create(
                study=study, overlap=overlap, item_limit=items, newest_item_id=newest_item_id(study)
            )
            team.people.set(people)
            Batch.objects.filter(team__in=earlier).update(team=team)
            Team.objects.filter(pk__in=[old.pk for old in earlier]).delete()
            _publish(study, {team: batches})
    return Given(made, len(batches))


def top_up(study: Study, *, due: date | None = None) -> Given:
    """Share out new items as earlier calls did. People whose work was moved get none, and their heirs do."""
    with changing(study):
        refuse_finished(study)
        if not (teams := _teams(study)):
            raise Refusal("Nobody has been assigned yet, so there is nothing to top up.")
        batches: dict[Team | None, list[Written]] = {}
        total, progress = 0, progress_of(study)
        for team in teams:
            batches[team], made = _share_out(
                study, progress.workforce(team), [team], team.overlap, team.item_limit, due
            )
            total += made
        _publish(study, batches)
        study.teams.update(newest_item_id=newest_item_id(study))
    return Given(total, len({batch.annotator_id for written in batches.values() for batch, _ in written}))


def move_work(study: Study, person: User, heirs: Iterable[User]) -> str:
    """Take back a person's unfinished items and share them among `heirs`, if there are any."""
    heirs = list(heirs)
    if set(heirs) == {person}:
        raise Refusal(f"{person} cannot take over their own work.")
    heirs = _available(set(heirs) - {person})
    with changing(study):
        refuse_finished(study)
        stock = Stock(study)
        unfinished = study.assignments.filter(annotator=person, state__in=Assignment.UNFINISHED)
        sources = dict(unfinished.values_list("item", "batch"))
        real = [item for item in sources if item in stock.strata]
        holders = _holders(study.assignments.filter(annotator__in=heirs))
        if heirs and (stuck := sum(len(holders[item]) == len(heirs) for item in real)):
            raise Refusal(
                f"Everyone chosen already has {stuck:,} of these items, and nobody judges an item twice. "
                "Choose someone else as well."
            )
        needs = (Need(item, arms, int(item in sources), holders[item]) for item, arms in stock.strata.items())
        shares = spread(needs, [heir.pk for heir in heirs], Random(f"{study.seed} move"))
        heir_of = {item: heir for heir in heirs for item in shares.get(heir.pk, ())}
        moved = 0
        for source in Batch.objects.filter(pk__in=set(sources.values())).order_by("pk"):
            for items in chunks((item for item in sources if sources[item] == source.pk), MOVES_A_TURN):
                moved += _move(stock, source, unfinished.filter(item__in=items), heir_of)
    return f"{'Moved' if heirs else 'Took back'} {moved:,} unfinished item{'s' * (moved != 1)} from {person}."


def set_due(study: Study, due: date | None, people: Collection[User] = ()) -> str:
    """Set or clear the due date of everyone's batches, or of these people's."""
    (study.batches.filter(annotator__in=people) if people else study.batches.all()).update(due=due)
    return f"Due on {date_format(due, 'j M Y')}." if due else "The due date is cleared."


def _move(stock: Stock, source: Batch, unfinished: QuerySet[Assignment], heir_of: dict[int, User]) -> int:
    """Withdraws and gives in one transaction, so an answer arriving meanwhile keeps the overlap exact."""
    with turn():
        items = list(unfinished.select_for_update().order_by("pk").values_list("item", flat=True))
        unfinished.update(state=Assignment.State.WITHDRAWN)
        shares = defaultdict(list)
        for item in items:
            if item in heir_of:
                shares[heir_of[item]].append(item)
        due = source.due if source.due and source.due >= timezone.localdate() else None
        batches = [write_batch(stock, heir, share, due) for heir, share in shares.items()]
        _publish(stock.study, {source.team: batches})
    return sum(item in stock.strata for item in items)


def _available(people: Iterable[User]) -> list[User]:
    people = sorted(set(people), key=lambda person: person.username)
    if inactive := [person for person in people if not person.is_active]:
        raise Refusal(f"{inactive[0]} is inactive and cannot judge. Make them active under People first.")
    return people


def _teams(study: Study) -> list[Team]:
    return list(study.teams.prefetch_related("people").order_by("pk"))


def _teams_within(study: Study, named: set[User]) -> list[Team]:
    """The teams that a call replaces: it names all their first members, or all those still at work."""
    progress = progress_of(study)
    return [
        team
        for team in _teams(study)
        if set(team.people.all()) <= named or set() < set(progress.workforce(team)) <= named
    ]


def _holders(assignments: QuerySet[Assignment]) -> dict[int, set[int]]:
    holders = defaultdict(set)
    live = assignments.exclude(state=Assignment.State.WITHDRAWN)
    for item, person in live.values_list("item", "annotator").iterator(10_000):
        holders[item].add(person)
    return holders


def _share_out(
    study: Study, people: list[User], teams: list[Team], overlap: int, limit: int | None, due: date | None
) -> tuple[list[Written], int]:
    """Write hidden batches that bring each item up to the overlap, and count their assignments."""
    stock, random = Stock(study), Random(f"{study.seed} spread")
    everything = Batch.with_hidden.filter(study=study)
    counted = everything.filter(annotator__in=people) | everything.filter(team__in=teams)
    holders = _holders(Assignment.objects.filter(batch__in=counted))
    chosen: Collection[int] = stock.strata
    if limit is not None:
        chosen = stock.first(limit, [item for item in stock.strata if item in holders])
    needs = [
        Need(item, arms, overlap - len(holders.get(item, ())) if item in chosen else 0, holders.get(item, ()))
        for item, arms in stock.strata.items()
    ]
    shares = spread(needs, [person.pk for person in people], random)
    made = sum(map(len, shares.values()))
    if made < sum(max(need.copies, 0) for need in needs):
        raise Refusal(
            f"Too few people are left for an overlap of {overlap}. Assign again, naming who takes part now."
        )
    return [write_batch(stock, p, shares[p.pk], due) for p in people if p.pk in shares], made


@transaction.atomic
def _publish(study: Study, written: dict[Team | None, list[Written]]) -> None:
    for team, batches in written.items():
        for batch, returning in batches:
            for ids in chunks(returning, 900):
                Assignment.objects.filter(pk__in=ids).update(batch=batch, state=Assignment.State.PENDING)
        Batch.with_hidden.filter(pk__in=[batch.pk for batch, _ in batches]).update(published=True, team=team)
    if study.state == Study.State.DRAFT:
        study.state = Study.State.OPEN
        study.save(update_fields=["state"])
