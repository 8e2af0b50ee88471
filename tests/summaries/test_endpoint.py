import random
import ssl
import threading

import httpx2
import pytest
from django.core import serializers

from jobs.actions import retry_job
from jobs.models import Job
from summaries.models import Failure, Summary, System
from summaries.provenance import left_out
from tests.corpus.factories import make_dataset
from tests.summaries.chat_server import KEY, completion, error
from tests.summaries.factories import TOWNS, summarize, topic
from tests.support.jobs import run_jobs
from tests.support.services import self_signed
from wherefrom.errors import Refusal
from wherefrom.models import endpoint
from wherefrom.models.chat import Call
from wherefrom.models.truncation import CutDetector


@pytest.fixture(autouse=True)
def short_pauses(monkeypatch):
    monkeypatch.setattr(endpoint, "BACKOFF", (0.001,) * 7)


@pytest.fixture
def stream(db):
    """Three hundred posts, of which a third are copies, and one fact that many of them mention."""
    posts = [
        f"Resident {n} of street {n * 7} saw smoke number {n * 13} rising over hill {n}." for n in range(190)
    ]
    posts += [f"Officials say the Valley Road bridge is closed, update {n}." for n in range(10)]
    documents = [
        {"id": f"p{n}", "text": text, "stream": "posts"} for n, text in enumerate(posts + posts[:100])
    ]
    return make_dataset("stream", [{"topic": "fire", "documents": documents}])


def test_an_abstractive_summary_reads_the_whole_topic_and_says_how_it_was_made(floods, llm):
    job, system = summarize(floods, "abstractive", prompt="On {topic} {text.__class__} {{ 7 }}:\n{text}")
    whole = "\n\n".join(document["text"] for document in topic("Arden")["documents"])
    assert f"On Arden {{text.__class__}} {{{{ 7 }}}}:\n{whole}" in llm.prompts
    assert llm.requests[0].keys() == {"model", "messages", "authorization", "temperature", "seed"}
    assert system.settings["sampling"] == {"temperature": 0, "seed": 0}
    assert llm.requests[0]["authorization"] == f"Bearer {KEY}"
    assert (job.state, job.queue) == ("done", "gpu")
    assert (system.settings["model"], system.settings["revision"]) == ("writer", "writer-0613")
    assert system.usage() == {"prompt_tokens": 300, "reply_tokens": 30, "reduced": 0}
    assert system.summaries.first().sentences.count() == 2


def test_a_hybrid_reads_its_extract_alone_and_keeps_the_link(floods, llm):
    _, system = summarize(floods, "hybrid", budget=100, prompt="{text}")
    extracts = [summary.extract.order_by("document", "number") for summary in system.summaries.all()]
    assert sorted(llm.prompts) == sorted(" ".join(source.text for source in one) for one in extracts)
    assert all(0 < len(prompt) <= 100 for prompt in llm.prompts)


def test_calls_run_side_by_side(floods, llm):
    together = threading.Barrier(3, timeout=30)
    llm.answer = lambda prompt: completion(f"Number {together.wait()}.")
    assert summarize(floods, "abstractive")[1].summaries.count() == 3


@pytest.mark.parametrize(
    "reply",
    [
        "<think>Hm.</think>\nIt rained.",
        "**Summary:** It rained.",
        "It rained.\n\nSummary:",
        [{"type": "thinking", "thinking": []}, {"type": "text", "text": "It rained."}],
    ],
)
def test_thoughts_and_labels_are_not_part_of_a_summary(floods, llm, reply):
    llm.answer = lambda prompt: completion(reply)
    assert summarize(floods, "abstractive")[1].summaries.first().text == "It rained."


@pytest.mark.parametrize(
    ("bad", "reason"),
    [
        (completion("The dam", finish="length"), "cut off"),
        (completion(None), "empty"),
        (completion("Summary: \n"), "empty"),
        (completion("<think>Let me see"), "empty"),
        (completion(None, refusal="No."), "refused"),
        (completion("Half", finish="content_filter"), "refused"),
        (completion("I'm sorry, but I can't help with that."), "refused"),
        (completion("Sorry, I can't create a summary of this."), "refused"),
        (completion("And again. " * 3000), "far longer"),
        (completion("Half an emoji \ud83d"), "broken character"),
        (error(400, code="content_filter"), "content filter"),
        (error(400, code="invalid_prompt"), "content filter"),
    ],
)
def test_a_bad_reply_is_never_stored_and_a_retry_pays_for_that_topic_alone(floods, llm, bad, reason):
    llm.answer = lambda prompt: bad if "Brill" in prompt else completion()
    job, system = summarize(floods, "abstractive")
    assert (job.state, system.summaries.count()) == ("failed", 2)
    assert reason in job.error.partition("Brill: ")[2]

    llm.answer = lambda prompt: completion()
    retry_job(job)
    run_jobs()
    job.refresh_from_db()
    assert (job.state, system.summaries.count(), len(llm.requests)) == ("done", 3, 4)
    assert system.usage()["prompt_tokens"] == (400 if bad[0] == 200 else 300)


@pytest.mark.parametrize("fault", [error(429, code="rate_limit_exceeded"), error(503), error(500)])
def test_a_passing_fault_is_waited_out(floods, llm, fault):
    llm.answer = lambda prompt: fault if llm.prompts.count(prompt) < 3 else completion()
    assert (summarize(floods, "hybrid")[0].state, len(llm.requests)) == ("done", 9)


@pytest.mark.parametrize(
    ("fault", "message", "calls"),
    [
        (error(401, f"Incorrect API key provided: {KEY}"), "Check OPENAI_API_KEY", 1),
        (error(403, code="model_not_found"), "no model “writer”", 1),
        (error(429, type="insufficient_quota", code="credit_balance_exhausted"), "quota is spent", 1),
        (error(404, f"No such model for {KEY}"), "WHEREFROM_LLM_MODEL", 1),
        (error(429, headers={"Retry-After": "3600"}), "rate limit did not lift", 1),
        (error(429), "rate limit did not lift", 8),
        (error(200, "Provider overloaded"), "reported an error: Provider overloaded", 1),
        (error(400, f"Bad\x1b token {KEY[:-3]}"), "Bad token [API key].", 1),
        (error(500, "Out of order"), "500: Out of order", 4),
        ((200, "<html>Welcome</html>"), "not a chat completion", 1),
        ((200, {"choices": None}), "not a chat completion", 1),
    ],
)
def test_a_lasting_fault_stops_the_job_and_a_rerun_resumes(
    floods, llm, monkeypatch, caplog, fault, message, calls
):
    monkeypatch.setenv("WHEREFROM_LLM_CONCURRENCY", "1")
    llm.answer = lambda prompt: completion() if "Arden" in prompt else fault
    job, _ = summarize(floods, "abstractive")
    assert message in job.error
    assert len(llm.requests) == 1 + calls
    rows = [row for model in (Job, System, Summary, Failure) for row in model.objects.all()]
    assert KEY not in serializers.serialize("json", rows) + caplog.text

    llm.answer = lambda prompt: completion()
    assert summarize(floods, "abstractive")[0].state == "done"
    assert len(llm.requests) == 1 + calls + 2


def test_replies_on_their_way_are_kept_when_the_quota_runs_out(db, llm):
    dataset = make_dataset("floods", [topic(town) for town in TOWNS])
    together = threading.Barrier(4, timeout=30)

    def answer(prompt):
        together.wait()
        if "Arden" in prompt:
            return error(429, type="insufficient_quota")
        threading.Event().wait(0.5)
        return completion()

    llm.answer = answer
    job, system = summarize(dataset, "abstractive")
    assert (job.state, system.summaries.count(), len(llm.requests)) == ("failed", 3, 4)


def test_an_endpoint_that_is_down_is_named(floods, llm):
    llm.close()
    assert "127.0.0.1 does not answer" in summarize(floods, "hybrid")[0].error


def tokens(prompt):
    return len(prompt) // 3


OVERFLOWS = {
    "openai": lambda sent: error(
        400,
        f"This model's maximum context length is 2048 tokens. Your messages resulted in {sent} tokens.",
        code="context_length_exceeded",
    ),
    "llama.cpp": lambda sent: error(400, type="exceed_context_size_error", n_ctx=2048, n_prompt_tokens=sent),
    "no sizes": lambda sent: error(413),
    "cuts silently": lambda sent: completion("Made from a part.", read=2048),
    "cuts silently, to half": lambda sent: completion("Made from a part.", read=1026),
}


@pytest.mark.parametrize("server", OVERFLOWS)
def test_a_long_topic_is_reduced_and_the_summary_records_it(stream, llm, server):
    llm.answer = lambda prompt: (
        OVERFLOWS[server](tokens(prompt)) if tokens(prompt) > 2048 else completion("Whole.")
    )
    job, system = summarize(stream, "abstractive", prompt="{text}")
    summary, sent = system.summaries.get(), llm.prompts[-1].split("\n\n")
    everything = list(stream.topics.get().documents.values_list("text", flat=True))
    assert summary.text == "Whole."
    assert len(sent) == len(set(sent)) > 20
    assert any("bridge is closed" in post for post in sent)
    assert sorted(sent + [source.text for source in left_out(summary)]) == sorted(everything)
    assert summary.details["left_out"]["duplicates"] == 100
    assert "had to be reduced" in job.message


def test_dropping_copies_is_enough_where_the_rest_fits(stream, llm, monkeypatch):
    monkeypatch.setenv("WHEREFROM_LLM_CONTEXT", "5000")
    summary = summarize(stream, "abstractive")[1].summaries.get()
    assert (summary.details["left_out"]["sentences"], len(llm.requests)) == (100, 1)


def test_an_extract_is_never_cut_to_fit(stream, llm, monkeypatch):
    monkeypatch.setenv("WHEREFROM_LLM_CONTEXT", "512")
    assert "lower the budget" in summarize(stream, "hybrid", budget=5000)[0].error
    assert not llm.requests


@pytest.mark.parametrize("count", [-1, 10**30])
def test_an_absurd_token_count_is_not_recorded(floods, llm, count):
    llm.answer = lambda prompt: completion(read=count)
    assert summarize(floods, "abstractive")[1].usage()["prompt_tokens"] == 0


@pytest.mark.parametrize("cut_to", [lambda context: context, lambda context: context // 2 + 2])
def test_no_silent_cut_goes_unnoticed_and_few_trials_are_paid_for(cut_to):
    chance = random.Random(1)
    for context in (1024, 3000, 4096, 65_536):
        trials, detector = [], CutDetector()

        def count(text, context=context, trials=trials):
            trials.append(text)
            return len(text) // 2 if len(text) // 2 <= context else cut_to(context)

        for size in (chance.randrange(1, 3 * context) for _ in range(100)):
            read = count(prompt := "x" * size, trials=[])
            assert detector.was_cut(prompt, read, count) == (size // 2 > context) or size // 2 == cut_to(
                context
            )
        assert len(trials) < 8


@pytest.mark.parametrize("cut_to", [4096, 2050], ids=["to the context", "to half"])
def test_a_reply_that_outgrows_the_context_of_a_server_that_cuts_is_noticed(cut_to):
    def count(text):
        return len(text) if len(text) <= 4096 else cut_to

    detector = CutDetector()
    assert not detector.was_cut("x" * 3900, 3900, count)
    assert detector.outgrown_context("x" * 1900, 1900, 400, count) is None
    assert detector.outgrown_context("x" * 3900, 3900, 100, count) is None
    assert detector.outgrown_context("x" * 3900, 3900, 400, count) in (4096, 4100)


def test_documents_follow_a_redirect_only_within_the_endpoints_host(llm):
    def ask(onward):
        answers = iter([(307, {}, {"Location": onward}), completion("Here.")])
        llm.answer = lambda prompt: next(answers)
        return endpoint.Endpoint("writer").complete("Hello.", Call(threading.Event()))

    assert ask("/v2/chat/completions").text == "Here."
    with pytest.raises(Refusal, match="redirects to localhost"):
        ask(llm.url.replace("127.0.0.1", "localhost"))
    assert len(llm.requests) == 3


def test_a_certificate_from_an_unknown_authority_is_named_and_can_be_trusted(llm, monkeypatch, tmp_path):
    certificate, key = self_signed(tmp_path)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    llm.socket = tls.wrap_socket(llm.socket, server_side=True)
    monkeypatch.setenv("OPENAI_BASE_URL", llm.url.replace("http://127.0.0.1", "https://localhost"))
    with pytest.raises(Refusal, match="SSL_CERT_FILE"):
        endpoint.Endpoint("writer").complete("Hello.", Call(threading.Event()))
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    assert endpoint.Endpoint("writer").complete("Hello.", Call(threading.Event())).text


def test_a_proxy_that_the_client_cannot_use_is_named(llm, monkeypatch):
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("all_proxy", llm.url.replace("http", "socks"))
    with pytest.raises(Refusal, match="ALL_PROXY"):
        endpoint.Endpoint("writer")


def test_a_temperature_that_the_model_refuses_is_left_out_and_not_recorded(floods, llm, monkeypatch):
    monkeypatch.setenv("WHEREFROM_LLM_CONCURRENCY", "1")
    refusal = error(400, "Unsupported value: 'temperature'", code="unsupported_value")
    llm.answer = lambda prompt: refusal if "temperature" in llm.requests[-1] else completion()
    job, system = summarize(floods, "abstractive")
    assert (job.state, len(llm.requests), system.settings["sampling"]) == ("done", 4, {"seed": 0})
    assert summarize(floods, "abstractive")[0].state == "done"


def test_a_slow_reply_is_not_blamed_on_the_address(llm):
    llm.answer = lambda prompt: (threading.Event().wait(0.3), completion())[1]
    model = endpoint.Endpoint("writer")
    model._client = model._client.with_options(timeout=httpx2.Timeout(0.05, connect=30))
    with pytest.raises(Refusal, match="took too long"):
        model.complete("Hello.", Call(threading.Event()))
