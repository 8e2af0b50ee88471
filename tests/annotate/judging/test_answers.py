import threading

import pytest
from django.db import connection
from django.http import Http404

from annotate.actions.assigning import move_work
from annotate.actions.studies import change_state
from annotate.judging.answers import Answer, record_answer, skip, why_late
from annotate.judging.highlights import highlight
from annotate.models import Judgment
from tests.annotate.factories import make_people
from tests.annotate.judging.support import stored
from wherefrom.errors import Refusal


@pytest.fixture
def give(analyst, mine):
    return lambda support, refute="no", **rest: record_answer(
        analyst, mine[0].token, Answer(support, refute, **rest)
    )


def test_an_answer_is_stored_whole(give, mine, study):
    give("unclear", "yes", refuting=(3, 1, 3), comment=" two\r\nlines ", seconds=4.567)
    judgment = Judgment.objects.get()
    assert (judgment.refute, judgment.refuting, judgment.comment) == (True, "1 3", "two\nlines")
    assert (judgment.seconds, judgment.guideline) == (4.57, study.guideline)
    assert judgment.assignment.state == "done"


def test_a_change_is_a_revision_and_adds_its_time(give):
    give("unclear", submission="a", replaces="", seconds=10)
    revised = give("no_support", submission="b", replaces="a", seconds=2)
    assert stored() == [("unclear", "superseded"), ("no_support", "current")]
    assert (revised.revision, revised.seconds) == (2, 12)


def test_a_resent_answer_neither_doubles_nor_undoes_a_revision(give):
    give("unclear", submission="a", replaces="")
    give("unclear", submission="a", replaces="")
    give("unclear", submission="other tab", replaces="")
    give("no_support", submission="b", replaces="a")
    give("unclear", submission="a", replaces="")
    assert stored() == [("unclear", "superseded"), ("no_support", "current")]


def test_an_answer_that_had_not_seen_the_newest_is_late(give):
    give("unclear", submission="a", replaces="")
    late = give("no_support", submission="b", replaces="")
    give("no_support", submission="b", replaces="")
    give("full_support", submission="c", replaces="a")
    assert "another tab" in why_late(late)
    assert stored() == [("unclear", "superseded"), ("no_support", "late"), ("full_support", "current")]


@pytest.mark.parametrize(("verb", "status"), [("pause", "current"), ("close", "late")])
def test_an_answer_counts_in_a_pause_and_not_after_the_close(give, study, verb, status):
    change_state(study, verb)
    give("unclear")
    assert stored() == [("unclear", status)]


def test_a_revision_after_the_close_leaves_the_counted_answer(give, study):
    give("unclear")
    change_state(study, "close")
    assert "closed" in why_late(give("no_support"))
    assert stored() == [("unclear", "current"), ("no_support", "late")]


def test_an_answer_after_a_reassignment_is_late(give, study, analyst, mine):
    move_work(study, analyst, make_people("heir"))
    assert "taken that work back" in why_late(give("unclear"))
    assert skip(analyst, mine[0].token).state == "withdrawn"
    assert stored() == [("unclear", "late")]


@pytest.mark.parametrize(
    "fields",
    [
        {"support": ""},
        {"support": "support"},
        {"refute": "maybe"},
        {"refute": "yes", "refuting": (4,)},
        {"comment": "x" * 5001},
        {"comment": "a\0b"},
        {"submission": "x" * 65},
    ],
)
def test_bad_answers_are_refused(give, fields):
    with pytest.raises(Refusal):
        give(**{"support": "unclear"} | fields)
    assert not stored()


@pytest.mark.parametrize("seconds", [float("nan"), float("inf"), -1])
def test_an_impossible_time_is_dropped_and_the_answer_kept(give, seconds):
    assert give("unclear", seconds=seconds).seconds is None


def test_nobody_answers_for_another(colleague, mine):
    with pytest.raises(Http404):
        record_answer(colleague, mine[0].token, Answer("unclear", "no"))


@pytest.mark.django_db(transaction=True)
def test_simultaneous_answers_leave_one_that_counts(give):
    start = threading.Barrier(8)
    returned = []

    def send(number):
        start.wait()
        returned.append(give("unclear", comment=f"{number // 2}", submission=f"{number // 2}", replaces=""))
        connection.close()

    threads = [threading.Thread(target=send, args=[number]) for number in range(8)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert len(returned) == 8
    assert [status for _, status in stored()] == ["current", "late", "late", "late"]


def test_highlights_mark_shared_words_and_differing_numbers_and_escape_the_rest():
    summary, first, second = highlight("The <fire> killed 12 of 1,000.", ["Fires & 9 dead", "the 1000"])
    assert (
        summary
        == 'The &lt;<mark>fire</mark>&gt; killed <mark class="differs">12</mark> of <mark>1,000</mark>.'
    )
    assert first == '<mark>Fires</mark> &amp; <mark class="differs">9</mark> dead'
    assert second == "the <mark>1000</mark>"
    assert highlight("किताब", ["किताब"])[0] == "<mark>किताब</mark>"
    assert highlight("12 died", ["nobody"]) == ["12 died", "nobody"]
