"""What the analyst's pages say is what is stored."""

import pytest
from lxml import html
from playwright.sync_api import expect

from annotate.actions.assigning import move_work
from annotate.actions.studies import change_state
from annotate.guidelines.examples import examples_of
from annotate.guidelines.versions import revise_guideline
from tests.annotate.factories import make_people, make_study
from tests.annotate.judging.support import JUDGE, all_saved, form_of, press, showing, stored
from tests.support.browsing import accessibility_faults, log_in

OUTBOX = "**/studies/outbox/"
in_process = pytest.mark.django_db(transaction=True)


@in_process
def test_arrows_move_and_save_a_change_and_a_double_click_skips_one(enter, mine):
    page = enter()
    press(page, "1", "ArrowLeft")
    expect(page.locator("#error")).to_contain_text("first item")
    press(page, "Enter", "3", "ArrowLeft")
    showing(page, mine[0])
    all_saved(page)
    press(page, "4")
    expect(page.locator("#revisit")).to_have_text("Changed")
    expect(page.locator("#saved")).to_have_text("Change not saved")
    press(page, "ArrowRight")
    showing(page, mine[1])
    expect(page.locator("[name=support]:checked")).to_have_value("no_support")
    all_saved(page)
    assert stored() == [("full_support", "superseded"), ("unclear", "current")]
    page.dblclick("#skip")
    showing(page, mine[2])


def test_next_saves_a_change_without_javascript(me, mine):
    me.post(JUDGE, form_of(me.get(JUDGE)) | {"support": "unclear"})
    page = me.get(f"{JUDGE}?item={mine[0].token}")
    button = html.fromstring(page.content).get_element_by_id("skip")
    assert (button.text_content().split()[0], button.get("name")) == ("Next", None)


@in_process
def test_my_pages_count_answers_that_wait_in_the_browser(enter, mine):
    page = enter()
    page.route(OUTBOX, lambda route: route.abort())
    press(page, "1", "Enter", "2", "Enter")
    page.click("text=My answers")
    expect(page.locator("tbody tr", has_text="Not saved yet")).to_have_count(2)
    assert not accessibility_faults(page)
    page.click("nav >> text=My work")
    expect(page.locator(".share")).to_contain_text("2 not saved yet")
    expect(page.locator(".batches")).to_contain_text("2 of 3")
    page.unroute(OUTBOX)
    expect(page.locator(".share")).not_to_contain_text("not saved")
    expect(page.locator(".batches")).to_contain_text("2 of 3")


@in_process
def test_late_answers_are_counted(enter, study, mine):
    page = enter()
    page.context.set_offline(True)
    press(page, "1", "Enter", "2", "Enter")
    change_state(study, "close")
    page.context.set_offline(False)
    expect(page.locator("#notices")).to_contain_text("2 answers were kept but do not count")
    expect(page.locator("#notices")).to_contain_text(mine[1].item.summary)


@in_process
def test_work_that_is_moved_leaves_an_open_tab(enter, analyst):
    study = make_study(items=5, people=[analyst])
    page = enter()
    press(page, "s", "1", "Enter", "1", "Enter")
    all_saved(page)
    move_work(study, analyst, make_people("heir"))
    press(page, "1", "Enter")
    expect(page.locator("#notices")).to_contain_text("moved some of your items")
    expect(page.locator("#ending")).to_contain_text("All done")
    expect(page.locator("#number")).to_have_text("2 of 2")
    press(page, "b")
    expect(page.locator("#number")).to_have_text("Item 2 of 2")


def test_guidelines_that_changed_between_sittings_are_announced_until_followed(client_of, analyst, study):
    def answer(client):
        page = client.get(JUDGE)
        client.post(JUDGE, form_of(page) | {"support": "unclear"})
        return "guidelines have changed" in page.text

    assert not answer(client_of(analyst))
    old = study.guideline
    revise_guideline(
        old, studies=[study], body="New.", definitions=old.definitions, examples=examples_of(old)
    )
    later = client_of(analyst)
    assert "guidelines have changed" in later.get(JUDGE).text
    assert [answer(later), answer(later)] == [True, False]


@in_process
def test_arrows_move_in_adjudication(page, live_server, coordinator):
    def disagree(assignment):
        return {"support": "unclear" if assignment.annotator.username == "ana" else "no_support"}

    make_study(people=["ana", "bo"], judged=disagree)
    log_in(page, live_server.url, "coordinator")
    page.goto(f"{live_server}/results/pilot/disagreements/")
    page.locator("tbody a").first.click()
    page.check("[value=unclear]")
    press(page, "ArrowLeft")
    expect(page.locator("[value=unclear]")).to_be_checked()
    press(page, "ArrowRight")
    expect(page.locator("[aria-label=Queue]")).to_contain_text("Item 2 of 3")
