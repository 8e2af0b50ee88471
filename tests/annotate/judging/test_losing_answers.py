"""Each way in which an answer could be lost or doubled, in Chromium."""

import time

import pytest
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from tests.annotate.judging.support import all_saved, press, showing, stored
from tests.support.browsing import log_in
from tests.support.site import PASSWORD

OUTBOX = "**/studies/outbox/"
in_process = pytest.mark.django_db(transaction=True)


def unsaved(page, count):
    expect(page.locator("#saved")).to_contain_text(f"{count} unsaved")


@in_process
def test_a_reload_keeps_unsent_answers_and_the_unfinished_one(enter, mine):
    page = enter()
    page.route(OUTBOX, lambda route: route.abort())
    press(page, "1", "Enter", "4", "c", "x")
    unsaved(page, 1)
    page.reload()
    showing(page, mine[1])
    expect(page.locator("[name=support]:checked")).to_have_value("unclear")
    expect(page.locator("[name=comment]")).to_have_value("x")
    assert not stored()
    page.unroute(OUTBOX)
    all_saved(page)
    assert stored() == [("full_support", "current")]


@in_process
def test_a_reload_that_overtakes_an_answer_does_not_ask_again(enter, mine):
    page = enter()
    held = []
    page.route(OUTBOX, lambda route: held.append(route))
    with page.expect_request(OUTBOX):
        press(page, "1", "Enter")
    showing(page, mine[1])

    def overtake(route):
        drawn = route.fetch()
        held[0].fulfill(response=held[0].fetch())
        time.sleep(0.5)  # The old page reads its receipt. Nothing can be asked of a page that is leaving.
        route.fulfill(response=drawn)

    page.route("**/judge/", overtake)
    page.reload()
    showing(page, mine[1])
    assert stored() == [("full_support", "current")]


@in_process
def test_work_goes_on_without_a_connection(enter, mine):
    page = enter()
    page.context.set_offline(True)
    press(page, "1", "Enter", "b", "2", "Enter", "3", "Enter", "4", "Enter")
    unsaved(page, 4)
    expect(page.locator("#ending .unsent")).to_be_visible()
    page.context.set_offline(False)
    all_saved(page)
    assert [stored(one)[-1][0] for one in mine] == ["partial_support", "no_support", "unclear"]
    assert [status for _, status in stored()] == ["superseded", "current", "current", "current"]


@in_process
def test_a_lost_receipt_and_a_double_submit_store_one_judgment(enter, mine):
    page = enter()
    page.route(OUTBOX, lambda route: (route.fetch(), route.abort()), times=1)
    press(page, "1", "Enter", "Enter")
    all_saved(page)
    page.check("[value=unclear]")
    page.dblclick("text=Submit")
    showing(page, mine[2])
    all_saved(page)
    assert stored() == [("full_support", "current"), ("unclear", "current")]


@in_process
def test_an_error_page_from_a_proxy_is_no_receipt(enter, mine):
    page = enter()
    page.route(OUTBOX, lambda route: route.fulfill(status=200, json={"ok": True}), times=1)
    press(page, "1", "Enter")
    all_saved(page)
    assert stored() == [("full_support", "current")]


@in_process
def test_an_expired_login(enter, mine):
    page = enter()
    Session.objects.all().delete()
    press(page, "1", "Enter")
    unsaved(page, 1)
    page.click("#notices a")
    page.fill("[name=username]", "analyst")
    page.fill("[name=password]", PASSWORD)
    page.press("[name=password]", "Enter")
    showing(page, mine[1])
    all_saved(page)
    assert stored() == [("full_support", "current")]


@in_process
def test_an_answer_is_never_sent_under_another_login(enter, live_server, mine):
    page = enter()
    page.context.route(OUTBOX, lambda route: route.abort())
    press(page, "1", "Enter")
    unsaved(page, 1)
    other = page.context.new_page()
    log_in(other, live_server.url, "colleague")
    sent = []
    page.context.on("request", lambda request: request.post_data and sent.append(request.post_data))
    page.context.unroute(OUTBOX)
    enter(tab=other)
    assert not sent
    log_in(other, live_server.url, "analyst")
    all_saved(other)
    assert stored() == stored(mine[0]) == [("full_support", "current")]


@in_process
def test_a_second_tab_leaves_one_judgment_that_counts(enter, mine):
    first = enter()
    second = enter(tab=first.context.new_page())
    press(first, "1", "Enter")
    expect(second.locator("#revisit")).to_have_text("Answered")
    press(second, "1", "Enter")
    press(first, "1", "Enter")
    expect(second.locator("#revisit")).to_have_text("Answered")
    press(second, "4", "Enter")
    expect(second.locator("#notices")).to_contain_text("another tab")
    assert stored(mine[0]) == [("full_support", "current")]
    assert stored(mine[1]) == [("full_support", "current"), ("unclear", "late")]


@in_process
def test_a_tab_is_told_of_its_late_answer_when_another_tab_sends_it(enter, mine):
    first = enter()
    second = enter(tab=first.context.new_page())
    second.route(OUTBOX, lambda route: route.abort())
    press(first, "1", "Enter")
    all_saved(first)
    press(second, "4", "Enter")
    expect(first.locator("#saved")).not_to_have_text("All saved")
    press(first, "1", "Enter")
    expect(second.locator("#notices")).to_contain_text("another tab")
    assert stored(mine[0]) == [("full_support", "current"), ("unclear", "late")]


@in_process
def test_answers_are_sent_when_storage_is_full(enter, page, mine):
    page.add_init_script("Storage.prototype.setItem = () => { throw new Error('full'); }")
    press(enter(), "1", "Enter")
    all_saved(page)
    assert stored() == [("full_support", "current")]


@pytest.mark.slow
def test_a_server_restart(site, page):
    site.python("from tests.annotate.factories import make_study; make_study(people=['analyst'])")
    server = site.serve()
    log_in(page, site.url, "analyst")
    page.goto(f"{site.url}/studies/pilot/judge/")
    press(page, "1", "Enter")
    expect(page.locator("#number")).to_have_text("Item 2 of 3")
    site.kill(server)
    press(page, "2", "Enter", "3", "Enter")
    expect(page.locator("#saved")).to_contain_text("unsaved")
    site.serve()
    all_saved(page)
    answers = sorted(row["support"] for row in site.export("judgments", "pilot"))
    assert answers == ["full_support", "no_support", "partial_support"]
