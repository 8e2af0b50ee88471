from lxml import html
from playwright.sync_api import expect

from annotate.models import Judgment

JUDGE = "/studies/pilot/judge/"


def form_of(response):
    """What a browser would post from this page if nothing were touched, or None if it has no such form."""
    forms = html.fromstring(response.content).xpath("//form[.//input[@name='support']]")
    assert len(forms) <= 1
    return dict(forms[0].form_values()) if forms else None


def stored(assignment=None):
    judgments = Judgment.objects.filter(assignment=assignment) if assignment else Judgment.objects.all()
    return list(judgments.order_by("pk").values_list("support", "status"))


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def showing(page, assignment):
    expect(page.locator("#item .summary p")).to_have_text(assignment.item.summary)


def all_saved(page):
    expect(page.locator("#saved")).to_have_text("All saved", timeout=20_000)
