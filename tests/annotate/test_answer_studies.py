"""Studies of answers: the question, every cited passage, and the model's verdicts beside people's."""

import re

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from annotate.actions.assigning import assign
from annotate.actions.crowds import open_crowd
from annotate.actions.importing import import_study
from annotate.actions.studies import draw_more
from annotate.answers.actions import AnswerStudyOptions, study_answers
from annotate.exports import item_table, judgment_table
from annotate.models import Item, Judgment, Study
from annotate.shapes import shape_warning
from common.exports import encode
from corpus.removal import delete_from_dataset
from results.findings import find_results
from tests.annotate.crowd.visitors import Visitor
from tests.attribution.answers import BOATS, CAT, QUESTION, WALL, answer, import_answers
from tests.support.browsing import accessibility_faults, log_in
from tests.support.jobs import run_jobs
from wherefrom.errors import Refusal

pytestmark = pytest.mark.django_db
MANY = [f"Fact {number} holds. It is known." for number in range(1, 13)]


def study_of(done, **options):
    return study_answers(done.dataset, AnswerStudyOptions(**options)).study


@pytest.fixture
def study(tmp_path, analyst):
    import_answers(tmp_path, "old", [answer()])
    made = study_of(import_answers(tmp_path, "new", [answer("All facts hold [1-12].", MANY)]), name="s")
    assign(made, [analyst], overlap=1)
    return made


@pytest.mark.parametrize("form", ["csv", "jsonl"])
def test_every_citation_reaches_the_plain_form_the_exports_and_their_import(
    study, analyst, client_of, desk, form
):
    me, mine = client_of(analyst), study.assignments.get(item__summary="All facts hold.")
    page = me.get("/studies/s/judge/", {"item": mine.token}).text
    assert all(text in page for text in (QUESTION, *MANY, 'value="12"'))
    given = {"item": mine.token, "support": "no_support", "refute": "yes", "refuting": ["12", "4", "10"]}
    assert me.post("/studies/s/judge/", given | {"refuting": ["13"]}).status_code != 302
    assert me.post("/studies/s/judge/", given).status_code == 302
    assert "new:own shows always 12" in shape_warning(study)
    for name, table in (("judged", judgment_table(study)), ("items", item_table(study))):
        copy = import_study(b"".join(encode(table, form)), f"in.{form}", name=name, task=2).study
        item = copy.items.get(digest=mine.item.digest, key=mine.item.key)
        assert (item.question, item.evals) == (QUESTION, MANY)
    assert list(Judgment.objects.values_list("refuting", flat=True)) == ["4 10 12"] * 2
    coding = {"codes": ["OthE"], "evals": [12]}
    assert (
        desk.put(f"/api/studies/s/refutations/{mine.item_id}/", coding, "application/json").json()["evals"]
        == MANY
    )
    appendix = desk.get("/api/studies/s/results/refutations.csv/").text
    assert re.findall(r"\[(\d+)\] Fact", appendix) == ["12"]
    assert MANY[-1] in desk.get("/api/studies/s/results/labels.csv/").text


def test_a_crowd_sees_the_question_and_every_passage_but_no_system(tmp_path):
    import_answers(tmp_path, "alpha", [answer()])
    study = study_of(import_answers(tmp_path, "beta", [answer("All facts hold [1-12].", MANY)]))
    visitor = Visitor(open_crowd(study, overlap=1, items_each=2, completion_code="C0DE"), "p1").join()
    shown = []
    for _ in range(2):
        assert QUESTION in visitor.text
        assert not re.search("alpha|beta|unsupported", visitor.page.text)
        shown.append([text for text in (WALL, *MANY) if text in visitor.text])
        visitor.judge(1)
    assert sorted(shown) == [MANY, [WALL]]
    assert "C0DE" in visitor.text


def test_a_gap_among_the_sources_of_a_file_is_named():
    rows = b"summary,eval_1,eval_2,eval_3,Eval 4,eval_5\nS.,A.,B.,C.,,E."
    with pytest.raises(Refusal, match="line 2: eval_5 is filled, but eval_4 is empty"):
        import_study(rows, "in.csv", name="s", task=2)


def test_refusals_are_not_drawn_and_equal_words_under_two_questions_are_two_items(tmp_path):
    answers = [answer("It did [1].", question=question) for question in ("Did it fall?", "Did it hold?")]
    done = import_answers(tmp_path, "old", [*answers, answer("I don't know.")])
    study = study_of(done, sample=1)
    draw_more(study, 5)
    assert (
        len(set(study.items.values_list("key", "question"))) == len(set(study.items.values_list("key"))) == 2
    )
    assert find_results(study).arms["old:own"].cited_share == 1
    run_jobs()
    with pytest.raises(Refusal, match="used by study"):
        delete_from_dataset(done)


def test_systems_without_markers_or_shared_questions_can_be_studied(tmp_path, desk):
    import_answers(tmp_path, "old", [answer(passages=[WALL, CAT])])
    import_answers(tmp_path, "mute", [answer("I don't know.")])
    import_answers(tmp_path, "ragas", [answer("Boats sank.", [BOATS, CAT], "What sank?")])
    made = desk.post("/api/datasets/rag/comparison/study/").json()
    assert "different questions" in made["message"] and "Left out" in made["message"]
    shown = {item.placements.get().arm.name: item.evals for item in Item.objects.all()}
    assert shown == {"old:passages": [WALL, CAT], "ragas:passages": [BOATS, CAT]}


def judge(page, label):
    page.check(f"[name=support][value={label}]")
    page.get_by_role("button", name="Submit").click()


@pytest.mark.slow
@pytest.mark.django_db(transaction=True)
def test_from_the_comparison_to_people_and_back(tmp_path, coordinator, analyst, live_server, new_page):
    import_answers(tmp_path, "old", [answer()])
    long = [f"{fact} {'And so on, ' * 80}." for fact in MANY[:5]]
    done = import_answers(tmp_path, "new", [answer("The harbour wall collapsed [1-5].", long)])
    desk, page = new_page(), new_page()
    log_in(desk, live_server.url, "coordinator")
    desk.goto(live_server.url + done.dataset.get_absolute_url())
    desk.get_by_role("link", name="Compare answers").click()
    desk.get_by_role("button", name="Score the answers").click()
    desk.wait_for_selector("[data-live]")
    run_jobs()
    expect(desk.get_by_role("row", name=re.compile(r"^Supported 100% \(.*\) 0% "))).to_be_visible()
    assert not accessibility_faults(desk)
    desk.get_by_role("button", name="Start a blind study").dblclick()
    expect(desk.get_by_text("Created rag-1 with 2 items")).to_be_visible()
    run_jobs()
    study = Study.objects.get()
    assign(study, [analyst], overlap=1)
    for place, assignment in enumerate(study.assignments.order_by("item__eval_2"), 100):
        study.assignments.filter(pk=assignment.pk).update(position=place)
    log_in(page, live_server.url, "analyst")
    page.goto(f"{live_server.url}/studies/rag-1/judge/")
    expect(page.locator("#item .question")).to_contain_text(QUESTION)
    judge(page, "full_support")
    expect(page.locator("#item .eval")).to_have_count(5)
    page.locator("#item .eval").last.scroll_into_view_if_needed()
    expect(page.locator("#item .question")).not_to_be_in_viewport()
    expect(page.locator("#item .summary")).to_be_in_viewport()
    page.check("[name=refute][value=yes]")
    page.check("[name=refuting][value='5']")
    with page.expect_response(lambda reply: "refuting" in (reply.request.post_data or "")):
        judge(page, "full_support")
    assert Judgment.objects.get(refute=True).refuting == "5"
    desk.goto(live_server.url + reverse("study-results", args=["rag-1"]))
    expect(desk.get_by_text("agrees with people on 50.0% of 2 items")).to_be_visible()
    expect(desk.get_by_role("heading", name="Does the model agree with people?")).to_be_visible()
