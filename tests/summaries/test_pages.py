import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from annotate.actions.studies import create_study
from attribution.models import Citation, Run
from corpus.actions import delete_datasets
from summaries.models import Failure, Score, System
from tests.corpus.factories import make_dataset
from tests.summaries.chat_server import KEY, completion
from tests.summaries.factories import TOWNS, summarize, topic
from tests.support.browsing import accessibility_faults, log_in
from tests.support.jobs import run_jobs

API = "/api/datasets/floods"


def url(name, *arguments):
    return reverse(f"admin:summaries_{name}", args=arguments)


def pages_of(system):
    return [
        *(url("system_changelist"), url("summarize"), url("scores", system.dataset_id)),
        *(url("system_change", system.pk), url("summary", system.summaries.first().pk)),
    ]


def test_a_coordinator_makes_and_reads_summaries_in_a_browser(live_server, page, coordinator, floods, llm):
    llm.answer = lambda prompt: completion("" if "Corve" in prompt else "<b>The dam</b> failed.")
    log_in(page, live_server.url, "coordinator")
    page.goto(live_server.url + url("summarize"))
    assert not page.get_by_text("Change the prompt").is_visible()
    page.check("[value=hybrid]")
    page.get_by_text("Change the prompt").click()
    page.fill("[name=hybrid_prompt]", "Retell:\n{text}")
    page.fill("[name=budget]", "90")
    assert "127.0.0.1" in page.inner_text(".notice")
    with page.expect_navigation():
        page.get_by_role("button", name="Make summaries").click()
    run_jobs()

    system = System.objects.get(name="hybrid")
    assert (system.settings["prompt"], system.settings["budget"]) == ("Retell:\n{text}", 90)
    for path in pages_of(system):
        assert page.goto(live_server.url + path).ok
        assert KEY not in page.content()
        assert not accessibility_faults(page)
    page.goto(live_server.url + system.get_absolute_url())
    assert "<b>The dam</b> failed." in page.inner_text("main")
    assert "Corve: the model's reply was empty." in page.inner_text("main")


def test_one_click_gives_hybrid_and_abstractive_summaries(desk, floods, llm):
    llm.answer = lambda prompt: completion("The dam failed. " * 6)
    assert desk.get(url("compare", floods.pk)).status_code == 405
    assert desk.post(url("compare", floods.pk), follow=True).status_code == 200
    run_jobs()
    assert desk.get(url("export", floods.pk)).getvalue().count(b"The dam failed. The") == 18
    assert (
        "hybrid,abstractive,3,ROUGE-2,0.0"
        in desk.get(url("scores", floods.pk), {"csv": 1}).getvalue().decode()
    )


def test_pages_take_as_many_queries_with_more_topics_and_systems(desk, floods):
    def queries():
        paths = [
            *pages_of(summarize(floods, "extractive")[1]),
            f"{API}/systems/",
            f"{API}/systems/human/summaries/",
        ]
        desk.get(url("scores", floods.pk))
        with CaptureQueriesContext(connection) as captured:
            assert {desk.get(path).status_code for path in paths} == {200}
        return len(captured)

    few = queries()
    make_dataset("floods", [topic(town) for town in TOWNS[3:]])
    summarize(floods, "extractive", name="short", budget=60)
    assert queries() == few


def test_a_system_that_a_study_uses_cannot_be_deleted(desk, floods):
    _, system = summarize(floods, "extractive")
    run, summary = Run.objects.create(dataset=floods, name="run", method="uploaded"), system.summaries.first()
    for sentence in summary.sentences.all():
        run.assessments.create(summary_sentence=sentence)
        Citation.objects.create(run=run, summary_sentence=sentence, rank=1, source=summary.extract.first())
    create_study("pilot", floods, 1, ["extractive:run"])
    everything = {"action": "delete_selected", "_selected_action": [one.pk for one in floods.systems.all()]}
    for response in (
        desk.post(url("system_delete", system.pk), {"post": "yes"}),
        desk.post(url("system_changelist"), everything | {"post": "yes"}),
        desk.delete(f"{API}/systems/extractive/"),
    ):
        assert "used by study “pilot”" in response.text
    assert floods.systems.count() == 2
    desk.post(url("system_delete", floods.systems.get(name="human").pk), {"post": "yes"})
    assert floods.systems.get() == system


def test_scores_and_failures_go_with_their_dataset(desk, floods):
    summarize(floods, "extractive")
    summarize(floods, "extractive", name="tiny", budget=1)
    desk.get(url("scores", floods.pk))
    assert (Score.objects.count(), Failure.objects.count()) == (3, 3)
    delete_datasets([floods])
    run_jobs()
    assert (Score.objects.count(), Failure.objects.count(), System.objects.count()) == (0, 0, 0)


def test_the_api_makes_reads_and_scores_summaries(desk, floods, llm):
    started = desk.post(f"{API}/systems/", {"method": "hybrid", "budget": 50}, "application/json")
    assert started.status_code == 202
    run_jobs()
    system = desk.get(f"{API}/systems/hybrid/").json()
    assert (system["summaries"], system["usage"]["reply_tokens"], system["failures"]) == (3, 30, {})
    (listed,) = desk.get(f"{API}/systems/hybrid/summaries/", {"topic": "Brill"}).json()["results"]
    assert desk.get(f"{API}/systems/hybrid/summaries/{listed['id']}/").json()["extract"] == {"a": [0]}
    assert desk.get(f"{API}/scores/").json()["systems"][0]["system"] == "hybrid"
    assert desk.get(f"{API}/summaries/", {"format": "jsonl"}).getvalue().count(b"\n") == 6
    assert desk.post(f"{API}/systems/human/resume/").status_code == 400


def test_neither_admin_nor_api_takes_a_folder_for_a_model(desk, floods, tmp_path):
    asked = {"dataset": floods.pk, "method": "abstractive", "model": str(tmp_path)}
    for response in (desk.post(url("summarize"), asked), desk.post(f"{API}/systems/", asked)):
        assert "on Hugging Face" in response.text
    assert floods.systems.count() == 1


@pytest.mark.parametrize("path", ["systems/", "systems/human/summaries/", "summaries/", "scores/"])
def test_analysts_see_no_systems(client_of, analyst, floods, path):
    assert client_of(analyst).get(f"{API}/{path}").status_code == 403
