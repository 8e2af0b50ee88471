"""Loading and running models, with real weights. No GPU is needed: a broken one is imitated."""

import json
import logging
import os
import shutil
import subprocess
import sys
import threading
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from tokenizers import Tokenizer

import wherefrom
from benchmarks.attribution_data import fresh_vectors, reranker
from wherefrom.evidence import recipes
from wherefrom.evidence.embedding import Vectors
from wherefrom.evidence.engine import Engine
from wherefrom.models import loading, neural, runtime
from wherefrom.models.bert import Bert
from wherefrom.models.hub import locate
from wherefrom.models.vectors import NoStore

STATEMENT = "A football game was put off."
SOURCES = ["The bakery sells rye bread.", "A football match was postponed.", "Ferries run twice a day."]


def copy_of_retriever(folder, **files):
    shutil.copytree(locate(recipes.RETRIEVER).folder, folder, copy_function=os.symlink)
    for name, settings in files.items():
        (folder / f"{name}.json").unlink()
        (folder / f"{name}.json").write_text(json.dumps(settings))
    return folder


@pytest.fixture
def gpu(monkeypatch):
    """Has torch list a GPU of some generation. Gives the types of the tensors that are then sent to it."""
    ones, sent = torch.ones, []

    def list_gpu(major, error=None):
        def send(*shape, device=None, **options):
            if device == "cuda":
                sent.append(options["dtype"])
                if error:
                    raise error
            return ones(*shape, **options)

        monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
        monkeypatch.setattr(torch.cuda, "current_device", lambda: 0)
        monkeypatch.setattr(torch.cuda, "get_device_properties", lambda _: SimpleNamespace(major=major))
        monkeypatch.setattr(torch, "ones", send)
        loading.choose_device.cache_clear()
        return sent

    yield list_gpu
    loading.choose_device.cache_clear()


@pytest.mark.parametrize(("major", "dtype"), [(7, torch.float32), (8, torch.bfloat16)])
def test_only_a_gpu_with_bfloat16_of_its_own_gets_it(gpu, major, dtype):
    sent = gpu(major)
    assert loading.choose_device() == ("cuda", dtype)
    assert sent == [dtype]


def test_a_gpu_that_cannot_compute_gives_way_to_the_cpu(gpu, caplog):
    gpu(8, RuntimeError("CUDA error: no kernel image is available for execution on the device\nAdvice"))
    with caplog.at_level(logging.WARNING):
        embedder = neural.Embedder(locate(recipes.RETRIEVER).folder, False)
    assert "the CPU takes over: CUDA error: no kernel image" in caplog.text
    assert embedder.precision == "cpu float32"
    assert Vectors(embedder, NoStore()).cosines([STATEMENT], SOURCES).argmax() == 1


def test_bfloat16_gives_nearly_the_same_vectors(monkeypatch):
    exact = fresh_vectors(int8=False).of(SOURCES)
    monkeypatch.setattr(loading, "choose_device", lambda: ("cpu", torch.bfloat16))
    embedder = neural.Embedder(locate(recipes.RETRIEVER).folder, False)
    assert embedder.precision == "cpu bfloat16"
    assert (embedder.embed(SOURCES) * exact).sum(axis=1).min() > 0.99


def test_int8_agrees_with_torch_and_does_not_depend_on_other_texts():
    quick = fresh_vectors().embedder
    assert quick.precision == "cpu int8"
    assert (quick.embed(SOURCES) * fresh_vectors(int8=False).of(SOURCES)).sum(axis=1).min() > 0.97
    assert np.array_equal(quick.embed(SOURCES)[1], quick.embed(SOURCES[1:2])[0])
    network, tokenizer = loading.pretrained(
        "AutoModelForSequenceClassification", locate(recipes.RERANKER).folder
    )
    logits = network(**tokenizer([STATEMENT] * 3, SOURCES, padding=True, return_tensors="pt")).logits
    assert reranker().read(STATEMENT, SOURCES)[0] == pytest.approx(logits.detach().numpy()[:, 0], abs=0.5)


def test_one_statement_is_read_on_two_cores_at_once(monkeypatch):
    both, read = threading.Barrier(2, timeout=30), Bert.read
    monkeypatch.setattr(runtime, "cores", lambda: 2)
    monkeypatch.setattr(Bert, "read", lambda self, pair: [both.wait(), read(self, pair)][1])
    assert reranker().read(STATEMENT, SOURCES[:2])[0].argmax() == 1


def run_python(code, telemetry_off):
    environment = os.environ | {"ORT_DISABLE_TELEMETRY": telemetry_off}
    return subprocess.check_output([sys.executable, "-c", code], env=environment, text=True)


def test_the_default_method_needs_no_torch_and_turns_telemetry_off_in_time():
    # The hook stops the import, so that even a failing test reports to nobody.
    code = f"""
import os, sys, wherefrom
def watch(event, arguments):
    if event == "import" and arguments[0] == "onnxruntime":
        assert os.environ["ORT_DISABLE_TELEMETRY"] == "1"
        print("off")
sys.addaudithook(watch)
print(wherefrom.attribute({STATEMENT!r}, {SOURCES!r})[0].citations[0].text, "torch" in sys.modules)
"""
    assert run_python(code, telemetry_off="") == f"off\n{SOURCES[1]} False\n"


def test_telemetry_is_turned_off_in_a_program_that_imported_onnx_runtime_first():
    code = """
import onnxruntime
disable = onnxruntime.disable_telemetry_events
onnxruntime.disable_telemetry_events = lambda: print("off", disable())
import wherefrom.models.neural
"""
    assert run_python(code, telemetry_off="1") == "off None\n"


@pytest.mark.parametrize("int8", [False, True])
def test_statements_and_sources_get_their_own_prompts(tmp_path, int8):
    prompts = {"prompts": {"query": "asked: ", "document": "told: "}}
    folder = copy_of_retriever(tmp_path / "model", config_sentence_transformers=prompts)
    found = Vectors(neural.Embedder(folder, int8), NoStore()).cosines([STATEMENT], [STATEMENT, *SOURCES])
    told = [f"told: {text}" for text in (STATEMENT, *SOURCES)]
    assert found == pytest.approx(fresh_vectors(int8=int8).cosines([f"asked: {STATEMENT}"], told), abs=1e-4)


def test_e5_gets_its_prompts_but_not_in_a_run_begun_without_them(tmp_path):
    folder = copy_of_retriever(tmp_path / "e5-small-v2")
    stored = Engine("embedding", {"model": str(folder)}).settings
    assert (stored["query_prompt"], stored["document_prompt"]) == ("query: ", "passage: ")
    assert Engine("embedding", stored).settings == stored
    with pytest.raises(wherefrom.Refusal, match="under a new name"):
        Engine("embedding", {"model": str(folder), "revision": stored["revision"]})


@pytest.mark.parametrize("method", ["fused", "embedding"])
def test_a_static_embedding_model_works(tmp_path, method):
    from sentence_transformers import SentenceTransformer
    from sentence_transformers.sentence_transformer.modules import StaticEmbedding

    tokenizer = Tokenizer.from_file(str(locate(recipes.RETRIEVER).folder / "tokenizer.json"))
    tokenizer.no_padding()
    table = np.random.default_rng(0).normal(size=(tokenizer.get_vocab_size(), 64)).astype(np.float32)
    SentenceTransformer(modules=[StaticEmbedding(tokenizer, table)]).save(
        str(tmp_path), create_model_card=False
    )
    (found,) = wherefrom.attribute(STATEMENT, SOURCES, method=method, model=str(tmp_path))
    assert found.citations[0].text == SOURCES[1]
