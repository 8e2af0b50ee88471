"""The analyst's path in Chromium."""

import pytest
from playwright.sync_api import expect

from annotate.actions.studies import change_state
from annotate.guidelines.examples import examples_of
from annotate.guidelines.versions import revise_guideline
from annotate.models import Item, Judgment
from tests.annotate.factories import make_study
from tests.annotate.judging.support import all_saved, press, showing, stored
from tests.support.browsing import accessibility_faults, log_in

pytestmark = pytest.mark.django_db(transaction=True)


def test_the_whole_path_by_keyboard(page, live_server, mine):
    log_in(page, live_server.url, "analyst")
    assert not accessibility_faults(page)
    page.click("text=Start judging")
    page.wait_for_load_state()
    press(page, "Enter")
    expect(page.locator("#error")).to_contain_text("Choose an answer")
    press(page, "2", "r", "w", "c")
    page.keyboard.type("1 rbs?g\nmore")
    press(page, "Escape", "Enter")
    showing(page, mine[1])
    expect(page.locator("[name=support]:checked")).to_have_count(0)
    expect(page.locator("[name=refute]:checked")).to_have_value("no")
    expect(page.locator("[name=comment]")).to_have_value("")
    press(page, "s", "3", "b", "b")
    showing(page, mine[0])
    expect(page.locator("[name=refuting]:checked")).to_have_value("2")
    press(page, "Enter")
    showing(page, mine[2])
    press(page, "Enter")
    showing(page, mine[1])
    press(page, "4", "Enter")
    expect(page.locator("#ending")).to_contain_text("All done")
    press(page, "b", "1", "Enter")
    all_saved(page)
    first = Judgment.objects.get(assignment=mine[0])
    assert (first.support, first.refuting, first.comment) == ("partial_support", "2", "1 rbs?g\nmore")
    assert 0 < first.seconds < 60
    assert stored(mine[1]) == [("unclear", "superseded"), ("full_support", "current")]
    assert stored(mine[2]) == [("no_support", "current")]

    page.reload()
    press(page, "b")
    showing(page, mine[2])
    page.wait_for_load_state()
    press(page, "b")
    showing(page, mine[1])
    expect(page.locator("[name=support]:checked")).to_have_value("full_support")


def test_items_keep_coming_and_none_repeats(enter, analyst):
    study = make_study(task=1, items=45, people=[analyst])
    page = enter()
    for assignment in study.assignments.select_related("item").order_by("position"):
        showing(page, assignment)
        press(page, "1", "Enter")
    all_saved(page)
    assert stored() == [("support", "current")] * 45


def test_it_works_without_javascript(new_page, live_server, mine):
    page = new_page(java_script_enabled=False)
    log_in(page, live_server.url, "analyst")
    page.click("text=Start judging")
    page.check("[value=unclear]")
    page.press("[value=unclear]", "Enter")
    showing(page, mine[1])
    assert stored() == [("unclear", "current")]


def test_guidelines_open_beside_the_item_and_follow_a_new_version(enter, study, mine):
    page = enter()
    press(page, "2")
    page.get_by_label("Unclear: definition and examples").click()
    expect(page.locator("#answer-unclear")).to_be_in_viewport()
    page.click("#answer-unclear a")
    expect(page.locator("#guide h3", has_text="Broken text")).to_be_in_viewport()
    expect(page.locator("#item")).to_be_in_viewport(ratio=1)
    old = study.guideline
    texts = {"body": "New rules.", "definitions": old.definitions, "examples": examples_of(old)}
    revise_guideline(old, studies=[study], **texts)
    press(page, "Enter")
    expect(page.locator("#notices")).to_contain_text("guidelines have changed")
    expect(page.locator("#guide")).to_contain_text("New rules.")
    press(page, "Escape")
    expect(page.locator("#guide")).to_be_hidden()
    press(page, "1", "Enter")
    all_saved(page)
    followed = Judgment.objects.order_by("pk").values_list("support", "guideline__version")
    assert list(followed) == [("partial_support", 1), ("full_support", 2)]


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_a_long_item_fits_a_laptop_and_is_accessible(enter, page, analyst, scheme):
    make_study(people=[analyst], highlight=True)
    long = "Officials said on Tuesday that the harbour would stay shut for 12 days. " * 6
    Item.objects.update(summary=f"<b>{long} 7", eval_1=long, eval_2=long, eval_3="أغلق الميناء. " * 30)
    page.emulate_media(color_scheme=scheme)
    press(enter(), "1", "r", "q")
    assert page.evaluate("document.documentElement.scrollHeight") <= 768
    expect(page.locator("#item .summary")).to_contain_text("<b>")
    expect(page.locator("#item .eval p").last).to_have_css("direction", "rtl")
    press(page, "g")
    expect(page.locator("#guideline")).to_be_visible()
    assert not accessibility_faults(page)
    page.set_viewport_size({"width": 768, "height": 1024})
    assert page.evaluate("document.documentElement.scrollWidth") <= 768


def test_single_keys_can_be_turned_off(enter, mine):
    page = enter()
    press(page, "?")
    page.uncheck("#keys-on")
    press(page, "Escape", "1", "s")
    expect(page.locator("[name=support]:checked")).to_have_count(0)
    showing(page, mine[0])


@pytest.mark.parametrize(("verb", "status"), [("pause", "current"), ("close", "late")])
def test_the_page_stops_when_the_study_does(enter, study, verb, status):
    page = enter()
    change_state(study, verb)
    press(page, "4", "Enter")
    expect(page.locator("#ending")).to_contain_text(f"is {verb}d")
    expect(page.locator("#notices p")).to_have_count(int(status == "late"))
    assert stored() == [("unclear", status)]


def test_practice_by_keyboard(page, live_server, analyst):
    study = make_study(task=1, people=[analyst], practice=True, pass_mark=0)
    study.guideline.examples = study.guideline.examples[:1]
    study.guideline.save()
    log_in(page, live_server.url, "analyst")
    page.goto(f"{live_server.url}/studies/pilot/judge/")
    for keys, words in [
        ([], "Example 1 of 1"),
        (["1"], "That is right"),
        ([], "You passed"),
        ([], "Item 1 of 3"),
    ]:
        with page.expect_navigation():
            press(page, *keys, "Enter")
        expect(page.locator("body")).to_contain_text(words)
        assert not keys or not accessibility_faults(page)
