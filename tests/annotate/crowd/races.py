"""A claim that meets an answer, another claim or a deletion. Each runs inside a real site."""

import pytest

from accounts.models import User
from annotate.actions import crowds, joining, studies
from annotate.judging.answers import Answer, record_answer
from annotate.models import Judgment, Seat
from tests.annotate.crowd.test_joining import overlaps
from tests.annotate.crowd.visitors import let_time_pass, make_crowd
from tests.common.races import overtaking
from tests.support.jobs import run_jobs


def small_crowd(name):
    return make_crowd(arms=["alpha"], overlap=1, study={"name": name})


def an_answer_meets_the_release_of_its_item(answer_first):
    crowd = small_crowd(f"answer first {answer_first}")
    ann = joining.join(crowd, "ann", "one").user
    token = ann.assignments.first().token
    let_time_pass(31)
    steps = [
        lambda: record_answer(ann, token, Answer("unclear", "no")),
        lambda: joining.join(crowd, "bob", "two"),
    ]
    # On SQLite the newcomer waits for the answer, and then finds the work no longer abandoned.
    refusal = overtaking(*steps[:: 1 if answer_first else -1]).exception()
    assert refusal is None or (answer_first and isinstance(refusal, joining.Shut))
    assert Judgment.objects.get(assignment__token=token).status == ("current" if answer_first else "late")
    assert overlaps(crowd) == {1: 4} and not crowd.seats.filter(assignment=None).exists()


def a_double_click_makes_one_account():
    crowd = make_crowd(study={"name": "double click"})
    second = overtaking(*[lambda: joining.join(crowd, "ann", "one")] * 2).result()
    assert crowd.participants.get() == second and crowd.study.assignments.count() == 4


def a_revoked_link_stops_a_claim_that_was_waiting():
    crowd = small_crowd("revoked")
    with pytest.raises(joining.Shut, match="nothing for you"):
        overtaking(
            lambda: crowds.revoke_link(crowd.study), lambda: joining.join(crowd, "ann", "one")
        ).result()


def a_claim_during_a_deletion_leaves_nothing_behind():
    before = User.objects.count(), Seat.objects.count()
    crowd = small_crowd("deleted")
    claim = overtaking(
        lambda: studies.delete_studies([crowd.study]), lambda: joining.join(crowd, "ann", "one")
    )
    assert claim.exception() is None or isinstance(claim.exception(), joining.Shut)
    run_jobs()
    assert (User.objects.count(), Seat.objects.count()) == before


def run():
    an_answer_meets_the_release_of_its_item(answer_first=True)
    an_answer_meets_the_release_of_its_item(answer_first=False)
    a_double_click_makes_one_account()
    a_revoked_link_stops_a_claim_that_was_waiting()
    a_claim_during_a_deletion_leaves_nothing_behind()
