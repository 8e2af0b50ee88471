"""A participant in Chromium, where answers wait in the browser and the code must wait for them."""

import pytest
from playwright.sync_api import expect

from annotate.models import Judgment, Participant
from tests.annotate.crowd.visitors import CODE, Visitor, make_crowd
from tests.support.browsing import accessibility_faults

pytestmark = [pytest.mark.slow, pytest.mark.django_db(transaction=True)]


def test_the_code_waits_for_the_last_answer(live_server, new_page):
    page = new_page(viewport={"width": 390, "height": 800})
    page.goto(live_server.url + Visitor(make_crowd(items_each=2), "5f3a9c").link)
    assert accessibility_faults(page) == []
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    page.get_by_role("button", name="I agree").dblclick()
    for number in (1, 2):
        expect(page.locator("#number")).to_have_text(f"Item {number} of 2")
        page.route("**/outbox/", lambda route: route.abort())
        page.keyboard.press("1")
        page.keyboard.press("Enter")
    page.get_by_role("link", name="Finish").click()
    expect(page.get_by_text("Saving your last answers")).to_be_visible()
    assert CODE not in page.content() and not Judgment.objects.exists()
    page.unroute_all()
    expect(page.locator("#code")).to_have_text(CODE)
    assert accessibility_faults(page) == []
    assert (Participant.objects.count(), Judgment.objects.count()) == (1, 2)
