"""A whole installation under a path prefix, with passwords off."""

from concurrent.futures import ThreadPoolExecutor

import pytest
import requests
from playwright.sync_api import expect

from tests.annotate.judging.support import all_saved, press
from tests.support.browsing import accessibility_faults
from tests.support.site import Site

STUDY = "from tests.annotate.factories import make_study; make_study(people=['ana'])"


def open_to(provider, site: Site, **options):
    url = f"{site.url}/team/wherefrom"
    site.environment |= provider.environment(url, **options)
    site.environment |= {"WHEREFROM_URL": url, "WHEREFROM_PASSWORDS": "off"}
    return url


@pytest.mark.slow
def test_an_invited_analyst_logs_in_again_and_loses_no_answer(site, provider, page):
    def log_in_at_the_provider():
        page.wait_for_url(f"{provider.url}/**")
        page.fill("input[name=sub]:visible", "ana-1")
        page.press("input[name=sub]:visible", "Enter")
        page.wait_for_url(f"{url}/**")

    site.python(STUDY)
    url = open_to(provider, site)
    site.serve()
    page.goto(site.run("user", "invite", "ana").stdout.strip())
    assert accessibility_faults(page) == []
    # The mock's page links to a stylesheet on the internet.
    page.route(lambda address: not address.startswith((url, provider.url)), lambda route: route.abort())
    page.dblclick("text=Use single sign-on")
    log_in_at_the_provider()
    with page.expect_response("**/items/*"):
        page.goto(f"{url}/studies/pilot/judge/")

    page.context.clear_cookies(name="wherefrom_session")
    press(page, "3", "Enter")
    expect(page.locator("#saved")).to_contain_text("1 unsaved")
    page.click("#notices a")
    page.click("text=Log in with single sign-on")
    log_in_at_the_provider()
    assert page.url.startswith(f"{url}/studies/pilot/judge/")
    all_saved(page)
    assert [(row["annotator"], row["support"]) for row in site.export("judgments", "pilot")] == [
        ("ana", "no_support")
    ]


@pytest.mark.slow
def test_first_logins_at_once_make_one_person_each_and_survive_a_backup(
    either_site, new_site, provider, tmp_path
):
    def log_in(url, subject):
        browser = requests.Session()
        address = browser.get(f"{url}/login/sso/", allow_redirects=False).headers["Location"]
        assert browser.get(provider.answer(address, sub=subject)).ok
        return browser.get(f"{url}/api/my/studies/").status_code

    people = "from accounts.models import User; print(*User.objects.values_list('username', flat=True))"
    for subject in "ab":
        provider.knows(subject, preferred_username="kim")
    url = open_to(provider, either_site, domains="example.org")
    either_site.serve()
    with ThreadPoolExecutor(6) as pool:
        assert set(pool.map(lambda subject: log_in(url, subject), "ababab")) == {200}
    either_site.run("backup", tmp_path / "backup.zip")

    restored = new_site()
    url = open_to(provider, restored)
    restored.run("restore", tmp_path / "backup.zip")
    restored.serve()
    assert log_in(url, "a") == 200
    assert restored.python(people) == "kim kim-2"
