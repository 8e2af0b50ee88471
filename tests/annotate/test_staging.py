"""Long writes, with real transactions."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.models import User
from annotate import batches, items
from annotate.actions import importing
from annotate.actions.assigning import assign
from annotate.actions.importing import import_study
from annotate.models import Assignment, Batch, Item, Judgment, Study
from annotate.progress import progress_of
from common import db, staging
from tests.annotate.factories import csv_of, item_rows, make_people, make_study
from wherefrom.chunks import chunks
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
        def write(model, fields, rows):
            for turn in chunks(rows, 5):
                db.insert_rows(model, fields, turn)
                look(model)

        for module in (items, importing, batches):
            monkeypatch.setattr(module, "insert_rows", write)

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
                monkeypatch.setattr(staging, "sweep", lambda lock: None)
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


def test_long_texts_take_more_turns(monkeypatch):
    monkeypatch.setattr(db, "CHARACTERS_A_TURN", 100)
    with CaptureQueriesContext(connection) as queries:
        make_study(items=4)
    assert sum('"annotate_item" ("study_id"' in query["sql"] for query in queries) == 4
