"""The coordinator's path through the study pages, in Chromium."""

import csv

import pytest
from playwright.sync_api import expect

from annotate.models import Assignment
from tests.annotate.factories import judge, make_people
from tests.support.browsing import accessibility_faults, log_in
from tests.support.jobs import run_jobs


@pytest.mark.slow
def test_from_a_dataset_to_an_export_and_back(live_server, page, coordinator, dataset):
    def press(name):
        with page.expect_navigation():
            page.locator(".btn").get_by_text(name, exact=True).first.click()

    def next_step_is(text):
        expect(page.locator(".next-step h2")).to_have_text(text, timeout=15_000)

    make_people("ann", "bob", "cy", group="analysts")
    make_people("dee")
    log_in(page, live_server.url, "coordinator")
    page.goto(f"{live_server.url}/admin/annotate/study/")
    press("New study")
    for arm in ("human:twin", "machine:twin", "machine:worst"):
        page.get_by_label(arm).uncheck()
    page.get_by_label("Sentences for each arm").fill("2")
    press("Update the preview")
    expect(page.locator(".stats").first).to_contain_text("18judgments")
    assert not accessibility_faults(page)
    press("Create the study")

    next_step_is("Assign people to the 6 items")
    press("Assign people")
    page.get_by_label("analysts", exact=True).check()
    page.get_by_label("People for each item").fill("2")
    expect(page.locator("#workload")).to_have_text(
        "This makes 12 assignments for 3 people: ann 4, bob 4 and cy 4. Team 1 gives each item to 2 of: "
        "ann, bob and cy. That leaves 6 items with 2 people."
    )
    assert not accessibility_faults(page)
    press("Assign")
    next_step_is("Tell people that they can start")

    press("Add items")
    page.get_by_label("More sentences").fill("1")
    press("Add items")
    next_step_is("Top up the items that lack people")
    press("Top up")
    expect(page.locator("#workload")).to_contain_text("This makes 6 assignments for 3 people")
    press("Top up")
    press("Edit")
    page.get_by_label("Name").fill("Analysts")
    expect(page.locator("#workload")).to_contain_text("Analysts gives each item to 2 of: ann, bob and cy.")
    assert not accessibility_faults(page)
    press("Save")
    press("Close")
    expect(page.get_by_role("alert")).to_contain_text("Short of judgments: 9 of 9 items")
    press("Cancel")
    press("Move work")
    page.get_by_label("Take unfinished work from").select_option(label="cy")
    page.get_by_label("dee").check()
    press("Move work")
    press("Set a due date")
    page.get_by_label("Due date").fill("2001-01-01")
    press("Save")
    expect(page.get_by_text("Overdue since")).to_have_count(3)
    page.emulate_media(color_scheme="dark")
    assert not accessibility_faults(page)
    press("Pause")
    press("Resume")

    for assignment in Assignment.objects.filter(state="pending"):
        judge(assignment, refute=True)
    next_step_is("Every item has all its judgments")  # with no reload
    press("Close the study")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    with download.value.path().open(encoding="utf-8-sig") as file:
        assert sorted(row["annotator"] for row in csv.DictReader(file)) == sorted(["ann", "bob", "dee"] * 6)

    page.goto(f"{live_server.url}/admin/annotate/study/import/")
    page.get_by_label("Choose a file").set_input_files(download.value.path())
    page.get_by_label("Name").fill("copy")
    press("Import")
    page.wait_for_url("**/?job=*")
    run_jobs()
    expect(page.locator("#upload")).to_contain_text("Imported 9 items and 18 judgments as copy.")
    page.get_by_role("link", name="Open the study").click()
    page.get_by_role("link", name="Items and judgments").click()
    expect(page.locator(".answers tbody tr")).to_have_count(18)
    assert not accessibility_faults(page)
