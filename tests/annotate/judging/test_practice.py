import pytest

from annotate.judging.practice import examples_in
from annotate.models import PracticeRound
from tests.annotate.factories import make_study
from tests.annotate.judging.support import JUDGE, form_of, stored

PRACTICE = "/studies/pilot/practice/"


@pytest.fixture(autouse=True)
def study(analyst):
    return make_study(people=[analyst], practice=True, pass_mark=100)


def take_round(client, choose):
    page = client.post(PRACTICE, {"start": ""}, follow=True)
    for example in examples_in(PracticeRound.objects.latest("number")):
        assert example.title not in page.text
        explained = client.post(PRACTICE, form_of(page) | choose(example), follow=True)
        assert example.title in explained.text
        page = client.get(PRACTICE)
    return page


def test_items_wait_for_a_pass_and_either_ambiguous_answer_is_right(me):
    assert "You scored 11%" in take_round(me, lambda _: {"support": "unclear"}).text
    assert me.get(JUDGE).url == PRACTICE
    assert me.get("/studies/pilot/items/").json()["items"] == []
    assert me.get("/api/my/studies/pilot/assignments/").status_code == 403
    for at in (0, -1):
        page = take_round(me, lambda right, at=at: {"support": right.support[at], "refute": right.refute[at]})
        assert "You passed, with 100%" in page.text
    assert form_of(me.get(JUDGE))
    assert not stored()


def test_only_the_first_valid_answer_to_an_example_counts(me):
    form = form_of(me.post(PRACTICE, {"start": ""}, follow=True))
    assert me.post(PRACTICE, form).status_code == 400
    for change in ({"support": "unclear"}, {"support": "no_support"}, {"support": "no_support", "step": "5"}):
        me.post(PRACTICE, form | change)
    assert PracticeRound.objects.get().answers == [["unclear", "no"]]
    assert "Accepted" not in me.get(f"{PRACTICE}?step=1").text
