import json
import shutil

import pytest
from django.core.management import call_command

from attribution import tasks
from attribution.actions import delete_runs, resume_run, start_attribution
from attribution.exports import citation_table
from attribution.models import Assessment, Citation, Run
from attribution.runs import figures_by_system
from corpus.models import Sentence
from jobs.models import State
from summaries.storing import store_summary
from tests.attribution.conftest import FLOOD, attribute
from tests.attribution.factories import make_run
from tests.attribution.test_methods import SMALL_NLI
from tests.corpus.factories import make_dataset
from tests.support.jobs import run_jobs
from wherefrom.errors import Refusal
from wherefrom.evidence import recipes
from wherefrom.models import hub, neural


def exported(dataset):
    table = citation_table(dataset)
    return [dict(zip(table.columns, row, strict=True)) for row in table.rows]


def failure(dataset, method, **options):
    job = start_attribution(dataset, method, **options)
    run_jobs()
    job.refresh_from_db()
    assert job.state == State.FAILED
    assert not Run.objects.exists()
    assert "attempts" not in job.error
    return job.error


def test_a_run_cites_sources_and_says_how_it_was_made(dataset):
    run = attribute(dataset)
    rows = exported(dataset)
    assert {
        (r["summary_sentence"], r["document"], r["sentence"]) for r in rows[:6] if r["cited"] == "yes"
    } == {
        (0, "friday", 0),
        (1, "monday", 3),
        (1, "friday", 1),
    }
    # The second topic has two sources, and its blank summary sentence gets none.
    assert [row["rank"] for row in rows] == [1, 2, 3, 1, 2, 3, 1, 2]
    assert rows[0]["text"] == "By Friday the flood's death toll stood at 45 people."
    assert run.settings["revision"] == hub.locate(recipes.RETRIEVER).revision
    assert run.settings["reranker_revision"] == hub.locate(recipes.RERANKER).revision


def test_a_rerun_adds_only_what_is_new_and_embeds_nothing_twice(dataset, monkeypatch):
    run = attribute(dataset)
    before = list(run.citations.values())
    assert not start_attribution(dataset).steps.exists()
    embedded, embed = [], neural.Embedder.embed
    monkeypatch.setattr(
        neural.Embedder, "embed", lambda self, new, prompt: embedded.extend(new) or embed(self, new, prompt)
    )
    loads = neural.load.cache_info().misses
    make_dataset(
        "news", [{"topic": "flood", "summaries": [{"system": "late", "text": "Marden was drowned."}]}]
    )
    resume_run(run)
    run_jobs()
    assert list(run.citations.order_by("pk").values())[:-3] == sorted(before, key=lambda row: row["id"])
    assert embedded == ["Marden was drowned."]
    assert neural.load.cache_info().misses == loads


def test_two_jobs_that_meet_in_a_topic_store_it_once(dataset, monkeypatch):
    store = tasks._store
    monkeypatch.setattr(tasks, "_store", lambda *found: [store(*found), store(*found)])
    assert attribute(dataset).citations.count() == 8


def test_other_settings_under_a_taken_name_are_refused(dataset):
    attribute(dataset)
    with pytest.raises(Refusal, match=r"hybrid candidates: extract, not all.*--name fused-2"):
        start_attribution(dataset, candidates="all")
    with pytest.raises(Refusal, match="method: fused, not nli"):
        start_attribution(dataset, "nli", name="fused")


def test_a_run_begun_by_an_older_method_keeps_its_citations_and_takes_no_more(dataset):
    run = make_run(dataset, settings=recipes.RunOptions().settings() | {"version": 1})
    before = list(run.citations.values())
    assert attribute(dataset) == run
    make_dataset("news", [{"topic": "fire", "summaries": [{"system": "late", "text": "A barn burned."}]}])
    with pytest.raises(Refusal, match=r"another version of fused.*--name fused-2"):
        resume_run(run)
    assert list(run.citations.values()) == before
    assert attribute(dataset, name="fused-2").settings["version"] == recipes.FUSED_VERSION


@pytest.mark.parametrize("begun", [False, True])
def test_a_job_that_waited_through_an_upgrade_does_not_mix_methods(dataset, monkeypatch, begun):
    with monkeypatch.context() as earlier:
        earlier.setattr(recipes, "FUSED_VERSION", 1)
        job = start_attribution(dataset)
    if begun:
        dataset.runs.create(name="fused", method="fused", settings=job.params["settings"])
    run_jobs()
    job.refresh_from_db()
    run = dataset.runs.get()
    assert ("another version of fused" in job.error, run.citations.exists()) == (begun, not begun)
    assert run.settings["version"] == (1 if begun else recipes.FUSED_VERSION)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"window": True}, "belong to the nli method"),
        ({"systems": ["robot"]}, "Choose from: human"),
        ({"name": "a:b"}, "cannot name a run"),
    ],
)
def test_bad_choices_are_refused(dataset, options, message):
    with pytest.raises(Refusal, match=message):
        start_attribution(dataset, **options)


def test_a_dataset_without_summaries_is_refused(db):
    with pytest.raises(Refusal, match="no summaries"):
        start_attribution(make_dataset("bare", [{"topic": "t", "documents": FLOOD["documents"]}]))


def test_a_hybrid_cites_its_extract_unless_told_otherwise(dataset):
    extract = Sentence.objects.filter(document__name="monday", number__lt=2).values_list("pk", flat=True)
    hybrid = dataset.systems.create(name="hybrid", method="hybrid")
    store_summary(hybrid, dataset.topics.get(name="flood").pk, "A dam was promised.", extract=extract)
    narrow = attribute(dataset, systems=["hybrid"])
    assert set(narrow.citations.values_list("source", flat=True)) == set(extract)
    wide = attribute(dataset, name="wide", systems=["hybrid"], candidates="all")
    assert "dam" in wide.citations.get(rank=1).source.text


def test_nli_records_its_shortlist_and_summac_averages_sentences(dataset):
    run = attribute(dataset, "nli", model=SMALL_NLI, summac=True)
    assert (run.settings["exhaustive"], run.settings["shortlist"]) == (False, recipes.SHORTLIST)
    first, second, third = (row for row in exported(dataset) if row["rank"] == 1)
    assert first["summary_summac"] == pytest.approx((first["summac"] + second["summac"]) / 2)
    assert figures_by_system(run)[0].summac == pytest.approx((first["summary_summac"] + third["summac"]) / 2)
    full = attribute(dataset, "nli", model=SMALL_NLI, name="full", exhaustive=True, window=True)
    assert "shortlist" not in full.settings
    assert full.citations.count() == 8


def test_models_at_hand_work_offline_and_others_are_refused(dataset, monkeypatch):
    hub.locate(recipes.RETRIEVER), hub.locate(recipes.RERANKER)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    assert "invented/model cannot be downloaded" in failure(dataset, "embedding", model="invented/model")
    assert attribute(dataset).citations.exists()


def test_a_model_that_cannot_be_used_stores_nothing(dataset, tmp_path):
    assert "is not a folder that holds a model" in failure(dataset, "embedding", model=str(tmp_path))
    assert "not an NLI model" in failure(dataset, "nli", model=recipes.RERANKER)
    shutil.copytree(hub.locate(recipes.RETRIEVER).folder, tmp_path / "broken")
    (tmp_path / "broken" / "model.safetensors").write_bytes(b"half a download")
    assert "cannot be used" in failure(dataset, "embedding", model=str(tmp_path / "broken"))


def test_a_model_cannot_run_its_own_code(dataset, tmp_path):
    folder = shutil.copytree(hub.locate(recipes.RETRIEVER).folder, tmp_path / "model")
    (folder / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')\nclass Layer: pass\n")
    (folder / "modules.json").write_text(
        json.dumps([{"idx": 0, "name": "0", "path": "", "type": "own.Layer"}])
    )
    assert "needs code of its own" in failure(dataset, "embedding", model=str(folder))
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("kind", "name"), [(neural.Embedder, recipes.RETRIEVER), (neural.Entailer, recipes.RERANKER)]
)
def test_a_model_cannot_name_a_kernel_to_download(kind, name, tmp_path, monkeypatch):
    folder = shutil.copytree(hub.locate(name).folder, tmp_path / "model")
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    config = json.loads((folder / "config.json").read_text())
    keys = dict.fromkeys(["attn_implementation", "_attn_implementation"], "invented/kernel")
    (folder / "config.json").write_text(json.dumps(config | keys))
    configs = [part.config for part in kind(folder, False).network.modules() if hasattr(part, "config")]
    assert {config._attn_implementation for config in configs} == {"sdpa"}


@pytest.mark.django_db(transaction=True)
def test_the_commands_fetch_a_model_and_use_it_from_a_folder(dataset, capsys):
    call_command("download-models", "fused")
    folders = dict(line.split("\t") for line in capsys.readouterr().out.splitlines())
    assert folders.keys() == {recipes.RETRIEVER, recipes.RERANKER}
    call_command("attribute", "news", "--method", "embedding", "--model", folders[recipes.RETRIEVER])
    assert "covers 4 summary sentences" in capsys.readouterr().err
    assert [row["cited"] for row in exported(dataset)] == ["yes"] * 8


def test_deleting_removes_citations_but_waits_for_a_job(dataset):
    run = attribute(dataset)
    other = make_run(dataset, "other")
    make_dataset("news", [{"topic": "fire", "summaries": [{"system": "late", "text": "A barn burned."}]}])
    resume_run(run)
    with pytest.raises(Refusal, match="Cancel its job first"):
        delete_runs([other, run])
    assert dataset.runs.count() == 2
    run_jobs()
    delete_runs([other, run])
    assert not Run.objects.exists()
    run_jobs()
    assert not (Run.with_hidden.exists() or Citation.objects.exists() or Assessment.objects.exists())
