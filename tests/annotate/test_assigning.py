from collections import Counter
from datetime import date

import pytest

from accounts.models import User
from annotate.actions.assigning import assign, move_work, set_due, top_up
from annotate.actions.importing import import_items, import_study
from annotate.actions.studies import change_state
from annotate.models import Assignment
from annotate.progress import count_items, progress_of
from annotate.teams import find_people
from tests.annotate.factories import csv_of, item_rows, judge, make_people, make_study
from wherefrom.errors import Refusal

pytestmark = pytest.mark.django_db
ARMS = ("alpha", "beta")


def live(study, **filters):
    return study.assignments.exclude(state=Assignment.State.WITHDRAWN).filter(
        item__expected_support="", **filters
    )


def overlaps(study, **filters):
    """How many items have each overlap."""
    return Counter(Counter(live(study, **filters).values_list("item", flat=True)).values())


def add_items(study, count):
    import_items(study, csv_of(item_rows(count, arms=ARMS, start=study.items.count())), "more.csv")


def test_two_calls_give_each_item_analysts_and_experts():
    study = make_study(items=6, arms=ARMS)
    make_people("a", "b", "c", "d", group="analysts")
    make_people("e", "f", "g", group="experts")
    for group in ("analysts", "experts") * 2:
        assign(study, find_people(groups=[group]))
    assert overlaps(study, batch__group="analysts") == overlaps(study, batch__group="experts") == {3: 12}
    assert study.batches.count() == 7
    assert study.state == "open"


def test_a_number_of_items_is_level_across_arms_and_the_same_for_every_team():
    study = make_study(items=10, arms=ARMS)
    first, second = make_people("a", "b"), make_people("c")
    assert [assign(study, first, 1, items=n).assignments for n in (6, 6, 4, 8)] == [6, 0, 0, 2]
    assign(study, second, 1, items=8)
    assert overlaps(study) == {2: 8}
    assert Counter(live(study).values_list("item__placements__arm__name", flat=True)) == {
        "alpha": 8,
        "beta": 8,
    }


def test_raising_the_overlap_adds_only_what_is_missing():
    study = make_study(items=10, people="abc", overlap=1)
    assert assign(study, make_people(*"abc"), 2).assignments == 10
    assert overlaps(study) == {2: 10}


def test_top_up_repeats_every_team_and_ranks_new_work_last():
    study = make_study(items=3, arms=ARMS, people="abc", overlap=2)
    assign(study, make_people("e"), 1)
    add_items(study, 2)
    assert [top_up(study).assignments for _ in range(2)] == [12, 0]
    assert overlaps(study) == {3: 10}
    order = list(live(study, annotator__username="e").order_by("position").values_list("batch", flat=True))
    assert order == sorted(order)


def test_a_dropout_keeps_what_they_judged_and_the_recipient_takes_their_place():
    study = make_study(items=3, arms=ARMS, people="abc")
    leaver, recipient = make_people("c", "d")
    judge(live(study, annotator=leaver).first())
    assert move_work(study, leaver, [recipient]) == (
        "Moved 5 unfinished items from c. Team 1 gives each item to 3 of: a, b and d."
    )
    assert assign(study, make_people(*"abc")).assignments == 0
    add_items(study, 1)
    top_up(study)
    assert overlaps(study) == {3: 8}
    totals = {row.person.username: row.tally.total for row in progress_of(study).people}
    assert totals == {"a": 8, "b": 8, "c": 1, "d": 7}
    assert assign(study, make_people(*"abd")).assignments == 0


def test_work_is_not_moved_to_people_who_have_it():
    study = make_study(people="ab")
    leaver, colleague = make_people("a", "b")
    with pytest.raises(Refusal, match="already has 3 of these items"):
        move_work(study, leaver, [colleague])
    with pytest.raises(Refusal, match="their own work"):
        move_work(study, leaver, [leaver])
    assert overlaps(study) == {2: 3}


def test_withdrawn_work_can_be_given_back():
    study = make_study(people="ab")
    tokens = set(study.assignments.values_list("token", flat=True))
    move_work(study, *make_people("a"), [])
    assert overlaps(study) == {1: 3}
    with pytest.raises(Refusal, match="Too few people"):
        top_up(study)
    assign(study, make_people("a", "b"), 2)
    assert set(live(study).values_list("token", flat=True)) == tokens


def test_everyone_gets_the_check_items_once():
    study = make_study(items=6, people="abc", overlap=1, check_items=2)
    add_items(study, 3)
    top_up(study)
    move_work(study, *make_people("a"), make_people("d"))
    checks = study.assignments.exclude(item__expected_support="").exclude(state="withdrawn")
    assert Counter(checks.values_list("annotator__username", flat=True)) == {"b": 2, "c": 2, "d": 2}
    assert overlaps(study) == {1: count_items(study)} == {1: 12}


@pytest.mark.parametrize("task", [1, 2])
def test_check_items_show_no_more_than_real_ones(task):
    study = import_study(b"summary,eval_1\nS.,E.", "in.csv", name="s", task=task, check_items=8).study
    assign(study, make_people("a"), 1)
    shapes = [(len(item.evals), item.context_before, item.context_after) for item in study.items.all()]
    assert shapes == [(1, "", "")] * 9


def test_due_dates():
    study = make_study(
        people="abc", judged=lambda assignment: {} if assignment.annotator.username == "a" else None
    )
    set_due(study, date(2001, 1, 1))
    set_due(study, None, make_people("c"))
    assert [row.is_overdue for row in progress_of(study).people] == [False, True, False]


def test_refusals():
    study, people = make_study(), make_people("a", "b")
    with pytest.raises(Refusal, match=r"overlap of 3 .* 1 to 2"):
        assign(study, people + people)
    with pytest.raises(Refusal, match="no person named 'z'"):
        find_people(["a", "z"])
    with pytest.raises(Refusal, match="group named 'experts'"):
        find_people(groups=["experts"])
    with pytest.raises(Refusal, match="nothing to top up"):
        top_up(study)
    User.objects.filter(username="b").update(is_active=False)
    with pytest.raises(Refusal, match="b is inactive"):
        assign(study, find_people(["a", "b"]), 1)
    change_state(study, "close")
    with pytest.raises(Refusal, match="Reopen it first"):
        assign(study, people[:1], 1)
    assert not study.assignments.exists()


def test_states():
    study = make_study(people="a")
    states = []
    for verb in ("pause", "pause", "reopen", "close", "archive", "reopen", "close"):
        change_state(study, verb)
        states.append(study.state)
    assert states == ["paused", "paused", "open", "closed", "archived", "open", "closed"]
    with pytest.raises(Refusal, match="cannot pause"):
        change_state(study, "pause")
