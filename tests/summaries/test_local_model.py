"""The local back end, with the real weights of the smallest chat model."""

import json
import socket

import pytest

from tests.corpus.factories import make_dataset
from tests.summaries.factories import TOWNS, summarize, topic
from wherefrom.errors import Refusal
from wherefrom.models import chat
from wherefrom.models.hub import locate

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
BRIEFLY = "{text}\n\nSay in one short sentence what happened."


@pytest.fixture
def flood(db):
    return make_dataset("flood", [topic("Arden")])


@pytest.fixture
def offline(monkeypatch):
    located = locate(MODEL)
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("A connection was opened."))
    return located


@pytest.mark.slow
def test_a_downloaded_model_writes_a_hybrid_offline(flood, offline):
    job, system = summarize(flood, "hybrid", model=MODEL, budget=100, prompt=BRIEFLY)
    summary = system.summaries.get()
    assert {"dam", "flour", "water"} & set(summary.text.split())
    assert summary.details["prompt_tokens"] > 20
    assert (job.queue, system.settings["revision"]) == ("gpu", offline.revision)


def test_a_reply_that_runs_out_of_room_is_not_stored(flood, offline, monkeypatch):
    monkeypatch.setattr(chat, "REPLY_TOKENS", 3)
    job, system = summarize(flood, "abstractive", model=MODEL)
    assert "cut off after 3 tokens" in job.error
    assert not system.summaries.exists()


def test_a_long_topic_is_reduced_to_the_context_by_the_models_own_count(db, offline, monkeypatch):
    monkeypatch.setenv("WHEREFROM_LLM_CONTEXT", "512")
    text = " ".join(f"The dam above {town} failed at {hour} o'clock." for town in TOWNS for hour in range(8))
    dataset = make_dataset("long", [{"topic": "dams", "documents": [{"id": "all", "text": text}]}])
    details = summarize(dataset, "abstractive", model=MODEL, prompt=BRIEFLY)[1].summaries.get().details
    assert 150 < details["prompt_tokens"] <= 256
    assert 0 < details["left_out"]["sentences"] < 64


def test_a_folder_that_asks_for_its_own_code_is_refused(flood, offline, tmp_path, monkeypatch):
    for file in offline.folder.glob("*token*"):
        (tmp_path / file.name).write_bytes(file.read_bytes())
    classes = {"AutoConfig": "own.Config", "AutoModelForCausalLM": "own.Model"}
    (tmp_path / "config.json").write_text(json.dumps({"model_type": "own", "auto_map": classes}))
    (tmp_path / "model.safetensors").touch()
    (tmp_path / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    monkeypatch.setenv("WHEREFROM_LLM_MODEL", str(tmp_path))
    assert "needs code of its own" in summarize(flood, "abstractive")[0].error
    assert not (tmp_path / "ran").exists()


@pytest.mark.slow
def test_a_folder_works_offline_and_its_settings_fetch_no_kernel(flood, offline, tmp_path):
    for file in offline.folder.iterdir():
        (tmp_path / file.name).symlink_to(file)
    settings = json.loads((tmp_path / "config.json").read_text()) | {"attn_implementation": "example/kernel"}
    (tmp_path / "config.json").unlink()
    (tmp_path / "config.json").write_text(json.dumps(settings))
    job, _ = summarize(flood, "abstractive", model=str(tmp_path), prompt=BRIEFLY, allow_folder=True)
    assert job.state == "done"


def test_a_folder_is_known_by_its_weights(tmp_path):
    with pytest.raises(Refusal, match="safetensors"):
        locate(str(tmp_path))
    (tmp_path / "model.safetensors").write_bytes(b"first")
    revision = locate(str(tmp_path)).revision
    assert locate(str(tmp_path), revision).folder == tmp_path
    (tmp_path / "more.safetensors").write_bytes(b"second")
    with pytest.raises(Refusal, match="has changed"):
        locate(str(tmp_path), revision)
