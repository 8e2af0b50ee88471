"""What a draft rests on is deleted, perhaps while it is being checked."""

import pytest
from django.urls import reverse

from corpus.models import Document
from jobs.actions import stop_job
from jobs.models import Job, State
from reader.actions import share_dataset
from reader.drafts import tasks
from reader.drafts.models import Draft
from reader.drafts.sharing import share_draft
from reader.drafts.starting import NewDraft, create_draft
from tests.reader.drafts.support import LATER, DraftApi
from tests.support.jobs import run_jobs

QUOTED = "Toll rises"


@pytest.fixture
def api(dataset, analyst, guest):
    new = NewDraft(text="Nine people died in the storm. Schools stayed shut.", dataset=dataset)
    return DraftApi(guest, create_draft(analyst, new).pk)


def delete(what, api, desk):
    late = Document.objects.get(name="late").pk
    path = {
        "draft": api.url,
        "dataset": "/api/datasets/news/",
        "document": f"/api/datasets/news/documents/{late}/",
    }[what]
    assert desk.delete(path).status_code < 300


@pytest.mark.parametrize(
    ("what", "verdicts", "notice"),
    [
        ("draft", [], ""),
        ("dataset", ["unsupported", "unsupported"], "has been deleted"),
        ("document", ["unsupported", "supported"], "documents have changed"),
    ],
)
def test_a_deletion_in_the_middle_of_a_check(api, desk, monkeypatch, what, verdicts, notice):
    def delete_first(*arguments):
        monkeypatch.setattr(tasks, "_store", store)
        delete(what, api, desk)
        store(*arguments)

    store, vectors = tasks._store, Draft.objects.get().vectors
    monkeypatch.setattr(tasks, "_store", delete_first)
    run_jobs()
    if what == "draft":
        assert not Draft.with_hidden.exists() and not vectors.exists()
    else:
        assert QUOTED not in api.download()
        run_jobs()
        assert [sentence["verdict"] for sentence in api.sentences()] == verdicts
        assert notice in api.call("get")["notice"]
    assert not Job.objects.filter(state=State.FAILED).exists()


@pytest.mark.parametrize("route", ["sentences", "download", "panel"])
def test_deleting_a_dataset_does_not_show_it_to_someone_who_was_barred(
    api, dataset, analyst, colleague, client_of, desk, route
):
    run_jobs()
    share_dataset(dataset, [analyst, colleague])
    share_draft(Draft.objects.get(), "colleague", "read")
    address = {
        "sentences": f"{api.url}sentences/",
        "download": f"{api.url}download.md",
        "panel": reverse("draft-panel", args=[api.pk, "sentence"])
        + f"?sentence={api.sentence('storm')['id']}",
    }[route]
    client = client_of(colleague)
    assert QUOTED in client.get(address).text
    share_dataset(dataset, [analyst])
    delete("dataset", api, desk)
    run_jobs()
    response = client.get(address)
    assert response.status_code == 200 and QUOTED not in response.text


def test_a_failed_upload_does_not_keep_a_deleted_documents_words(api, desk):
    run_jobs()
    api.add_sources(LATER)
    stop_job(Job.objects.get(state=State.QUEUED), State.FAILED, "MemoryError")
    delete("document", api, desk)
    assert QUOTED not in api.download()


def test_losing_the_older_source_is_not_told_as_newer_ones_overtaking(owner):
    owner.add_sources(LATER)
    run_jobs()
    overview = reverse("draft-panel", args=[owner.pk, "overview"])
    assert "overtake" in owner.client.get(overview).text
    owner.call("delete", f"sources/{owner.call('get', 'sources/')['results'][0]['id']}/")
    run_jobs()
    assert owner.sentence("12 people")["verdict"] == "contradicted"
    assert "overtake" not in owner.client.get(overview).text
