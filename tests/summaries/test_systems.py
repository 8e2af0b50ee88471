import pytest

from jobs.actions import retry_job
from jobs.models import Job
from summaries.actions import delete_systems, start_comparison
from summaries.exports import summary_table
from summaries.models import System
from tests.corpus.factories import make_dataset
from tests.summaries.chat_server import completion
from tests.summaries.factories import start, summarize, topic
from tests.support.jobs import run_jobs
from wherefrom.errors import Refusal
from wherefrom.models import llm_settings


def test_an_extract_is_its_source_sentences(floods):
    job, system = summarize(floods, "extractive", budget=100)
    assert (job.state, job.queue, system.settings) == (
        "done",
        "default",
        {"budget": 100, "unit": "characters"},
    )
    assert system.summaries.count() == 3
    for summary in system.summaries.all():
        sentences = [sentence.text for sentence in summary.sentences.order_by("number")]
        assert sentences == [source.text for source in summary.extract.order_by("document", "number")]
        assert " ".join(sentences) == summary.text
        assert 0 < len(summary.text) <= 100
    assert [row[:3] for row in summary_table(floods).rows][:2] == [
        ("Arden", "human", 0),
        ("Arden", "extractive", 0),
    ]


def test_a_rerun_adds_only_new_topics_and_keeps_its_budget(floods):
    _, system = summarize(floods, "extractive", budget="reference")
    before, budget = set(system.summaries.all()), system.settings["budget"]
    long = [{"system": "human", "text": "A long one. " * n} for n in range(20, 30)]
    make_dataset("floods", [topic("Holme") | {"summaries": long}])
    _, system = summarize(floods, "extractive", budget="reference")
    assert before < set(system.summaries.all())
    assert system.settings["budget"] == budget == len("The dam above Arden failed. Boats came by dawn.")


def test_other_settings_need_another_name(floods):
    summarize(floods, "extractive", budget=100)
    with pytest.raises(Refusal, match=r"different budget.*--name"):
        start(floods, "extractive", budget=200)
    with pytest.raises(Refusal, match="different method"):
        start(floods, "extractive", name="human")


def test_a_try_that_made_nothing_does_not_use_up_the_name(floods):
    job, _ = summarize(floods, "extractive", budget=5)
    assert job.state == "failed"
    assert "Arden: no sentence fits a budget of 5 characters." in job.error
    job, system = summarize(floods, "extractive", budget=100)
    assert (job.state, system.failures.count()) == ("done", 0)


@pytest.mark.parametrize(
    ("method", "options", "message"),
    [
        ("extractive", {"budget": 0}, "whole number"),
        ("extractive", {"budget": "9" * 5000}, "whole number"),
        ("extractive", {"budget": "abstractive"}, "floods has none"),
        ("extractive", {"prompt": "{text}"}, "no prompt"),
        ("extractive", {"name": "a/b"}, "cannot name"),
        ("abstractive", {"budget": 100}, "no budget"),
        ("hybrid", {"prompt": "Summarize."}, "exactly once"),
        ("hybrid", {"model": "/srv/models/mine"}, "not a model's name"),
        ("hybrid", {"model": "../mine"}, "not a model's name"),
        ("hybrid", {"model": "http://127.0.0.1/mine"}, "not a model's name"),
    ],
)
def test_bad_settings_store_nothing(floods, method, options, message):
    with pytest.raises(Refusal, match=message):
        start(floods, method, **options)
    assert (floods.systems.count(), Job.objects.count()) == (1, 0)


def test_the_papers_pair_sizes_the_hybrid_by_the_abstractive_summaries(floods, llm):
    lengths = {"Arden": 100, "Brill": 140, "Corve": 200}
    llm.answer = lambda prompt: completion("x" * next(n for town, n in lengths.items() if town in prompt))
    job = start_comparison(floods)
    assert start_comparison(floods) == job
    run_jobs()
    hybrid = floods.systems.get(name="hybrid")
    assert (hybrid.settings["budget"], hybrid.summaries.count(), len(llm.requests)) == (170, 3, 6)


def test_the_pair_goes_on_when_one_abstractive_summary_fails(floods, llm):
    llm.answer = lambda prompt: completion(
        "" if "Brill" in prompt and "own words" in prompt else "Wet. " * 20
    )
    start_comparison(floods)
    run_jobs()
    assert [floods.systems.get(name=name).summaries.count() for name in ("abstractive", "hybrid")] == [2, 3]


def test_a_system_is_not_deleted_while_it_is_being_made(floods):
    start(floods, "extractive")
    with pytest.raises(Refusal, match="Cancel that job"):
        delete_systems(floods.systems.order_by("pk"))
    assert System.objects.count() == 2


@pytest.mark.parametrize(
    ("environment", "expected"),
    [
        ({}, ("local", llm_settings.DEFAULT_MODEL)),
        ({"OPENAI_API_KEY": "k"}, ("local", llm_settings.DEFAULT_MODEL)),
        ({"OPENAI_API_KEY": "k", "WHEREFROM_LLM_MODEL": "owner/model"}, ("local", "owner/model")),
        ({"OPENAI_API_KEY": "k", "WHEREFROM_LLM_MODEL": "writer"}, ("endpoint", "writer")),
        ({"OPENAI_BASE_URL": "http://127.0.0.1/v1", "WHEREFROM_LLM_MODEL": "a/b"}, ("endpoint", "a/b")),
    ],
)
def test_text_leaves_the_machine_only_when_an_endpoint_is_meant(monkeypatch, environment, expected):
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    assert llm_settings.configured() == expected


def test_one_retry_follows_a_corrected_setting_and_finishes_the_pair(floods, llm, monkeypatch):
    llm.answer = lambda prompt: completion("")
    monkeypatch.setenv("WHEREFROM_LLM_MODEL", "misspelt")
    hybrid = start_comparison(floods)
    named, _ = summarize(floods, "abstractive", name="named", model="chosen")
    assert set(Job.objects.values_list("state", flat=True)) == {"failed"}
    llm.answer = lambda prompt: completion("Wet. " * 20)
    monkeypatch.setenv("WHEREFROM_LLM_MODEL", "corrected")
    retry_job(hybrid.after)
    retry_job(named)
    run_jobs()
    made = {system.name: system.settings.get("model") for system in floods.systems.exclude(summaries=None)}
    assert made == {"human": None, "abstractive": "corrected", "hybrid": "corrected", "named": "chosen"}
