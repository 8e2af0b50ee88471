"""Summaries and verdicts from a real Ollama, whose own log says what it cut."""

import re
from threading import Event

import pytest

import wherefrom
from tests.corpus.factories import make_dataset
from tests.summaries.factories import summarize
from tests.support.ollama import Ollama
from wherefrom.errors import Refusal
from wherefrom.models.chat import Call, Overflow
from wherefrom.models.endpoint import Endpoint

pytestmark = pytest.mark.slow
FLOOD = (
    "The river Brill burst its banks on Monday after a week of rain. The flood damaged 300 homes in Marden. "
    "Crews closed the old bridge and moved the residents to a school."
)


def readings(count):
    return " ".join(f"Gauge {n} stood at {7 * n + 3} centimetres." for n in range(count))


@pytest.fixture(scope="module")
def server(tmp_path_factory, request):
    server = Ollama(tmp_path_factory.mktemp("ollama"))
    request.addfinalizer(server.remove)
    server.convert("base")
    server.derive("writer", "base", num_ctx=512, num_predict=200)
    # A reply that ends after one sentence, since a model this small may otherwise never end.
    server.derive("brief", "base", num_ctx=512, num_predict=100, stop=[".", "<|im_end|>"])
    server.derive("judge", "base", num_ctx=768, num_predict=20)
    return server


@pytest.fixture
def ollama(server, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", f"{server.url}/v1")
    monkeypatch.setenv("WHEREFROM_LLM_MODEL", "brief")
    server.log.write_text("")
    return server


def cuts(ollama):
    """For each request, whether its prompt was cut."""
    requests = re.split(r"POST +\"/v1/chat/completions\"", ollama.log.read_text())[:-1]
    return ["truncating input prompt" in lines for lines in requests]


def topic(text):
    return make_dataset("floods", [{"topic": "flood", "documents": [{"id": "news", "text": text}]}])


@pytest.mark.parametrize("method", ["abstractive", "hybrid"])
def test_a_summary_is_stored_with_its_model_and_tokens(db, ollama, method):
    job, system = summarize(topic(FLOOD), method)
    assert job.state == "done", job.error
    summary = system.summaries.get()
    assert re.search("flood|river|Brill", summary.text)
    assert (summary.details["revision"], summary.details["sampling"]) == (
        "brief",
        {"temperature": 0, "seed": 0},
    )
    assert 40 < summary.details["prompt_tokens"] < 150 and summary.details["reply_tokens"] > 3
    assert cuts(ollama) == [False]


def test_a_topic_that_ollama_cuts_is_reduced_until_it_is_read_whole(db, ollama):
    job, system = summarize(topic(f"{FLOOD} {readings(50)}"), "abstractive")
    assert job.state == "done", job.error
    assert system.summaries.get().details["left_out"]["sentences"] > 0
    assert (cuts(ollama)[0], cuts(ollama)[-1]) == (True, False)


def test_a_reply_that_pushes_its_prompt_out_of_the_context_is_not_taken(ollama):
    prompt = " ".join(f"The river rose {n} metres at Brill." for n in range(45)) + " Repeat all that."
    with pytest.raises(Overflow):
        Endpoint("writer").complete(prompt, Call(Event()))
    assert not cuts(ollama)[0]


def test_a_model_that_cannot_judge_gives_no_verdict_and_is_shown_whole_sources(ollama):
    sources = [f"{FLOOD} {readings(30)}"]
    [checked] = wherefrom.verify("The flood damaged 900 homes.", sources, judge="endpoint", model="judge")
    assert (checked.verdict, checked.citations) == ("not_checked", [])
    assert "The endpoint gave no verdict" in checked.note
    assert (cuts(ollama)[0], cuts(ollama)[-1]) == (True, False)


def test_a_wrong_model_or_address_is_named(ollama, monkeypatch):
    with pytest.raises(Refusal, match=r"'absent' not found.*WHEREFROM_LLM_MODEL"):
        wherefrom.summarize([FLOOD], method="abstractive", model="absent")
    monkeypatch.setenv("OPENAI_BASE_URL", ollama.url)
    with pytest.raises(Refusal, match="OPENAI_BASE_URL, which usually ends in /v1"):
        wherefrom.verify("The flood damaged 300 homes.", [FLOOD], judge="endpoint")
