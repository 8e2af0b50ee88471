"""Works out who would get which items, so that an action can be shown before it is done."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple

from accounts.models import User
from annotate.batches import ItemIndex
from annotate.labels import Pick
from annotate.models import Assignment, Study
from annotate.progress import standing_work
from annotate.spreading import Need, spread
from annotate.supplement import supplement
from annotate.teams import Lineup, by_name, short_list
from wherefrom.errors import Refusal
from wherefrom.text.counts import counted

# The people who have each item.
Holders = dict[int, set[int]]


class Demand(NamedTuple):
    """Bring a team's items up to an overlap, from among some of its people."""

    lineup: Lineup
    people: Sequence[User]
    overlap: int
    item_limit: int | None
    # Batches in no team, such as imported judgments, that count for this one from now on.
    adopted: Collection[int] = ()
    # The percentage of the items that get one person more.
    extra: int = 0


class Portion(NamedTuple):
    # None for likely refutations, which count towards no team's overlap.
    lineup: Lineup | None
    person: User
    items: list[int]


@dataclass
class Allocation:
    index: ItemIndex
    shares: list[Portion] = field(default_factory=list)
    # What people have as likely refutations, and a random draw now needs from them too.
    reused: list[Portion] = field(default_factory=list)
    # How many items are left with each number of people.
    overlaps: Counter[int] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)
    adopted: Collection[int] = ()
    is_stored: bool = False

    @property
    def assignments(self) -> int:
        return sum(len(share.items) for share in self.shares)

    @property
    def message(self) -> str:
        loads: Counter[User] = Counter()
        for share in self.shares:
            loads[share.person] += len(share.items)
        work = f"{counted(self.assignments, 'assignment')} for {counted(len(loads), 'person', 'people')}"
        if not loads:
            opening = "Nothing to add: these items already have their people."
        elif self.is_stored:
            opening = f"Made {work}."
        else:
            opening = f"This makes {work}: {short_list(f'{who} {loads[who]:,}' for who in by_name(loads))}."
        return " ".join([opening, *self.notes, *([] if self.is_stored else [outlook(self.overlaps)])])


def outlook(overlaps: Counter[int]) -> str:
    parts = (
        f"{counted(items, 'item')} with {counted(people, 'person', 'people') if people else 'nobody'}"
        for people, items in sorted(overlaps.items(), reverse=True)
    )
    return f"That leaves {', '.join(parts)}."


def holders_of(assignments: Iterable[tuple[int, int]]) -> Holders:
    holders = defaultdict(set)
    for item, person in assignments:
        holders[item].add(person)
    return holders


def allocate(study: Study, demands: Sequence[Demand]) -> Allocation:
    """Only work done for a team counts towards its overlap, and nobody gets an item that they have."""
    allocation = Allocation(index := ItemIndex(study), adopted=[pk for d in demands for pk in d.adopted])
    excluded = supplement().excluded(study)
    if idle := by_name(person for each in demands for person in each.people if person.pk in excluded):
        allocation.notes.append(f"Excluded from the results, and so given nothing: {short_list(idle)}.")
    demands = [each._replace(people=[p for p in each.people if p not in idle]) for each in demands]
    everyone, by_team = _holdings(study, demands, excluded)
    untouched = {item for item in index.strata if not everyone.get(item)}
    scopes = [index.scope(d.item_limit, held) for d, held in zip(demands, by_team, strict=True)]
    wanted = [_wanted(index, *each) for each in zip(demands, by_team, scopes, strict=True)]
    allocation.reused = [
        share for each in zip(demands, by_team, wanted, strict=True) for share in _reuse(*each)
    ]
    # Members go first in every team, so that a stand-in's own team never finds them taken.
    for standing_in in (False, True):
        for demand, held, sizes in zip(demands, by_team, wanted, strict=True):
            spare = set(demand.lineup.stand_ins)
            if not (people := {p.pk: p for p in demand.people if (p in spare) == standing_in}):
                continue
            needs = (
                Need(item, arms, sizes.get(item, 0) - len(has), has, everyone.get(item, ()))
                for item, arms in index.strata.items()
                for has in [held.get(item, ())]
            )
            given = spread(needs, list(people), Random(f"{study.seed} spread"))
            allocation.shares += [
                Portion(demand.lineup, people[pk], given[pk]) for pk in people if pk in given
            ]
            for pk, items in given.items():
                for item in items:
                    held[item].add(pk)
                    everyone[item].add(pk)
    for demand, held, sizes in zip(demands, by_team, wanted, strict=True):
        if short := {item for item, size in sizes.items() if len(held.get(item, ())) < size}:
            allocation.notes.append(_shortfall(demand, short, untouched))
    allocation.overlaps.update(len(everyone.get(item, ())) for item in index.strata)
    return allocation


def _wanted(index: ItemIndex, demand: Demand, held: Holders, scope: Collection[int]) -> dict[int, int]:
    """How many of the team each of its items needs."""
    started = {item for item, people in held.items() if len(people) > demand.overlap}
    extras = index.extras(scope, demand.extra, started)
    return {item: demand.overlap + (item in extras) for item in scope}


def _reuse(demand: Demand, held: Holders, wanted: dict[int, int]) -> list[Portion]:
    """Passing over an item because its judge has already hunted it would take refutations out of the draw."""
    people, shares = {person.pk: person for person in demand.people}, defaultdict(list)
    hunted = Assignment.objects.filter(
        batch__in=demand.lineup.team.study.batches.filter(pick=Pick.LIKELY_REFUTED, annotator__in=people)
    ).exclude(state=Assignment.State.WITHDRAWN)
    for item, person in hunted.order_by("pk").values_list("item", "annotator"):
        if len(held.get(item, ())) < wanted.get(item, 0):
            held[item].add(person)
            shares[person].append(item)
    return [Portion(demand.lineup, people[person], items) for person, items in shares.items()]


def _holdings(
    study: Study, demands: Sequence[Demand], excluded: Collection[int]
) -> tuple[Holders, list[Holders]]:
    """Who has each item at all, and who has it for each demand's team."""
    everyone: Holders = defaultdict(set)
    by_team: list[Holders] = [defaultdict(set) for _ in demands]
    places: dict[int, Holders] = {}
    teams = dict(study.batches.values_list("pk", "team"))
    for demand, held in zip(demands, by_team, strict=True):
        own = {team.pk for team in (demand.lineup.team, *demand.lineup.merged) if team.pk}
        places |= {batch: held for batch, team in teams.items() if team in own or batch in demand.adopted}
    live = standing_work(study, excluded)
    for item, person, batch in live.values_list("item", "annotator", "batch").iterator(10_000):
        everyone[item].add(person)
        if batch in places:
            places[batch][item].add(person)
    return everyone, by_team


def _shortfall(demand: Demand, short: set[int], untouched: set[int]) -> str:
    """Work that was given earlier is no reason to hold up new items. Too small a team is."""
    team = demand.lineup.team
    if len(demand.people) < demand.overlap or short & untouched:
        raise Refusal(
            f"Too few people are left in {team} for an overlap of {demand.overlap + bool(demand.extra)}. "
            "Edit the team to add people or lower its overlap, or remove it."
        )
    return (
        f"{team} stays short on {counted(len(short), 'item')}, which its people already have from "
        "another team. Add someone to it."
    )
