"""Reads each stored study's teams off its history, once. No assignment changes."""

from typing import Any

from django.apps.registry import Apps
from django.db import migrations
from django.db.models import Count, F

# The people that each call of `assign` named. Historical models have no type.
Calls = dict[Any, set[int]]


def store_teams(apps: Apps, schema_editor: object) -> None:
    Membership = apps.get_model("annotate", "Membership")
    for study in apps.get_model("annotate", "Study")._base_manager.all():
        batches = apps.get_model("annotate", "Batch")._base_manager.filter(study=study, published=True)
        calls = {
            team: set(team.memberships.values_list("user", flat=True)) for team in study.teams.order_by("pk")
        }
        teams = dict(_merge(study, batches, group, calls) for group in _sharing_people(calls))
        gone = {
            team: set(
                batches.filter(team=team, assignments__state="withdrawn").values_list("annotator", flat=True)
            )
            for team in teams
        }
        placed = {person for team, named in teams.items() for person in named - gone[team]}
        for number, (team, named) in enumerate(teams.items(), 1):
            team.name = f"Team {number}"
            team.save()
            for person in sorted(named.union(batches.filter(team=team).values_list("annotator", flat=True))):
                if person in gone[team]:
                    part = "former"
                elif person in placed and person not in named:
                    part = "stand-in"
                else:
                    part = "member"
                    placed.add(person)
                Membership.objects.update_or_create(team=team, user_id=person, defaults={"part": part})


def _sharing_people(calls: Calls) -> list[list[Any]]:
    """Calls that named the same person counted each other's work, so they are one team."""
    groups: list[list[Any]] = []
    for team, people in calls.items():
        linked = [group for group in groups if any(people & calls[other] for other in group)]
        groups = [group for group in groups if group not in linked]
        groups.append([*(other for group in linked for other in group), team])
    return sorted(groups, key=lambda group: min(team.pk for team in group))


def _merge(study: Any, batches: Any, group: list[Any], calls: Calls) -> tuple[Any, set[int]]:
    team = max(group, key=lambda team: (team.item_limit is None, team.item_limit or 0, team.overlap))
    named = {person for each in group for person in calls[each]}
    batches.filter(team__in=group).update(team=team)
    batches.filter(team=None, annotator__in=named).update(team=team)
    if len(group) > 1:
        study.teams.filter(pk__in=[each.pk for each in group if each != team]).delete()
        held = study.assignments.filter(batch__team=team, item__expected_support="").exclude(
            state="withdrawn"
        )
        fewest = min(held.values("item").annotate(n=Count("*")).values_list("n", flat=True), default=0)
        team.overlap = max(team.overlap, min(fewest, len(named)))
    return team, named


def admit(apps: Apps, schema_editor: object) -> None:
    """Those who were kept out although the pass mark had been lowered to their score."""
    rounds = apps.get_model("annotate", "PracticeRound").objects
    rounds.filter(passed=False, score__gte=F("study__pass_mark")).update(passed=True)


class Migration(migrations.Migration):
    dependencies = [("annotate", "0005_memberships")]

    operations = [
        migrations.RunPython(store_teams, migrations.RunPython.noop),
        migrations.RunPython(admit, migrations.RunPython.noop),
    ]
