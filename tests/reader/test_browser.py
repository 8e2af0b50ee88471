import pytest
from django.urls import reverse
from playwright.sync_api import expect

from reader.actions import share_dataset
from tests.attribution.factories import make_run
from tests.reader.support import attributed_topic, entry, long_document, posts, url
from tests.support.browsing import accessibility_faults, log_in
from tests.support.jobs import run_jobs


@pytest.fixture
def visit(live_server, new_page, coordinator):
    def open_reader(address, name="coordinator", **options):
        page = new_page(**{"reduced_motion": "reduce", **options})
        log_in(page, live_server.url, name)
        page.goto(live_server.url + address)
        return page

    return open_reader


@pytest.fixture
def flood(sample):
    make_run(sample)
    make_run(sample, "other", method="embedding", worst=True)
    return sample.topics.get(name="flood")


def expect_passage(page, words):
    passage = page.locator(".sources [aria-current]")
    expect(passage).to_contain_text(words)
    expect(passage).to_be_in_viewport(ratio=1)
    expect(page.locator("article:has([aria-current]) time")).to_be_in_viewport()


def test_mouse_and_keyboard_lead_from_a_sentence_to_its_passages(visit, flood):
    page = visit(url("reader-topic", flood), reduced_motion="no-preference")
    expect(page.locator(".sources").get_by_text("Insurers put total losses")).not_to_be_in_viewport()
    page.get_by_role("button", name="Losses are estimated").click()
    expect_passage(page, "410 million")
    expect(page.locator("[data-footnote].lit")).to_have_count(2)
    expect(page.locator("circle.lit")).to_have_count(1)
    page.keyboard.press("ArrowRight")
    expect_passage(page, "60 million")
    for _ in range(3):
        page.keyboard.press("ArrowUp")
    expect(page.get_by_role("button", name="Four people died")).to_be_focused()
    expect_passage(page, "death toll rose to four")
    page.reload()
    expect_passage(page, "death toll rose to four")

    page.locator(".sources").get_by_text("Nurses carried 86 patients").click()
    expect(page.locator(".chosen .words")).to_contain_text("all 86 patients")
    page.get_by_role("button", name="Losses are estimated").press("Enter")
    expect_passage(page, "410 million")

    page.locator("summary", has_text="Citations").click()
    page.get_by_role("link", name="other").click()
    page.get_by_role("link", name="Next topic").click()
    expect(page.locator("h1")).to_have_text("Dock strike at Port Kessarin")
    expect(page.locator("summary", has_text="Citations")).to_contain_text("other")
    page.locator("summary", has_text="Export").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Markdown").click()
    assert "Citations: other." in download.value.path().read_text()


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_pages_are_accessible(visit, live_server, flood, analyst, scheme):
    page = visit(url("reader-topic", flood) + "#sentence-5", color_scheme=scheme)
    page.locator("summary", has_text="Topics").click()
    assert accessibility_faults(page) == []
    page.keyboard.press("Escape")
    expect(page.locator(".menu[open]")).to_have_count(0)
    lists = [reverse(name, args=["sample"]) for name in ("reader-dataset", "reader-access")]
    report = url("reader-topic", flood.dataset.topics.get(name="threat-report"))
    for address in [report] if scheme == "dark" else [reverse("reader"), *lists, url("reader-paste", flood)]:
        page.goto(live_server.url + address)
        assert accessibility_faults(page) == [], address


def test_right_to_left_text_on_a_tablet(visit):
    text = "אין חדש היום.\n\n" * 60 + "הנהר עלה על גדותיו בבוקר."
    topic = attributed_topic(
        "rtl", [{"id": "d", "date": "2024-03-01", "text": text}], ["אין חדש.", "הנהר עלה."]
    )
    page = visit(url("reader-topic", topic), viewport={"width": 768, "height": 1024}, has_touch=True)
    page.get_by_role("button", name="הנהר עלה").tap()
    expect_passage(page, "גדותיו")
    for selector in (".chosen .reading", ".sources p:has([aria-current])"):
        expect(page.locator(selector)).to_have_css("direction", "rtl")
    assert page.evaluate("document.documentElement.scrollWidth") == 768


def test_long_documents_and_large_topics_open_bit_by_bit(visit, live_server):
    page = visit(url("reader-topic", attributed_topic("long", long_document(900), [entry(500)])))
    before = page.locator(".sources [aria-current]").bounding_box()
    page.get_by_role("link", name="Read back").click()
    expect(page.get_by_text(entry(396))).to_be_attached()
    assert page.locator(".sources [aria-current]").bounding_box() == pytest.approx(before, abs=2)
    page.context.set_offline(True)
    page.get_by_role("link", name="Read on").last.click()
    expect(page.get_by_role("alert")).to_contain_text("could not be loaded")
    page.context.set_offline(False)
    page.get_by_role("link", name="Read on").last.click()
    expect(page.get_by_text(entry(604))).to_be_attached()

    page.goto(live_server.url + url("reader-topic", attributed_topic("many", posts(200), [entry(7)])))
    expect(page.locator("article")).to_have_count(3)
    page.get_by_role("searchbox").fill("9 was")
    page.keyboard.press("Enter")
    expect(page.locator(".found article")).to_have_count(20)
    page.get_by_role("searchbox").fill("")
    page.keyboard.press("Enter")
    page.get_by_role("link", name="Show more").click()
    expect(page.locator(".found article")).to_have_count(60)


def test_an_analyst_pastes_a_summary_and_watches_real_models_attribute_it(visit, flood, analyst):
    share_dataset(flood.dataset, [analyst])
    page = visit(url("reader-topic", flood), "analyst")
    page.get_by_role("link", name="Check your own").click()
    page.get_by_label("Your summary").fill(
        "Nurses took 86 patients out of the hospital. Zandoria sent 77 boats."
    )
    page.get_by_role("button", name="Find the sources").click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    run_jobs()
    expect(page.locator("#tally")).to_have_text("1 of 2 statements needs you")
    page.locator(".sentence").first.click()
    expect(page.locator("mark.cited").first).to_contain_text("Nurses carried 86 patients")
