"""Long writes, with real transactions."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.db import connection

from accounts.models import User
from annotate import staging
from annotate.assigning import assign
from annotate.importing import import_study
from annotate.models import Assignment, Batch, Item, Judgment, Study
from annotate.progress import progress_of
from annotate.studies import delete_study
from tests.annotate.factories import csv_of, item_rows, judge, make_people, make_study
from wherefrom.errors import Refusal

pytestmark = pytest.mark.django_db(transaction=True)
JUDGED = csv_of([row | {"annotator": "outsider", "support": "unclear"} for row in item_rows(12)])


def at_once(act):
    start = Barrier(3)

    def click(_):
        start.wait()
        try:
            return act()
        except Refusal as refusal:
            return str(refusal)
        finally:
            connection.close()

    with ThreadPoolExecutor(3) as pool:
        return list(pool.map(click, range(3)))


@pytest.fixture
def after_each_turn(monkeypatch):
    """Writes five rows a turn, and calls the function that it is given after each."""

    def watch(look):
        write = staging.insert_rows
        monkeypatch.setattr(staging, "ROWS_A_TURN", 5)
        monkeypatch.setattr(staging, "insert_rows", lambda model, *rest: (write(model, *rest), look(model)))

    return watch


def test_coordinators_who_assign_at_once_keep_the_overlap_exact():
    make_study(items=40)
    people = make_people(*"abcde")
    given = at_once(lambda: assign(Study.objects.get(), people, 2).assignments)
    assert sorted(given) == [0, 0, 80]
    assert set(Counter(Assignment.objects.values_list("item", flat=True)).values()) == {2}


def test_an_import_sent_three_times_is_stored_once():
    messages = at_once(lambda: import_study(JUDGED, "in.csv", name="s", task=2).message)
    assert sum("already a study named" in message for message in messages) == 2
    assert Judgment.objects.count() == 12


def test_long_writes_let_go_of_the_database_and_show_nothing_early(after_each_turn):
    people, seen = make_people("a", "b"), []
    after_each_turn(
        lambda _: seen.append((connection.in_atomic_block, Study.objects.count(), Batch.objects.count()))
    )
    study = import_study(JUDGED, "in.csv", name="s", task=2).study
    assert seen == [(False, 0, 0)] * 12
    assign(study, people, 2)
    assert seen[12:] == [(False, 1, 1)] * 6
    assert progress_of(study).tally.total == 36


@pytest.mark.parametrize("killed", [False, True])
def test_an_interrupted_write_leaves_nothing(after_each_turn, monkeypatch, killed):
    study, people = make_study(items=12), make_people("a", "b")

    def fail(model):
        if model is Judgment or (model is Assignment and study.assignments.count() > 12):
            if killed:  # A killed process cannot tidy up.
                monkeypatch.setattr(staging, "purge", lambda rows: 1 / 0)
            raise ZeroDivisionError

    for write in (lambda: import_study(JUDGED, "in.csv", name="s", task=2), lambda: assign(study, people, 2)):
        after_each_turn(fail)
        with pytest.raises(ZeroDivisionError):
            write()
        monkeypatch.undo()
    assert list(Study.objects.all()) == [study] and not Batch.objects.exists()
    assert Assignment.objects.exists() == killed
    assert assign(study, people, 2).assignments == 24
    make_study("s", items=1)
    assert [model.objects.count() for model in (Item, Assignment, Judgment, User)] == [13, 24, 0, 2]


def test_long_texts_take_more_turns(after_each_turn, monkeypatch):
    turns = []
    after_each_turn(turns.append)
    monkeypatch.setattr(staging, "CHARACTERS_A_TURN", 100)
    make_study(items=4)
    assert turns.count(Item) == 4


def test_an_answer_that_arrives_during_a_deletion_saves_its_study(monkeypatch):
    study, purge = make_study(people="a"), staging.purge

    def answer_first(rows):
        if rows.model is Assignment:
            judge(rows.first())
        purge(rows)

    monkeypatch.setattr(staging, "purge", answer_first)
    with pytest.raises(Refusal, match="has judgments"):
        delete_study(study)
    assert (Study.objects.count(), Judgment.objects.count()) == (1, 1)
