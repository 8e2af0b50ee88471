from playwright.sync_api import expect

from jobs.actions import start_job
from tests.support.browsing import accessibility_faults, log_in
from tests.support.jobs import run_jobs


def test_a_jobs_page_follows_it_to_the_next_step(live_server, coordinator, page, tmp_path):
    params = {"log": str(tmp_path / "log")}
    start_job("tests.jobs.scripted", "Scripted", params, next_label="Onward", next_url="/account/")
    log_in(page, live_server.url, "coordinator")
    page.click("nav >> text=Jobs")
    assert accessibility_faults(page) == []
    page.click("text=Scripted")
    expect(page.locator("main")).to_contain_text("No worker is serving")
    run_jobs()
    page.click("text=Onward")
    expect(page.locator("h1")).to_have_text("Your account")
