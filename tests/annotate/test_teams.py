from collections import Counter

import pytest
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor
from hypothesis import Phase, example, given, settings
from hypothesis import strategies as st

from annotate.actions.assigning import assign, change_team, move_work, remove_team, top_up
from annotate.actions.importing import import_study
from annotate.actions.studies import change_state
from annotate.coverage import coverage_of
from annotate.models import Assignment, Batch, Item, Membership, Team
from annotate.progress import count_items
from annotate.teams import lineup_meant, lineups_of
from tests.annotate.factories import csv_of, item_rows, judge, make_people, make_study
from tests.annotate.test_assigning import ARMS, add_items, live, overlaps
from wherefrom.errors import Refusal

pytestmark = pytest.mark.django_db


def teams(study):
    """Each team's overlap, members, stand-ins and former people."""
    return [
        (
            each.team.overlap,
            *("".join(map(str, part)) for part in (each.members, each.stand_ins, each.former)),
        )
        for each in lineups_of(study)
    ]


def rows():
    return [
        list(model.objects.order_by("pk").values()) for model in (Team, Membership, Batch, Assignment, Item)
    ]


def two_teams(overlap=2, **options):
    study = make_study(items=6, arms=ARMS, people="pqr", overlap=overlap, **options)
    assign(study, make_people(*"xyz"), 1)
    return study


def new_work(study, items):
    """How many of the new items each person gets."""
    last = study.items.order_by("pk").last()
    add_items(study, items // len(ARMS))
    top_up(study)
    return Counter(live(study, item__gt=last.pk).values_list("annotator__username", flat=True))


def test_work_that_is_moved_to_another_team_leaves_both_teams_as_they_were():
    study = two_teams()
    move_work(study, *make_people("r"), make_people(*"xyz"))
    assert teams(study) == [(2, "pq", "xyz", "r"), (1, "xyz", "", "")]
    assert new_work(study, 18) == {"p": 18, "q": 18, "x": 6, "y": 6, "z": 6}
    assert overlaps(study) == {3: 30}


def test_repeating_an_old_call_means_the_same_team_after_its_people_have_moved():
    study = two_teams()
    p, q, r, x, y, z = make_people(*"pqrxyz")
    move_work(study, p, [x, y])
    move_work(study, z, [p, q, r])
    assign(study, [p, q, r], 2)
    assert [overlap for overlap, *_ in teams(study)] == [2, 1]


def test_stand_ins_fill_a_team_that_has_become_too_small():
    study = two_teams(overlap=3)
    move_work(study, *make_people("r"), make_people(*"xyz"))
    work = new_work(study, 18)
    assert (work["p"], work["q"], work["r"], work["x"] + work["y"] + work["z"]) == (18, 18, 0, 36)
    assert overlaps(study) == {4: 30}


@pytest.mark.parametrize("again", ["ab", "abd", "ad", "abcd"])
def test_assigning_some_of_a_team_again_never_exceeds_its_overlap(again):
    study = make_study(items=9, people="abc", overlap=2)
    assert assign(study, make_people(*again), 2).assignments == 0
    assert teams(study) == [(2, "".join(sorted({*again, *"abc"})), "", "")]


def test_people_of_several_teams_must_be_all_of_them_or_get_a_name():
    study = two_teams()
    with pytest.raises(Refusal, match="different teams"):
        assign(study, make_people(*"px"), 1)
    assert "No longer in Team 2: x." in assign(study, make_people(*"xw"), 1, team="Experts").message
    assert teams(study) == [(2, "pqr", "", ""), (1, "yz", "", "x"), (1, "wx", "", "")]
    assert assign(study, make_people(*"pqryz"), 3).assignments == 0
    assert teams(study) == [(3, "pqryz", "", "x"), (1, "wx", "", "")]
    assert overlaps(study) == {4: 12}


def test_imported_judgments_count_for_the_team_of_their_people():
    judged = [row | {"annotator": "a", "support": "unclear"} for row in item_rows(2)]
    people = make_people(*"abc")
    study = import_study(csv_of(judged + item_rows(1, start=2)), "in.csv", name="s", task=2).study
    assert coverage_of(study).levels == [(1, 1, 1, 2), (1, 0, 0, 1)]
    assert (assign(study, people, 2).assignments, top_up(study).assignments) == (4, 0)


def test_a_team_is_edited_and_removed():
    study = two_teams()
    changed = change_team(study, "Team 1", name="Analysts", members=make_people(*"pqsx"), overlap=3)
    assert "No longer in Team 2: x." in changed.message and "stay with r" in changed.message
    assert teams(study) == [(3, "pqsx", "", "r"), (1, "yz", "", "x")]
    assert overlaps(study) == {4: 12}
    for changes, cause in [({"name": "Team 2"}, "already has"), ({"overlap": 5}, "1 to 4")]:
        with pytest.raises(Refusal, match=cause):
            change_team(study, "Analysts", **changes)
    remove_team(study, "Team 2")
    assert set(new_work(study, 4)) == set("pqsx")
    assert overlaps(study) == {4: 12, 3: 4}


def test_a_dry_run_says_what_the_action_then_does_and_changes_nothing():
    study = two_teams(check_items=2)
    add_items(study, 1)
    (r,), others = make_people("r"), make_people("s", "t")
    before = rows()
    assert top_up(study, dry_run=True).message.startswith("This makes 6 assignments for 5 people: ")
    assert assign(study, others, 1, dry_run=True).message == (
        "This makes 14 assignments for 2 people: s 7 and t 7. Team 3 gives each item to 1 of: s and t. "
        "That is on top of Team 1 and Team 2. That leaves 12 items with 4 people, 2 items with 1 person."
    )
    assert move_work(study, r, [], dry_run=True).startswith(
        "This takes back 8 unfinished items from r. That leaves 4 items with 3 people, "
        "8 items with 2 people, 2 items with nobody."
    )
    assert change_team(study, "Team 2", overlap=2, dry_run=True).assignments == 16
    remove_team(study, "Team 2", dry_run=True)
    assert "14 of 14 items" in change_state(study, "close", dry_run=True)
    assert rows() == before and study.state == "open"
    move_work(study, r, [])
    assert overlaps(study) == {3: 4, 2: 8}


def test_items_by_the_judgments_that_they_have_and_need():
    study = make_study(items=10, check_items=1)
    assign(study, make_people(*"ab"), 2, items=6)
    for assignment in study.assignments.filter(annotator__username="a"):
        judge(assignment)
    judge(live(study, annotator__username="b").first())
    move_work(study, *make_people("b"), [])
    coverage = coverage_of(study)
    assert coverage.levels == [(2, 2, 2, 1), (2, 1, 1, 5), (1, 0, 0, 4)]
    assert (coverage.percent, coverage.unassigned, coverage.missing) == (43, 9, {"Team 1": 5})
    assert "Short of judgments: 9 of 10 items, 4 with none at all." in change_state(study, "close")


CREWS = {"abcd": 2, "wxyz": 1}
EVENTS = st.one_of(
    st.tuples(st.sampled_from(["add", "top up"]), st.integers(1, 3)),
    st.tuples(st.just("judge"), st.sampled_from("abcdwxyz")),
    st.tuples(st.just("assign"), st.sampled_from(["abcd", "abc", "bd", "wxyz", "wx", "z"])),
    st.tuples(
        st.just("move"), st.tuples(st.sampled_from("abcdwxyz"), st.sets(st.sampled_from("abcdwxyzmn")))
    ),
)


# Shrinking a failure would take minutes.
@settings(phases=[Phase.explicit, Phase.generate], max_examples=15)
@given(st.lists(EVENTS, min_size=3, max_size=8))
@example([("move", ("d", set("wxyz"))), ("add", 3), ("top up", 1), ("assign", "abcd"), ("assign", "wxyz")])
def test_any_sequence_of_actions_keeps_each_teams_overlap(events):
    with transaction.atomic():
        study = make_study(items=3, arms=ARMS, check_items=1)
        people = {person.username: person for person in make_people(*"abcdwxyzmn")}
        for names, overlap in CREWS.items():
            assign(study, map(people.get, names), overlap)
        for event, value in [*events, ("top up", 1)]:
            before, lacking = rows(), sum(coverage_of(study).missing.values())
            try:
                if event == "add":
                    add_items(study, value)
                elif event == "judge":
                    for assignment in live(study, annotator=people[value], state="pending")[:2]:
                        judge(assignment)
                elif event == "assign":
                    named = [people[name] for name in value]
                    if not (meant := lineup_meant(study, lineups_of(study), named)).merged:
                        assign(study, named, meant.team.overlap)
                elif event == "move":
                    move_work(study, people[value[0]], map(people.get, value[1]))
                else:
                    check_top_up(study, lacking)
            except Refusal:
                assert rows() == before
            assert sorted(study.teams.values_list("overlap", flat=True)) == [1, 2]
            for team in study.teams.all():
                assert max(overlaps(study, batch__team=team), default=0) <= team.overlap
            members = Membership.objects.filter(part="member").values_list("user", flat=True)
            assert len(members) == len(set(members))
        places = list(study.assignments.values_list("annotator", "position"))
        assert len(places) == len(set(places))
        transaction.set_rollback(True)


def check_top_up(study, lacking):
    lineups = lineups_of(study)
    made = top_up(study)
    for share in made.shares:
        assert share.lineup.parts[share.person] != "former"
    if "stays short" not in made.message:
        assert made.assignments == lacking and overlaps(study) == {3: count_items(study)}
    assert [each.parts for each in lineups_of(study)] == [each.parts for each in lineups]


def test_stored_studies_get_their_teams():
    moved, again = two_teams(practice=True, pass_mark=50), make_study("again", people="abc", overlap=2)
    move_work(moved, *make_people("r"), make_people(*"sxyz"))
    (p,) = make_people("p")
    moved.practice_rounds.create(annotator=p, number=1, score=50, guideline=moved.guideline)
    # The release stored only the people named, and a further team for each call that named others.
    Membership.objects.filter(team=moved.teams.order_by("pk")[0], user__username__in="sxyz").delete()
    second = again.teams.create(overlap=2)
    for person in make_people(*"abd"):
        second.memberships.create(user=person)
    Membership.objects.update(part="member")
    Team.objects.update(name="")

    loader = MigrationExecutor(connection).loader
    step = "annotate", "0006_stored_teams"
    for operation in loader.get_migration(*step).operations:
        operation.code(loader.project_state(step).apps, None)

    assert teams(moved) == [(2, "pqs", "xyz", "r"), (1, "xyz", "", "")]
    assert teams(again) == [(2, "abcd", "", "")]
    assert [top_up(study).assignments for study in (moved, again)] == [0, 0]
    assert moved.practice_rounds.get().passed
