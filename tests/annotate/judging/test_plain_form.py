import datetime

import pytest
from django.test import Client

from annotate.actions.assigning import assign, move_work
from annotate.actions.studies import change_state
from annotate.models import Judgment
from tests.annotate.factories import make_people, make_study
from tests.annotate.judging.support import JUDGE, form_of, stored
from tests.support.site import PASSWORD


def post(client, page, **fields):
    return client.post(JUDGE, form_of(page) | fields, follow=True)


def test_posting_the_form_leads_through_every_batch(me, analyst):
    study = make_study(task=1, items=4)
    assign(study, [analyst], 1, items=2)
    assign(study, [analyst], 1)
    page = me.get(JUDGE)
    assert page.text.count(">CONTEXT<") == 2
    for number in range(1, 5):
        assert f"Item {number} of 4" in page.text
        assert "support" not in form_of(page)
        assert form_of(page)["refute"] == "no"
        page = post(me, page, support="support", refute="yes")
    assert "All done" in page.text
    assert form_of(page) is None
    assert "Continue judging" not in me.get("/studies/pilot/answers/").text
    assert Judgment.objects.filter(refute=True, seconds__lt=60).count() == 4


def test_a_refused_answer_comes_back_as_typed(me, mine):
    page = post(me, me.get(JUDGE), support="support", refute="yes", comment="my thought")
    assert page.status_code == 400
    assert {"item": mine[0].token, "refute": "yes", "comment": "my thought"}.items() <= form_of(page).items()
    assert not stored()


def test_skipped_items_return_at_the_end_and_go_round(me, mine):
    page, order = me.get(JUDGE), []
    for fields in [{"skip": "1"}, {"skip": "1"}, {}, {"skip": "1"}, {"skip": "1"}, {}, {}]:
        order.append(form_of(page)["item"])
        page = post(me, page, support="unclear", **fields)
    assert order == [mine[at].token for at in (0, 1, 2, 0, 1, 0, 1)]
    assert "All done" in page.text


def test_back_revises_the_last_item(me, mine):
    for _ in mine:
        post(me, me.get(JUDGE), support="unclear")
    last = me.get(f"{JUDGE}?before=end")
    assert form_of(last)["support"] == "unclear"
    assert "All done" in post(me, last, support="no_support").text
    assert stored(mine[2]) == [("unclear", "superseded"), ("no_support", "current")]
    assert form_of(me.get(f"{JUDGE}?before={mine[2].token}"))["item"] == mine[1].token
    assert me.get("/studies/pilot/answers/").text.count("?item=") == 3


def test_a_double_post_stores_one_and_a_stale_tab_is_told(me, mine):
    first, second = me.get(JUDGE), me.get(JUDGE)
    post(me, first, support="unclear")
    post(me, first, support="unclear")
    assert "kept but does not count" in post(me, second, support="no_support").text
    assert stored() == [("unclear", "current"), ("no_support", "late")]


@pytest.mark.parametrize(("name", "comment"), [("analyst", "my thought"), ("colleague", "")])
def test_an_answer_outlives_an_expired_login_for_its_owner_alone(me, mine, name, comment):
    browser = Client()
    browser.post(JUDGE, form_of(me.get(JUDGE)) | {"support": "unclear", "comment": "my thought"})
    page = browser.post(f"/login/?next={JUDGE}", {"username": name, "password": PASSWORD}, follow=True)
    assert form_of(page)["comment"] == comment
    assert not stored()


@pytest.mark.parametrize(("verb", "words"), [("pause", "is paused"), ("close", "is closed")])
def test_a_stopped_study_gives_out_no_items(me, study, mine, verb, words):
    change_state(study, verb)
    for address in (JUDGE, f"{JUDGE}?item={mine[0].token}", "/studies/pilot/items/"):
        assert words in me.get(address).text
        assert "Statement" not in me.get(address).text


def test_numbers_leave_out_items_that_were_taken_back(me, analyst):
    study = make_study(items=6)
    assign(study, [analyst], 1, items=3)
    post(me, me.get(JUDGE), support="unclear")
    move_work(study, analyst, make_people("heir"))
    assign(study, make_people("analyst", "heir"), 1)
    total = study.assignments.filter(annotator=analyst).exclude(state="withdrawn").count()
    assert f"Item 2 of {total}" in me.get(JUDGE).text


def test_a_batch_that_is_still_being_written_stays_hidden(me, analyst):
    study = make_study(items=5)
    assign(study, [analyst], 1, items=1)
    assign(study, [analyst], 1)
    study.batches.filter(pk=study.batches.latest("pk").pk).update(published=False)
    page = me.get(JUDGE)
    assert "Item 1 of 1" in page.text
    assert "All done" in post(me, page, support="unclear").text


def test_my_work_lists_only_my_batches(me, analyst):
    assert "Nothing is assigned" in me.get("/studies/").text
    assign(make_study(), [analyst], 1, due=datetime.date(2001, 2, 3))
    make_study("theirs", people=["colleague"])
    post(me, me.get(JUDGE), support="unclear")
    page = me.get("/studies/").text
    assert "1 of 3" in page
    assert "Was due 3 Feb 2001" in page
    assert "theirs" not in page


@pytest.mark.parametrize("done", [1, 60])
def test_query_counts_do_not_grow(me, analyst, done, django_assert_num_queries):
    make_study(items=done + 25, people=[analyst], judged=lambda one: {} if one.position < done else None)
    me.get(JUDGE)  # The first page of a sitting also looks for changed guidelines.
    # Each count includes the session and its user. A write adds a savepoint and its release.
    with django_assert_num_queries(6):
        form = form_of(me.get(JUDGE))
    with django_assert_num_queries(8):
        me.post(JUDGE, form | {"support": "unclear"})
    with django_assert_num_queries(6):
        token = me.get("/studies/pilot/items/").json()["items"][0]["token"]
    answer = {"owner": analyst.browser_key, "item": token, "support": "unclear", "refute": "no"}
    with django_assert_num_queries(8):
        assert me.post("/studies/outbox/", answer).status_code == 200
    with django_assert_num_queries(4):
        me.get("/studies/")
    with django_assert_num_queries(8):
        assert "Continue judging" in me.get("/studies/pilot/answers/").text
    with django_assert_num_queries(6):
        me.get("/api/my/studies/pilot/assignments/")
