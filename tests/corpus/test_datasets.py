import csv
import io
import json

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from annotate.actions.studies import create_study
from attribution.models import Citation
from corpus.models import Dataset, Document, Import, Sentence, Topic
from jobs.actions import start_job
from summaries.models import Summary, SummarySentence
from tests.corpus.factories import make_dataset, topic
from tests.support.jobs import run_jobs

NAME = "é <b>?.x"
ADDRESS = "/api/datasets/%C3%A9%20%3Cb%3E%3F.x/"


def attributed(name):
    dataset = make_dataset(name, [topic("flood", "=It rose. It fell.", summary="It rose."), topic("fire")])
    source = Sentence.objects.filter(document__topic__dataset=dataset).earliest("pk")
    sentence = SummarySentence.objects.get(summary__topic__dataset=dataset)
    sentence.summary.extract.add(source)
    run = dataset.runs.create(name="own", method="imported")
    run.citations.create(summary_sentence=sentence, rank=1, source=source)
    return dataset


@pytest.fixture
def dataset(db):
    return attributed(NAME)


def test_the_api_lists_datasets_topics_and_documents(desk, dataset):
    make_dataset("other", [topic("quake")])
    sizes = {"name": NAME, "topics": 2, "documents": 2, "sentences": 4}
    assert desk.get(ADDRESS).json().items() >= sizes.items()
    assert desk.get("/api/datasets/").json()["count"] == 2
    assert [row["name"] for row in desk.get(f"{ADDRESS}topics/").json()["results"]] == ["flood", "fire"]
    [listed] = desk.get(f"{ADDRESS}documents/?topic=flood").json()["results"]
    found = desk.get(f"{ADDRESS}documents/{listed['id']}/").json()
    assert [found["text"][s["start"] : s["end"]] for s in found["sentences"]] == ["=It rose.", "It fell."]
    for absent in (f"other/documents/{listed['id']}", "absent/topics", f"other/documents/{10**30}"):
        assert desk.get(f"/api/datasets/{absent}/").status_code == 404


def test_sentences_export_with_formulas_escaped_unless_raw(desk, dataset):
    def text(address):
        return desk.get(address).getvalue().decode("utf-8-sig")

    def first(address):
        return next(csv.DictReader(io.StringIO(text(address))))["text"]

    assert first(reverse("admin:corpus_dataset_sentences", args=[dataset.pk])) == "'=It rose."
    assert first(f"{ADDRESS}sentences/") == "'=It rose."
    assert first(f"{ADDRESS}sentences/?raw=true") == "=It rose."
    assert json.loads(text(f"{ADDRESS}sentences/?format=jsonl").splitlines()[1])["sentence"] == 1


def test_the_page_points_at_the_next_step(desk, db):
    def next_step(dataset):
        page = desk.get(dataset.get_absolute_url()).text
        assert "<b>" not in page
        return page.partition('class="card next">')[2].partition("<h2>")[2].partition("<")[0]

    assert next_step(make_dataset("bare", [topic()])) == "Summarize"
    assert next_step(make_dataset("bare", [topic(summary="Rain.")])) == "Attribute"
    dataset = attributed(NAME)
    assert next_step(dataset) == "Study"
    create_study("pilot", dataset, 1, ["human:own"], sample=1)
    assert next_step(dataset) == ""


def test_queries_do_not_grow_with_the_data(desk, db):
    def queries(size):
        topics = [topic(f"t{n}", *["It rose. " * size] * size, summary="Up.") for n in range(size)]
        dataset = make_dataset(f"d{size}", topics)
        document = Document.objects.latest("pk")
        addresses = [
            *(reverse("admin:corpus_dataset_changelist"), dataset.get_absolute_url()),
            reverse("admin:corpus_dataset_delete", args=[dataset.pk]),
            reverse("admin:corpus_topic", args=[document.topic_id]),
            reverse("admin:corpus_document", args=[document.pk]),
            *(f"/api/datasets/d{size}/{part}/" for part in ("topics", "documents", "sentences")),
        ]
        with CaptureQueriesContext(connection) as captured:
            for address in addresses:
                response = desk.get(address)
                assert response.status_code == 200 and response.getvalue()
        return len(captured)

    assert queries(2) == queries(9)


def test_deleting_frees_the_name_at_once_and_a_job_removes_the_rows(desk, dataset):
    def counts():
        models = [Dataset, Import, Topic, Document, Sentence, Summary, Summary.extract.through, Citation]
        return [model._base_manager.count() for model in models]

    one_dataset, old_topic = counts(), dataset.topics.first()
    pending = start_job("jobs.tasks", "Work on it", {"dataset": dataset.pk})
    assert desk.delete(ADDRESS).status_code == 204
    assert desk.get(ADDRESS).status_code == 404
    assert desk.get(reverse("admin:corpus_topic", args=[old_topic.pk])).status_code == 404
    pending.refresh_from_db()
    assert pending.state == "cancelled"
    successor = attributed(NAME)
    run_jobs()
    assert counts() == one_dataset and Dataset.with_hidden.get() == successor


def test_a_study_protects_its_dataset_from_every_way_of_deleting(desk, dataset):
    def delete_selected(*datasets, **confirmation):
        chosen = {"action": "delete_selected", "_selected_action": [one.pk for one in datasets]}
        return desk.post(reverse("admin:corpus_dataset_changelist"), chosen | confirmation, follow=True).text

    create_study("pilot", dataset, 1, ["human:own"], sample=1)
    free = make_dataset("free", [topic()])
    assert "used by study “pilot”" in desk.delete(ADDRESS).json()["detail"]
    assert (
        "pilot" in desk.post(reverse("admin:corpus_dataset_delete", args=[dataset.pk]), {"post": "yes"}).text
    )
    assert "2 datasets cannot be deleted" in delete_selected(dataset, free, post="yes")
    assert "Delete “free”?" in delete_selected(free)
    assert Dataset.objects.count() == 2
    assert "Deleted “free”" in delete_selected(free, post="yes")
    run_jobs()
    assert Dataset.with_hidden.get() == dataset and Citation.objects.count() == 1
