from collections import defaultdict

import pytest
from lxml import html

from annotate.guidelines.checks import check_items
from annotate.guidelines.examples import examples_of
from annotate.guidelines.reading import markdown
from annotate.guidelines.versions import current_guideline, defined_terms
from annotate.labels import SUPPORT_LABELS
from annotate.models import Guideline, Item
from annotate.options import MAX_CHECK_ITEMS
from tests.annotate.factories import make_study
from tests.support.browsing import accessibility_faults, log_in

every_guideline = pytest.mark.parametrize(
    ("task", "flavour"), [(task, flavour) for task in (1, 2) for flavour in ("news", "social")]
)


def editor(desk, guideline):
    """The editor's address, and what a browser would post from it."""
    address = f"/admin/annotate/guideline/{guideline.pk}/edit/"
    fields = defaultdict(list)
    for name, value in html.fromstring(desk.get(address).content).find_class("editor")[0].form_values():
        fields[name].append(value.replace("\n", "\r\n"))
    return address, fields


@every_guideline
def test_the_built_in_examples_cover_every_combination(db, task, flavour):
    guideline = current_guideline(task, flavour)
    examples = examples_of(guideline)
    for example in examples:
        example.check(task)
    for support in SUPPORT_LABELS[task]:
        for refute in ["no"] if support == "unclear" else ["no", "yes"]:
            assert any(one.accepts(support, refute) and not one.is_ambiguous for one in examples)
    assert any(example.is_ambiguous for example in examples)
    assert "A time shift" in [example.title for example in examples]
    assert guideline.definitions.keys() == defined_terms(task).keys()


@every_guideline
def test_check_items_have_the_shape_of_real_ones_and_are_not_examples(db, task, flavour):
    checks = [Item(**check._asdict()) for check in check_items(task, flavour)]
    assert len({check.summary for check in checks}) == MAX_CHECK_ITEMS
    for check in checks:
        assert check.expected_support in SUPPORT_LABELS[task]
        assert len(check.evals) == (1 if task == 1 else 3)
        assert bool(check.context_before) == ((task, flavour) == (1, "news"))
        assert check.summary not in str(current_guideline(task, flavour).examples)


@every_guideline
def test_saving_an_untouched_editor_makes_no_version(desk, task, flavour):
    assert (
        "Nothing was changed" in desk.post(*editor(desk, current_guideline(task, flavour)), follow=True).text
    )
    assert Guideline.objects.count() == 1


def test_an_edit_is_a_new_version_for_the_chosen_studies(desk):
    moved, kept = make_study("moved"), make_study("kept")
    old = moved.guideline
    address, fields = editor(desk, old)
    added = {
        "title": "Mine",
        "summary": "S",
        "evals": "a\r\nb",
        "support": "unclear",
        "refute": ["no", "yes"],
    }
    fields |= {f"example-{len(old.examples)}-{name}": value for name, value in added.items()}
    fields |= {"contact": "Ask **Kim**", "example-0-DELETE": "on", "studies": ["moved"]}
    assert "Nothing is saved yet" in desk.post(address, fields).text
    desk.post(address, fields | {f"example-{len(old.examples)}-explanation": "Why"})
    new = current_guideline(2, "news")
    assert (new.version, new.examples[:-1], new.examples[-1]["evals"]) == (2, old.examples[1:], ["a", "b"])
    assert (list(new.studies.all()), list(old.studies.all())) == ([moved], [kept])
    assert "Ask <strong>Kim</strong>" in desk.get("/studies/moved/guidelines/").text


def test_the_api_saves_versions_and_refuses_bad_ones(desk):
    study = make_study(task=1)
    text = desk.get(f"/api/guidelines/{study.guideline_id}/").json()

    def save(**changes):
        return desk.post("/api/guidelines/", text | changes, "application/json")

    assert save(examples=[]).status_code == 400
    assert save(definitions={"support": "Yes"}).status_code == 400
    assert save(examples=[text["examples"][0] | {"support": ["full_support"]}]).status_code == 400
    assert save(studies=[make_study("other").name]).status_code == 400
    assert save(body="New", studies=["pilot"]).json()["version"] == 2
    assert current_guideline(1, "news").studies.get() == study


def test_markdown_stays_text():
    page = markdown("<script>x</script> ![a](/a.png) [b](javascript:x) *c*\n\n|d|\n|-:|\n|e|")
    assert "<em>c</em>" in page
    for markup in ("<script", "<img", 'href="javascript', "style="):
        assert markup not in page


def test_analysts_cannot_open_the_editor(client_of, analyst):
    address = f"/admin/annotate/guideline/{current_guideline(1, 'news').pk}/edit/"
    assert client_of(analyst).get(address, follow=True).status_code == 403


def test_a_coordinator_edits_in_the_browser(page, live_server, transactional_db, coordinator):
    log_in(page, live_server.url, "coordinator")
    page.goto(f"{live_server.url}/admin/annotate/guideline/")
    page.get_by_role("link", name="Edit Task 2, social").click()
    page.fill("[name=contact]", "Ask at the front desk")
    page.click("text=Add an example")
    assert not accessibility_faults(page)
    page.click("text=Save as a new version")
    page.wait_for_selector("text=Saved as version 2")
    assert current_guideline(2, "social").contact == "Ask at the front desk"
