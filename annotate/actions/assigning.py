"""Giving work to teams, and taking it back. With `dry_run`, an action only says what it would do."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from datetime import date
from random import Random
from typing import TypedDict, Unpack

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.formats import date_format

from accounts.models import User
from annotate.actions.staging import changing
from annotate.actions.studies import refuse_finished
from annotate.allocation import Allocation, Demand, allocate, holders_of, outlook
from annotate.batches import HiddenBatch, ItemIndex, write_batch
from annotate.hunting import hunt
from annotate.labels import Pick
from annotate.models import Assignment, Batch, Membership, Study, Team
from annotate.options import DEFAULT_OVERLAP, TeamOptions
from annotate.progress import standing_work
from annotate.spreading import Need, spread
from annotate.supplement import supplement
from annotate.teams import (
    Lineup,
    Part,
    by_name,
    check_team_name,
    find_lineup,
    lineup_meant,
    lineups_of,
    names_all,
    short_list,
)
from common.db import turn
from wherefrom.chunks import chunks
from wherefrom.errors import Refusal
from wherefrom.text.counts import counted

MOVES_A_TURN = 2000


class TeamChanges(TypedDict, total=False):
    name: str
    members: list[User]
    stand_ins: list[User]
    overlap: int
    extra: int
    # None for every item.
    items: int | None


def assign(
    study: Study,
    people: Iterable[User],
    overlap: int | None = None,
    *,
    extra: int = 0,
    items: int | None = None,
    team: str = "",
    pick: str = Pick.RANDOM,
    due: date | None = None,
    dry_run: bool = False,
) -> Allocation:
    """See that every item, or `items` of them, is with `overlap` of these people's team. Opens a draft."""
    people, is_hunt = _available(people), TeamOptions(pick=pick).pick == Pick.LIKELY_REFUTED
    if overlap is None:
        overlap = 1 if is_hunt else DEFAULT_OVERLAP
    _check_size(people, overlap, items, extra)
    if is_hunt:
        if not items or team or extra:
            raise Refusal("Likely refutations take a number of items, and no team or extra share.")
        return _assign_hunt(study, people, overlap, items, due, dry_run)
    with changing(study):
        refuse_finished(study)
        lineups = lineups_of(study)
        lineup = lineup_meant(study, lineups, people, team)
        # Naming some of a team never makes the whole team do less.
        if names_all(lineup, people) or (items is None and overlap >= lineup.team.overlap):
            lineup.team.overlap, lineup.team.item_limit, lineup.team.extra = overlap, items, extra
        allocation = allocate(
            study, [Demand(lineup, people, overlap, items, _teamless(study, people), extra)]
        )
        # Repeating an old call brings nobody back: someone who left returns only with work.
        staying_out = set(lineup.former) - {share.person for share in allocation.shares}
        joining = set(people) if team else set(people) - staying_out - set(lineup.stand_ins)
        lineup.parts |= dict.fromkeys(joining, Part.MEMBER)
        allocation.notes += _changes(lineup, lineups)
        if not dry_run:
            _store(allocation, due, lineup)
    return allocation


def top_up(study: Study, *, due: date | None = None, dry_run: bool = False) -> Allocation:
    """Bring every team's items up to its overlap."""
    with changing(study):
        refuse_finished(study)
        if not (lineups := lineups_of(study)):
            raise Refusal("Nobody has been assigned yet, so there is nothing to top up.")
        allocation = allocate(study, [_whole(lineup) for lineup in lineups])
        if not dry_run:
            _store(allocation, due)
    return allocation


def change_team(
    study: Study, team: str, *, dry_run: bool = False, **changes: Unpack[TeamChanges]
) -> Allocation:
    """Change a team, and give it the items that it then lacks. Nothing is taken back."""
    with changing(study):
        refuse_finished(study)
        lineups = lineups_of(study)
        lineup = find_lineup(study, lineups, team)
        row, before = lineup.team, lineup.people(Part.MEMBER, Part.STAND_IN)
        row.name = check_team_name(study, changes.get("name", row.name))
        if any(other.team.name == row.name for other in lineups if other is not lineup):
            raise Refusal(f"{study} already has a team named {row.name!r}.")
        row.overlap, row.item_limit = (
            changes.get("overlap", row.overlap),
            changes.get("items", row.item_limit),
        )
        row.extra = changes.get("extra", row.extra)
        members = _available(changes["members"]) if "members" in changes else lineup.members
        stand_ins = _available(changes["stand_ins"]) if "stand_ins" in changes else lineup.stand_ins
        for part, people in ((Part.FORMER, before), (Part.STAND_IN, stand_ins), (Part.MEMBER, members)):
            lineup.parts |= dict.fromkeys(people, part)
        demand = _whole(lineup)._replace(adopted=_teamless(study, members))
        _check_size(demand.people, row.overlap, row.item_limit, row.extra)
        allocation = allocate(study, [demand])
        allocation.notes += _changes(lineup, lineups)
        allocation.notes += _work_kept(row, set(before).intersection(lineup.former))
        if not dry_run:
            _store(allocation, None, lineup)
    return allocation


def remove_team(study: Study, team: str, *, dry_run: bool = False) -> str:
    with changing(study):
        refuse_finished(study)
        lineup = find_lineup(study, lineups_of(study), team)
        kept = _work_kept(lineup.team, lineup.parts)
        if not dry_run:
            lineup.team.delete()
    verb = "This removes" if dry_run else "Removed"
    return " ".join([f"{verb} {lineup.team}. It gets no new items, and its judgments stay.", *kept])


def move_work(study: Study, person: User, recipients: Iterable[User], *, dry_run: bool = False) -> str:
    """Take a person out of their teams, and share their unfinished items among `recipients`, if any."""
    recipients = set(recipients)
    if person.is_participant:
        raise Refusal(f"{person} is in a crowd. Take back their items, and the next to join gets them.")
    if recipients == {person}:
        raise Refusal(f"{person} cannot take over their own work.")
    recipients = _available(recipients - {person})
    with changing(study):
        refuse_finished(study)
        _refuse_excluded(study, recipients)
        index = ItemIndex(study)
        unfinished = study.assignments.filter(annotator=person, state__in=Assignment.UNFINISHED)
        sources = dict(unfinished.values_list("item", "batch"))
        real = {item for item in sources if item in index.strata}
        recipient_of = _recipients_of(index, real, recipients)
        batches = Batch.objects.filter(pk__in=set(sources.values())).select_related("team").order_by("pk")
        lineups = _succeed(lineups_of(study), person, recipients, {batch.team for batch in batches})
        if dry_run:
            return " ".join([*_move_outlook(index, person, real, recipient_of), *map(str, lineups)])
        with transaction.atomic():
            for lineup in lineups:
                _save(lineup)
        moved = 0
        for source in batches:
            for items in chunks((item for item in sources if sources[item] == source.pk), MOVES_A_TURN):
                moved += _move(index, source, unfinished.filter(item__in=items), recipient_of)
    done = f"{'Moved' if recipients else 'Took back'} {counted(moved, 'unfinished item')} from {person}."
    return " ".join([done, *map(str, lineups)])


def set_due(study: Study, due: date | None, people: Collection[User] = ()) -> str:
    """Set or clear the due date of everyone's batches, or of these people's."""
    (study.batches.filter(annotator__in=people) if people else study.batches.all()).update(due=due)
    return f"Due on {date_format(due, 'j M Y')}." if due else "The due date is cleared."


def _assign_hunt(
    study: Study, people: list[User], overlap: int, items: int, due: date | None, dry_run: bool
) -> Allocation:
    with changing(study):
        refuse_finished(study)
        _refuse_excluded(study, people)
        allocation = hunt(study, people, overlap, items)
        if not dry_run:
            _store(allocation, due)
    return allocation


def _available(people: Iterable[User]) -> list[User]:
    people = by_name(people)
    if inactive := [person for person in people if not person.is_active]:
        raise Refusal(f"{inactive[0]} is inactive and cannot judge. Make them active under People first.")
    return people


def _refuse_excluded(study: Study, people: Iterable[User]) -> None:
    excluded = supplement().excluded(study)
    if person := next((person for person in people if person.pk in excluded), None):
        raise Refusal(f"{person} is excluded from the results of {study}, so their answers would not count.")


def _check_size(people: Collection[User], overlap: int, items: int | None, extra: int) -> None:
    if not people:
        raise Refusal("Choose at least one person.")
    if not 1 <= overlap <= len(people):
        raise Refusal(
            f"An overlap of {overlap} is not possible: with the people chosen it is 1 to {len(people)}."
        )
    TeamOptions(overlap=overlap, items=items, extra=extra)
    if extra and overlap == len(people):
        raise Refusal(f"Giving some items one person more takes at least {overlap + 1} people.")


def _whole(lineup: Lineup) -> Demand:
    people = [person for person in lineup.people(Part.MEMBER, Part.STAND_IN) if person.is_active]
    return Demand(lineup, people, lineup.team.overlap, lineup.team.item_limit, extra=lineup.team.extra)


def _teamless(study: Study, people: Collection[User]) -> set[int]:
    batches = study.batches.filter(team=None, annotator__in=people).exclude(pick=Pick.LIKELY_REFUTED)
    return set(batches.values_list("pk", flat=True))


def _changes(lineup: Lineup, lineups: list[Lineup]) -> list[str]:
    others = [other for other in lineups if other.team not in (lineup.team, *lineup.merged)]
    notes = [f"{team} becomes part of {lineup.team}." for team in lineup.merged]
    for other in others:
        if leaving := by_name(set(other.members).intersection(lineup.members)):
            notes.append(f"No longer in {other.team}: {short_list(leaving)}.")
    besides = [f"That is on top of {short_list(other.team for other in others)}."] if others else []
    return [*notes, str(lineup), *besides]


def _work_kept(team: Team, people: Iterable[User]) -> list[str]:
    theirs = team.batches.filter(annotator__in=people, assignments__state__in=Assignment.UNFINISHED)
    names = sorted(set(theirs.values_list("annotator__username", flat=True)))
    return [f"Unfinished items stay with {short_list(names)} until you move their work."] if names else []


def _recipients_of(index: ItemIndex, items: set[int], recipients: list[User]) -> dict[int, User]:
    theirs = index.study.assignments.filter(annotator__in=recipients)
    holders = holders_of(theirs.exclude(state=Assignment.State.WITHDRAWN).values_list("item", "annotator"))
    if recipients and (stuck := sum(len(holders[item]) == len(recipients) for item in items)):
        raise Refusal(
            f"Everyone chosen already has {stuck:,} of these items, and nobody judges an item twice. "
            "Choose someone else as well."
        )
    needs = (Need(item, arms, int(item in items), holders[item]) for item, arms in index.strata.items())
    shares = spread(needs, [person.pk for person in recipients], Random(f"{index.study.seed} move"))
    return {item: person for person in recipients for item in shares.get(person.pk, ())}


def _succeed(
    lineups: list[Lineup], leaver: User, recipients: list[User], with_work: set[Team | None]
) -> list[Lineup]:
    """The teams that a move changes. A recipient who has a team stays in it, and only stands in."""
    placed = {member for lineup in lineups for member in lineup.members}
    changed = [
        lineup
        for lineup in lineups
        if lineup.parts.get(leaver, Part.FORMER) != Part.FORMER or lineup.team in with_work
    ]
    for lineup in sorted(changed, key=lambda lineup: lineup.parts.get(leaver) != Part.MEMBER):
        for person in set(recipients).difference(lineup.members):
            lineup.parts[person] = Part.STAND_IN if person in placed else Part.MEMBER
        lineup.parts[leaver] = Part.FORMER
        placed.update(recipients)
    return changed


def _move_outlook(
    index: ItemIndex, leaver: User, items: set[int], recipient_of: dict[int, User]
) -> list[str]:
    loads = Counter(recipient_of.values())
    work = f"{counted(len(items), 'unfinished item')} from {leaver}"
    shares = short_list(f"{person} {loads[person]:,}" for person in by_name(loads))
    live = standing_work(index.study, supplement().excluded(index.study))
    people = Counter(live.values_list("item", flat=True).iterator(10_000))
    people.subtract(items - recipient_of.keys())
    opening = f"This moves {work}: {shares}." if loads else f"This takes back {work}."
    return [opening, outlook(Counter(people[item] for item in index.strata))]


def _move(index: ItemIndex, source: Batch, unfinished: QuerySet[Assignment], to: dict[int, User]) -> int:
    """Withdraws and gives in one transaction, so an answer arriving meanwhile keeps the overlap exact."""
    with turn():
        items = list(unfinished.select_for_update().order_by("pk").values_list("item", flat=True))
        unfinished.update(state=Assignment.State.WITHDRAWN)
        shares = defaultdict(list)
        for item in items:
            if item in to:
                shares[to[item]].append(item)
        due = source.due if source.due and source.due >= timezone.localdate() else None
        for person, share in shares.items():
            write_batch(index, person, share, due, source.pick).publish(source.team)
    return sum(item in index.strata for item in items)


def _store(allocation: Allocation, due: date | None, changed: Lineup | None = None) -> None:
    study = allocation.index.study
    written: list[tuple[HiddenBatch, Team | None]] = []
    for lineup, person, items in allocation.shares:
        pick = Pick.RANDOM if lineup else Pick.LIKELY_REFUTED
        written.append(
            (write_batch(allocation.index, person, items, due, pick), lineup.team if lineup else None)
        )
    with transaction.atomic():
        if changed:
            _save(changed)
            study.batches.filter(pk__in=allocation.adopted).update(team=changed.team)
        for batch, team in written:
            batch.publish(team)
        for lineup, person, items in allocation.reused:
            both = study.batches.create(
                team=lineup.team if lineup else None,
                annotator=person,
                group=person.group,
                due=due,
                pick=Pick.BOTH,
            )
            for chunk in chunks(items, 900):
                study.assignments.filter(annotator=person, item__in=chunk).update(batch=both)
        if study.state == Study.State.DRAFT:
            study.state = Study.State.OPEN
            study.save(update_fields=["state"])
    allocation.is_stored = True


def _save(lineup: Lineup) -> None:
    team = lineup.team
    team.save()
    Batch.objects.filter(team__in=lineup.merged).update(team=team)
    Team.objects.filter(pk__in=[merged.pk for merged in lineup.merged]).delete()
    elsewhere = Membership.objects.filter(
        team__study=team.study_id, user__in=lineup.members, part=Part.MEMBER
    )
    elsewhere.exclude(team=team).update(part=Part.FORMER)
    Membership.objects.bulk_create(
        [Membership(team=team, user=person, part=part) for person, part in lineup.parts.items()],
        update_conflicts=True,
        unique_fields=["team", "user"],
        update_fields=["part"],
    )
