"""Undoing an import, deleting a document or summary, and replacing a summary."""

import pytest
from django.urls import reverse

from annotate.actions.studies import create_study, plan_study, save_plan
from annotate.models import Study
from attribution.models import Assessment, Citation
from common.staging import hidden_rows
from corpus.actions import sized_datasets
from corpus.importing.documents import import_path
from corpus.models import Dataset, Document, Import, Sentence, Topic
from corpus.removal import delete_from_dataset
from summaries.models import Summary, SummarySentence, System
from summaries.storing import store_summary
from tests.attribution.factories import make_run
from tests.corpus.factories import make_dataset, topic, write_lines
from tests.support.jobs import run_jobs
from wherefrom.errors import Refusal

FLOOD = topic("flood", "The river rose.", "The bridge fell.", summary="The river rose.")
FIRE = topic("fire", "A barn burned.", summary="A barn burned.")
CORRECTION = {"topic": "flood", "summaries": [{"text": "The river rose fast."}]}
SURE = {"post": "yes"}
MODELS = [Topic, Document, Sentence, System, Summary, SummarySentence, Assessment, Citation]


def stored():
    return [sorted(model._base_manager.values_list("pk", flat=True)) for model in MODELS]


def sizes():
    return sized_datasets().values_list("topic_count", "document_count", "sentence_count").get()


def summaries():
    return sorted(Summary.objects.values_list("topic__name", "system__name", "number", "text"))


@pytest.fixture
def dataset(db):
    return make_dataset("news", [FLOOD])


def test_undoing_an_import_restores_what_was_there(desk, dataset):
    before = stored()
    more = {"topic": "flood", "documents": [{"id": "x", "text": "Mud."}]}
    make_dataset("news", [FIRE, more | {"summaries": [{"system": "new", "text": "Wet."}]}])
    newest = desk.get("/api/datasets/news/imports/").json()["results"][0]["id"]
    page = reverse("admin:corpus_import_undo", args=[newest])
    assert page in desk.get(dataset.get_absolute_url()).text
    assert "that the import added" in desk.get(page).text and stored() != before
    assert desk.post(page, SURE).status_code == 302
    assert sizes() == (1, 2, 2) and summaries() == [("flood", "human", 0, "The river rose.")]
    assert desk.delete(f"/api/datasets/news/imports/{newest}/").status_code == 404
    run_jobs()
    assert stored() == before and not list(hidden_rows())


def test_undoing_an_earlier_import_keeps_what_a_later_one_added(dataset):
    first = Import.objects.get()
    make_dataset("news", [{"topic": "flood", "documents": [{"id": "x", "text": "Mud."}]}, FIRE])
    delete_from_dataset(first)
    run_jobs()
    assert sorted(Document.objects.values_list("topic__name", "name")) == [("fire", "d0"), ("flood", "x")]
    assert summaries() == [("fire", "human", 0, "A barn burned.")] and sizes() == (2, 2, 2)


def test_what_is_undone_can_be_imported_again_before_it_is_purged(dataset):
    delete_from_dataset(Import.objects.get())
    assert sizes() == (0, 0, 0)
    make_dataset("news", [FLOOD])
    run_jobs()
    assert sizes() == (1, 2, 2) and len(summaries()) == Summary.with_hidden.count() == 1


def test_a_document_takes_along_its_citations_its_extracts_and_at_last_its_topic(desk, dataset):
    make_dataset("news", [FIRE])
    make_run(dataset)
    first, second = Document.objects.filter(topic__name="flood").order_by("pk")
    system = System.objects.create(dataset=dataset, name="made", method="extractive")
    store_summary(system, first.topic_id, first.text, extract=[first.sentences.get().pk])

    assert desk.delete(f"/api/datasets/news/documents/{first.pk}/").status_code == 204
    assert sizes() == (2, 2, 2) and [row[:2] for row in summaries()] == [
        ("fire", "human"),
        ("flood", "human"),
    ]
    assert Assessment.objects.get().summary_sentence.text == Citation.objects.get().source.text

    desk.post(reverse("admin:corpus_document_delete", args=[second.pk]), SURE)
    run_jobs()
    assert sizes() == (1, 1, 1) and Topic.with_hidden.get().name == "fire"
    assert Summary.with_hidden.get().text == "A barn burned."


def test_a_summary_is_deleted_from_its_page(desk, dataset):
    make_run(dataset)
    summary = Summary.objects.get()
    page = reverse("admin:summaries_summary_delete", args=[summary.pk])
    assert page in desk.get(reverse("admin:summaries_summary", args=[summary.pk])).text
    assert desk.post(page, SURE, follow=True).status_code == 200
    run_jobs()
    assert not Summary.with_hidden.exists() and not Citation.objects.exists() and sizes() == (1, 2, 2)


def test_a_correction_takes_the_place_and_number_of_the_stored_summary(dataset, tmp_path):
    make_dataset("news", [{"topic": "flood", "summaries": [{"text": "A bridge is down."}]}])
    make_run(dataset)
    path = write_lines(tmp_path / "fixed.jsonl", [CORRECTION])
    assert "make way for a correction: 1." in import_path(path, "news", replace=True).message
    assert [row[2:] for row in summaries()] == [(0, "The river rose fast."), (1, "A bridge is down.")]
    assert Assessment.objects.get().summary_sentence.text == "A bridge is down."
    assert import_path(path, "news", replace=True).message.startswith("Nothing new")
    assert Summary.with_hidden.count() == 2


def test_what_a_study_shows_stays_and_the_rest_can_go(desk, dataset, tmp_path):
    make_run(dataset)
    create_study("pilot", dataset, 2, ["human:fused"])
    before = stored()
    for row in (Import.objects.get(), Document.objects.first(), Summary.objects.get()):
        with pytest.raises(Refusal, match="used by study “pilot”"):
            delete_from_dataset(row)
    with pytest.raises(Refusal, match=r"cannot be replaced.*study “pilot”"):
        import_path(write_lines(tmp_path / "fixed.jsonl", [CORRECTION]), "news", replace=True)
    assert (
        "study “pilot”" in desk.get(reverse("admin:corpus_import_undo", args=[Import.objects.get().pk])).text
    )
    assert stored() == before

    make_dataset("news", [FIRE])
    delete_from_dataset(Import.objects.latest("pk"))
    run_jobs()
    assert stored() == before


def test_no_study_is_made_of_a_summary_that_was_deleted_after_the_draw(dataset):
    make_run(dataset)
    plan = plan_study("pilot", Dataset.objects.get(), 2, ["human:fused"])
    delete_from_dataset(Summary.objects.get())
    with pytest.raises(Refusal, match="just been deleted or replaced"):
        save_plan(plan)
    assert not Study.with_hidden.exists()
