"""From documents to a CSV of judgments, with real processes, model weights and a browser."""

import json
import re
from random import Random

import pytest
from playwright.sync_api import expect

from annotate.labels import SUPPORT_LABELS
from server.demo.loading import SAMPLE
from tests.support.browsing import accessibility_faults, log_in
from tests.support.services import is_listening, wait_for
from wherefrom.evidence.recipes import RETRIEVER

ANALYSTS = ["ana", "bo", "cy"]


def judge_all(page, url, study, task, count, chance):
    """Answer at random by keyboard, and return what was shown and answered."""
    page.goto(f"{url}/studies/{study}/judge/")
    labels, given = list(SUPPORT_LABELS[task]), {}
    for number in range(1, count + 1):
        expect(page.locator("#number")).to_have_text(f"Item {number} of {count}")
        support, refute = chance.choice(labels), chance.choice(["no", "yes"])
        given[page.locator("#item").text_content()] = (support, refute)
        for key in [str(labels.index(support) + 1), *["r"] * (refute == "yes"), "Enter"]:
            page.keyboard.press(key)
    expect(page.locator("#ending")).to_be_visible()
    expect(page.locator("#saved")).to_contain_text("All saved")
    return given


@pytest.mark.parametrize(
    "either_site", ["sqlite", pytest.param("postgresql", marks=pytest.mark.slow)], indirect=True
)
def test_the_csv_holds_exactly_the_answers_given(either_site, new_page, tmp_path):
    site, chance = either_site, Random(1)
    site.serve()
    if site.environment["REDIS_URL"]:
        site.start("worker")
        wait_for(lambda: site.run("worker", "--check", check=False).returncode == 0)
    (tmp_path / "news.jsonl").write_text("".join(SAMPLE.read_text().splitlines(keepends=True)[:2]))
    site.run("import", tmp_path / "news.jsonl", "--dataset", "news")
    site.run("summarize", "news", "--method", "extractive", "--budget", 500)
    site.run("attribute", "news", "--method", "embedding", "--model", RETRIEVER)
    if site.environment["REDIS_URL"]:
        assert "Job 3, step 1" in site.log.read_text(), "the Celery worker did the work"
    for name in ANALYSTS:
        site.add_user(name)
    for task in (1, 2):
        arms = ["--arm", "reference:embedding", "--arm", "extractive:embedding"]
        site.run("study", "create", f"t{task}", "--dataset", "news", "--task", task, *arms, "--sample", 2)
        site.run("study", "assign", f"t{task}", "--to", ",".join(ANALYSTS), "--overlap", 3)

    given = {}
    for name in ANALYSTS:
        log_in(page := new_page(), site.url, name)
        for task in (1, 2):
            given[name, task] = judge_all(page, site.url, f"t{task}", task, 4, chance)

    for task in (1, 2):
        rows = site.export("judgments", f"t{task}")
        assert len(rows) == 12
        for row in rows:
            answers = given[row["annotator"], task]
            shown = next(text for text in answers if row["summary"] in text and row["eval_1"] in text)
            assert answers.pop(shown) == (row["support"], row["refute"])
            assert bool(row["eval_3"]) == (task == 2)
    arms = json.loads(site.run("results", "t2", "--json").stdout)["arms"]
    assert [arm["judgments"] for arm in arms.values()] == [6, 6]


def test_the_demo_opens_with_its_printed_passwords_and_keeps_its_data(site, page):
    def start():
        site.log.write_text("")
        demo = site.start("demo", "--port", site.port)
        wait_for(lambda: demo.poll() is not None or "Ctrl-C" in site.log.read_text(), 300, "the demo")
        assert is_listening(site.port), site.log.read_text()
        return demo, dict(re.findall(r"^  (\w+) +(\w{12})$", site.log.read_text(), re.MULTILINE))

    demo, passwords = start()
    assert list(passwords) == ["coordinator", "analyst1", "analyst2", "analyst3"]
    log_in(page, site.url, "analyst1", passwords["analyst1"])
    with page.expect_navigation():
        page.click("text=Start judging")
    page.keyboard.press("1")
    page.keyboard.press("Enter")
    wait_for(lambda: site.export("judgments", "task-1") + site.export("judgments", "task-2"))
    site.kill(demo)

    assert start()[1] == passwords
    assert len(site.export("judgments", "task-1") + site.export("judgments", "task-2")) >= 1
    log_in(page, site.url, "coordinator", passwords["coordinator"])
    assert accessibility_faults(page) == []
    page.click("td >> text=Results >> nth=0")
    expect(page.locator("main")).to_contain_text(
        re.compile("simulated judgments|judgments are simulated", re.I)
    )
