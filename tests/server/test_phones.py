import pytest

from reader.actions import share_dataset
from tests.annotate.factories import make_study
from tests.reader.support import attributed_topic, url
from tests.support.browsing import log_in

LONG = (
    "Officials pointed to https://example.org/notices/2024/harbour_closure_and_ferry_timetable_changes today."
)
# WCAG 2.2 asks for 24 px, except of a link in running text.
SMALL_TARGETS = """() => [...document.querySelectorAll(".btn, .topbar a, select, label:has(input)")]
    .filter(one => one.checkVisibility() && one.offsetWidth > 1)
    .filter(one => Math.min(one.offsetWidth, one.offsetHeight) < 24)
    .map(one => one.outerHTML.slice(0, 100))"""


@pytest.mark.slow
def test_an_analysts_pages_fit_a_phone(live_server, new_page, analyst):
    make_study(people=[analyst]).items.update(summary=LONG, eval_1=LONG)
    topic = attributed_topic("news", [{"id": "d", "text": LONG}], [LONG])
    share_dataset(topic.dataset, [analyst])
    page = new_page(viewport={"width": 390, "height": 800}, has_touch=True)
    log_in(page, live_server.url, "analyst")
    faults = []
    judging = [f"/studies/pilot/{name}/" for name in ("judge", "answers", "guidelines")]
    for address in [
        "/studies/",
        *judging,
        "/reader/",
        "/reader/news/",
        url("reader-topic", topic),
        "/account/",
    ]:
        assert page.goto(live_server.url + address).ok
        if page.evaluate("document.documentElement.scrollWidth") > 390:
            faults.append((address, "too wide"))
        faults += [(address, target) for target in page.evaluate(SMALL_TARGETS)]
    assert not faults, "\n".join(map(str, faults))
