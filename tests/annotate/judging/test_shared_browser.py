"""Two people take turns at one browser, in Chromium and in Firefox."""

from contextlib import suppress

import pytest
from playwright.sync_api import Error, expect

from tests.annotate.judging.support import JUDGE, press, stored
from tests.support.browsing import log_in
from tests.support.firefox import Firefox, MarionetteError
from tests.support.services import wait_for
from tests.support.site import PASSWORD

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    launched = Firefox(tmp_path_factory.mktemp("firefox"))
    yield launched
    launched.stop()


@pytest.fixture(params=["chromium", "firefox"])
def tabs(request, live_server, mine):
    """A judging tab of the analyst's, and a second tab."""
    opener = request.getfixturevalue("page").context if request.param == "chromium" else None
    first, second = ((opener or request.getfixturevalue("firefox")).new_page() for _ in range(2))
    first.goto(f"{live_server}/login/?next={JUDGE}")
    send_login(first, "analyst")
    reads(first, "Item 1 of 3")
    yield first, second
    first.close()
    second.close()


def reads(tab, *phrases):
    seen = {}

    def is_there():
        with suppress(Error, MarionetteError):  # The tab is between two pages.
            seen["text"] = tab.evaluate("() => document.readyState === 'complete' && document.body.innerText")
            return seen["text"] and all(phrase in seen["text"] for phrase in phrases)

    wait_for(is_there, 30, (phrases, seen))


def send_login(tab, name):
    reads(tab, "Forgotten your password?")
    tab.fill("[name=username]", name)
    tab.fill("[name=password]", PASSWORD)
    tab.click(".btn.primary")


def answer(tab, support):
    tab.click(f"[value={support}]")
    tab.click(".answer .btn.primary")


def test_logging_out_clears_every_tab_and_unsent_answers_wait(tabs, live_server, mine):
    first, second = tabs
    second.goto(f"{live_server}/studies/pilot/guidelines/")
    answer(first, "full_support")
    reads(first, "All saved", "Item 2 of 3")
    first.evaluate("() => { window.fetch = () => Promise.reject(new Error('offline')); }")
    answer(first, "unclear")
    reads(first, "1 unsaved")

    second.evaluate("() => { window.confirm = (text) => Boolean((sessionStorage.asked = text)); }")
    second.click("[data-logout] button")
    send_login(first, "colleague")
    reads(first, "colleague", "0 of 3")
    assert "1 answer is not saved yet" in second.evaluate("() => sessionStorage.asked")
    assert stored() == [("full_support", "current")]

    send_login(second, "analyst")  # This form was drawn before the colleague's login.
    reads(first, "analyst", "2 of 3")
    assert wait_for(lambda: stored(mine[1])) == [("unclear", "current")]


def test_a_new_login_clears_the_tab_and_its_history(tabs, live_server):
    first, second = tabs
    first.fill("[name=comment]", "a private thought")
    first.click(".me a")
    reads(first, "My answers in")
    first.goto(f"{live_server}/account/")
    second.goto(f"{live_server}/login/")
    send_login(second, "colleague")
    reads(first, "colleague", "Batch 1")
    for _ in range(2):
        first.evaluate("() => { document.body.innerText = ''; history.back(); }")
        reads(first, "colleague", "Batch 1")
    assert not stored()


def test_an_answer_that_only_the_tab_holds_waits_behind_a_cleared_page(enter, page, live_server, mine):
    page.add_init_script("Storage.prototype.setItem = () => { throw new Error('full'); }")
    enter().route("**/outbox/", lambda route: route.abort())
    press(page, "1", "Enter")
    expect(page.locator("#saved")).to_contain_text("1 unsaved")
    other = page.context.new_page()
    log_in(other, live_server.url, "colleague")
    expect(page.locator("#item")).to_be_hidden()
    page.unroute("**/outbox/")
    press(page, "4", "Enter")
    log_in(other, live_server.url, "analyst")
    expect(page.locator("h1")).to_have_text("My work")
    assert stored() == stored(mine[0]) == [("full_support", "current")]
