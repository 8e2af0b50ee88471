import pytest
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from reader.drafts.models import Draft
from tests.reader.drafts.support import BRIEFING, EARLY, LATER
from tests.support.browsing import accessibility_faults, log_in
from tests.support.firefox import Firefox, MarionetteError
from tests.support.jobs import run_jobs
from tests.support.services import wait_for
from tests.support.site import PASSWORD

pytestmark = pytest.mark.django_db(transaction=True)
TABLET = {"viewport": {"width": 768, "height": 1024}, "has_touch": True}


def as_files(texts):
    return [{"name": name, "mimeType": "text/plain", "buffer": text.encode()} for name, text in texts.items()]


def sentence(page, words):
    return page.locator(".sentence", has_text=words)


def text_of(draft, place):
    return draft.sentences.get(place=place).text


def checked(page, tally):
    """Wait for the page to ask for a check, do it, and wait for the result."""
    expect(page.locator("#draft")).not_to_have_attribute("data-state", "ready")
    run_jobs()
    expect(page.locator("#tally")).to_have_text(tally)


def typing(page, words, text):
    sentence(page, words).click()
    page.keyboard.press("e")
    page.get_by_label("The sentence").fill(text)


@pytest.fixture
def opened(live_server, draft, page):
    log_in(page, live_server.url, "analyst")
    page.goto(live_server.url + draft.get_absolute_url())
    return page


def test_the_whole_job_by_keyboard_on_a_tablet(live_server, analyst, colleague, new_page):
    page = new_page(**TABLET)
    press = page.keyboard.press
    log_in(page, live_server.url, "analyst")
    page.get_by_label("Choose the draft").set_input_files(as_files({"briefing.md": BRIEFING}))
    page.get_by_role("button", name="Check the draft").press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("Add the sources")
    page.get_by_label("Choose the sources").set_input_files(as_files(EARLY))
    page.get_by_role("button", name="Check the draft").press("Enter")
    checked(page, "2 of 5 statements need you")

    press("n")
    expect(page.locator("mark.conflict")).to_have_text("The flood damaged 300 homes.")
    press("f")
    checked(page, "1 of 5 statements needs you")
    expect(sentence(page, "300 homes")).to_be_focused()
    press("n")
    press("c")
    page.get_by_role("searchbox").fill("ferries")
    press("Enter")
    page.get_by_role("dialog").get_by_role("button", name="Cite Ferries stayed in port.").press("Enter")
    expect(page.locator(".uses")).to_contain_text("Cited by analyst")
    press("d")
    page.get_by_label("Your reason").fill("The curator told me.")
    press("Enter")
    expect(sentence(page, "Pirates")).to_contain_text("Supported · analyst")
    expect(page.locator("#tally")).to_have_text("All 5 statements are settled")

    press("ArrowDown")
    press("ArrowDown")
    press("Enter")
    page.get_by_label("Cell 2").fill("9")
    press("Enter")
    checked(page, "1 of 5 statements needs you")
    press("a")
    expect(sentence(page, "Northgate")).to_contain_text("Own assessment · analyst")

    page.get_by_role("button", name="Sources", exact=True).press("Enter")
    page.get_by_label("Add sources").set_input_files(as_files(LATER))
    checked(page, "1 of 5 statements needs you")
    expect(page.locator(".news")).to_contain_text("The flood killed 12 people.")

    page.get_by_role("button", name="Share").press("Enter")
    page.get_by_label("login name").fill("colleague")
    press("Enter")
    expect(page.locator("#about")).to_contain_text("Private to you, colleague and the coordinators")
    press("Escape")
    page.get_by_role("button", name="Sign off").press("Enter")
    expect(page.get_by_role("dialog")).to_contain_text("1 statement is open")
    page.get_by_role("button", name="Sign as analyst").press("Enter")
    expect(page.locator("#about")).to_contain_text("Signed by analyst")
    page.locator("summary", has_text="Download").press("Enter")
    with page.expect_download() as download:
        page.get_by_role("link", name="Markdown", exact=True).press("Enter")
    assert "The flood damaged 300 homes." in download.value.path().read_text()
    expect(page.locator("summary", has_text="Download")).to_be_focused()
    assert page.evaluate("document.documentElement.scrollWidth") == 768

    page.get_by_role("link", name="Version 1").press("Enter")
    expect(sentence(page, "450 homes")).to_be_visible()
    page.once("dialog", lambda question: question.accept())
    page.get_by_role("button", name="Restore").press("Enter")
    expect(page.get_by_role("button", name="Share")).to_be_visible()
    assert text_of(Draft.objects.get(), 3) == "The flood damaged 450 homes."


def test_starting_on_one_topic_of_a_dataset(live_server, topic, guest, page):
    log_in(page, live_server.url, "analyst")
    page.get_by_label("or paste it").fill("Schools stayed shut.")
    page.get_by_label("or use a dataset").select_option("news")
    page.get_by_label("Topic").select_option(label="The storm")
    page.get_by_role("button", name="Check the draft").dblclick()
    expect(sentence(page, "Schools stayed shut.")).to_be_visible()
    assert Draft.objects.get().link.topic == topic


def test_the_key_puts_in_no_figure_while_sources_give_two(opened, draft):
    homes = draft.sentences.get(place=3)
    homes.conflicts.append(homes.conflicts[0] | {"sentence": 0, "replacement": "12"})
    homes.save()
    opened.keyboard.press("n")
    opened.keyboard.press("f")
    expect(opened.locator(".fix").first).to_be_focused()
    opened.keyboard.press("Tab")
    opened.keyboard.press("Enter")
    expect(sentence(opened, "The flood damaged 12 homes.")).to_be_focused()


def test_no_typing_is_lost_to_a_reload_a_dropped_connection_or_an_expired_login(opened, draft):
    typing(opened, "450", "Half a thou")
    opened.reload()
    expect(opened.get_by_label("The sentence")).to_have_value("Half a thou")

    opened.context.set_offline(True)
    opened.keyboard.type("ght.")
    opened.keyboard.press("Enter")
    expect(opened.locator(".editor")).to_contain_text("Not saved yet")
    opened.context.set_offline(False)
    expect(opened.locator(".editor")).to_have_count(0)
    assert text_of(draft, 3) == "Half a thought."

    typing(opened, "Pirates", "Typed at lunchtime.")
    Session.objects.all().delete()
    opened.keyboard.press("Enter")
    expect(opened.locator(".editor")).to_contain_text("Your login has run out")
    opened.get_by_role("link", name="Log in again").click()
    opened.fill("[name=username]", "analyst")
    opened.fill("[name=password]", PASSWORD)
    opened.keyboard.press("Enter")
    expect(sentence(opened, "Typed at lunchtime.")).to_be_visible()
    assert text_of(draft, 4) == "Typed at lunchtime."


@pytest.mark.slow
def test_two_tabs_that_edit_one_sentence_are_told(opened, draft):
    second = opened.context.new_page()
    second.goto(opened.url)
    typing(second, "450", "The second tab's words.")
    typing(opened, "450", "The first tab's words.")
    opened.keyboard.press("Enter")
    expect(opened.locator(".editor")).to_have_count(0)
    second.keyboard.press("Enter")
    expect(second.locator(".editor q")).to_have_text("The first tab's words.")
    expect(second.get_by_label("The sentence")).to_have_value("The second tab's words.")
    second.keyboard.press("Enter")
    assert text_of(draft, 3) == "The first tab's words."
    second.get_by_role("button", name="Replace it with mine").click()
    expect(sentence(opened, "The second tab's words.")).to_be_visible()


@pytest.mark.slow
def test_a_double_click_an_undo_and_a_deletion_elsewhere(opened, owner, draft):
    sentence(opened, "Pirates").dblclick()
    opened.get_by_role("button", name="Remove", exact=True).dblclick()
    opened.get_by_role("button", name="Undo").click()
    expect(sentence(opened, "Pirates")).to_be_focused()
    opened.get_by_role("button", name="Own assessment").dblclick()
    expect(opened.get_by_role("button", name="Withdraw the decision")).to_be_visible()

    opened.keyboard.press("d")
    opened.get_by_label("Your reason").fill("Not finished")
    opened.reload()
    opened.get_by_role("button", name="Decide").click()
    expect(opened.get_by_label("Your reason")).to_have_value("Not finished")
    owner.edit("Pirates", "Pirates are a myth.")
    opened.keyboard.press("Enter")
    expect(opened.get_by_role("dialog")).to_contain_text("has been changed since you read it")
    expect(opened.get_by_role("dialog")).to_contain_text("Pirates are a myth.")
    opened.keyboard.press("Escape")
    owner.call("delete")
    expect(opened.locator("#connection")).to_contain_text("has been deleted")


@pytest.mark.slow
@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_every_part_is_accessible(opened, scheme):
    opened.emulate_media(color_scheme=scheme)
    assert accessibility_faults(opened) == []
    opened.keyboard.press("n")
    for key, shown in (("e", ".editor"), ("c", "dialog .found"), ("d", "#reason"), ("?", "dialog dl")):
        opened.keyboard.press(key)
        expect(opened.locator(shown)).to_be_visible()
        assert accessibility_faults(opened) == []
        opened.keyboard.press("Escape")
    for name, shown in (
        ("Sign off", "#note"),
        ("Share", "[name=may]"),
        ("Sources", ".dropzone"),
        ("monday", ".source-text"),
    ):
        opened.get_by_role("button", name=name).first.click()
        expect(opened.locator(shown)).to_be_visible()
        assert accessibility_faults(opened) == []
        if shown != ".dropzone":
            opened.keyboard.press("Escape")
    opened.get_by_role("link", name="Drafts").first.click()
    assert accessibility_faults(opened) == []


@pytest.mark.slow
def test_starting_editing_and_deciding_in_firefox(live_server, analyst, tmp_path, request):
    for name, text in EARLY.items():
        (tmp_path / name).write_text(text)
    (tmp_path / "profile").mkdir()
    firefox = Firefox(tmp_path / "profile")
    request.addfinalizer(firefox.stop)
    tab, enter = firefox.new_page(), "\ue007"
    # A tab in the background does not ask for changes.
    firefox.ask("SwitchToWindow", handle=tab.handle, focus=True)

    def reads(words):
        def is_there():
            try:
                return words in tab.evaluate(
                    "() => document.readyState === 'complete' ? document.body.innerText : ''"
                )
            except MarionetteError:  # The tab is between two pages.
                return False

        wait_for(is_there, 60, words)

    tab.goto(f"{live_server}/login/")
    tab.fill("[name=username]", "analyst")
    tab.fill("[name=password]", PASSWORD + enter)
    reads("Choose the sources")
    tab.fill("#text", "The flood damaged 450 homes. Pirates stole a submarine.")
    tab.fill("[name=sources]", "\n".join(str(tmp_path / name) for name in EARLY))
    tab.click("#go")
    reads("Private to you")
    run_jobs()
    reads("2 of 2 statements need you")
    tab.click("#next")
    reads("Put it in")
    tab.click(".fix")
    reads("Corrected.")
    run_jobs()
    reads("1 of 2 statements needs you")
    tab.click("#next")
    reads("The sources are silent on this.")
    tab.click("#edit")
    tab.fill(".editor textarea", " It sank.")
    tab.ask("Refresh")
    reads("This edit had not been saved.")
    tab.fill(".editor textarea", enter)
    reads("No worker can take this")  # The edit is stored, and its check waits for `run_jobs`.
    tab.click("#decide")
    reads("Your reason")
    tab.fill("#reason", f"I saw it.{enter}")
    reads("analyst decided this")
    texts = [row.text for row in Draft.objects.get().sentences.all()]
    assert texts == ["The flood damaged 300 homes.", "Pirates stole a submarine.", "It sank."]
