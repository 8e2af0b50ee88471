"""Who is in which team, and which team a list of names means. Nothing here is stored."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from itertools import count

from accounts.models import User
from annotate.models import Membership, Study, Team
from common.names import find
from wherefrom.errors import Refusal
from wherefrom.text.counts import listing
from wherefrom.text.names import check_name

Part = Membership.Part


@dataclass
class Lineup:
    """A team with its people, as it is or as an action would leave it."""

    team: Team
    parts: dict[User, str] = field(default_factory=dict)
    # Teams that become part of this one, with their work.
    merged: list[Team] = field(default_factory=list)

    @property
    def members(self) -> list[User]:
        return self.people(Part.MEMBER)

    @property
    def stand_ins(self) -> list[User]:
        return self.people(Part.STAND_IN)

    @property
    def former(self) -> list[User]:
        return self.people(Part.FORMER)

    def people(self, *parts: str) -> list[User]:
        return by_name(person for person, part in self.parts.items() if part in parts)

    def __str__(self) -> str:
        team = self.team
        items = "each item" if team.item_limit is None else f"each of {team.item_limit:,} items"
        spare = f" If they are too few, {short_list(self.stand_ins)} can stand in." if self.stand_ins else ""
        extra = f", and {team.extra}% of them to one more," if team.extra else ""
        members = short_list(self.members) or "nobody"
        return f"{team} gives {items} to {team.overlap}{extra} of: {members}.{spare}"


def by_name(people: Iterable[User]) -> list[User]:
    return sorted(set(people), key=lambda person: person.username)


def short_list(names: Iterable[object]) -> str:
    """A team can be a hundred people, and a message names a dozen."""
    return listing(list(map(str, names)), most=12)


def find_people(names: Iterable[str] = (), groups: Iterable[str] = ()) -> list[User]:
    people = [find(User.objects.colleagues(), name, "username") for name in map(str.strip, names) if name]
    for group in filter(None, map(str.strip, groups)):
        members = (
            list(User.objects.colleagues().filter(group=group, is_active=True)) if group.isprintable() else []
        )
        if not members:
            raise Refusal(f"Nobody active is in a group named {group!r}.")
        people += members
    return people


def lineups_of(study: Study) -> list[Lineup]:
    lineups = {team.pk: Lineup(team) for team in study.teams.filter(crowd=None).order_by("pk")}
    for membership in Membership.objects.filter(team__in=list(lineups)).select_related("user"):
        lineups[membership.team_id].parts[membership.user] = membership.part
    return list(lineups.values())


def find_lineup(study: Study, lineups: list[Lineup], name: str) -> Lineup:
    team = find(study.teams.filter(crowd=None), name)
    return next(lineup for lineup in lineups if lineup.team == team)


def lineup_meant(study: Study, lineups: list[Lineup], people: Collection[User], name: str = "") -> Lineup:
    """The team of that name, or else the one that these people are in, or else a new one."""
    taken = {lineup.team.name: lineup for lineup in lineups}
    if name:
        name = check_team_name(study, name)
        return taken.get(name) or Lineup(Team(study=study, name=name))
    named = set(people)
    own = [lineup for lineup in lineups if named.intersection(lineup.members)]
    placed = named.intersection(person for lineup in own for person in lineup.members)
    for lineup in sorted(own, key=lambda lineup: -len(named.intersection(lineup.members))):
        if placed <= lineup.parts.keys():
            return lineup
    if own:
        return _merged(own, named)
    for lineup in reversed(lineups):
        if named & lineup.parts.keys():
            return lineup
    return Lineup(Team(study=study, name=next(n for i in count(1) if (n := f"Team {i}") not in taken)))


def check_team_name(study: Study, name: str) -> str:
    if study.teams.filter(name=(name := check_name(name, "team")), crowd__isnull=False).exists():
        raise Refusal(f"{name!r} is the name of the study's crowd. Choose another.")
    return name


def names_all(lineup: Lineup, people: Collection[User]) -> bool:
    return {member for member in lineup.members if member.is_active} <= set(people)


def _merged(lineups: list[Lineup], named: set[User]) -> Lineup:
    if not all(names_all(lineup, named) for lineup in lineups):
        raise Refusal(
            f"These people are in different teams. {' '.join(map(str, lineups))} "
            "Choose from one team, or everyone in them to merge them, or give the name of a team for them."
        )
    first, *others = lineups
    parts = {
        person: part
        for part in (Part.FORMER, Part.STAND_IN, Part.MEMBER)
        for lineup in lineups
        for person in lineup.people(part)
    }
    return Lineup(first.team, dict(parts), [other.team for other in others])
