import pytest

from attribution.actions import MAX_PASTED_CHARACTERS, MAX_PASTED_SENTENCES
from corpus.actions import delete_datasets
from corpus.models import Dataset
from jobs.actions import stop_job
from jobs.models import Job, State
from reader.actions import MAX_WAITING_PASTES, paste_summary
from reader.models import Paste
from tests.reader.support import tree, url
from tests.support.jobs import run_jobs


def test_progress_is_shown_without_the_admin(topic, guest):
    response = guest.post(url("reader-paste", topic), {"text": "Schools shut. Ferries sailed."}, follow=True)
    assert tree(response).xpath("//main[@data-live]//progress/@value") == ["0"]
    assert "tell a coordinator" in response.text and "/admin/" not in response.text


def test_progress_by_api(topic, guest):
    summary = guest.post(url("api:reader-paste", topic), {"text": "Schools shut."}).json()
    reading = guest.get(url("api:reader-topic", topic), summary).json()
    assert (reading["job"], reading["run"]) == ({"state": "queued", "percent": 0}, None)
    assert [sentence["text"] for sentence in reading["sentences"]] == ["Schools shut."]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (" ", "required"),
        ("a\0b", "Null"),
        ("x" * (MAX_PASTED_CHARACTERS + 1), "at most 20,000"),
        ("It rained. " * (MAX_PASTED_SENTENCES + 1), "1 to 200"),
    ],
    ids=["blank", "nul", "long", "many sentences"],
)
def test_bad_text_is_refused_and_nothing_is_stored(topic, guest, text, reason):
    assert reason in guest.post(url("reader-paste", topic), {"text": text}).text
    assert guest.post(url("api:reader-paste", topic), {"text": text}).status_code == 400
    assert topic.summaries.count() == 2 and not Paste.objects.exists()


def test_one_person_cannot_fill_the_queue(topic, analyst, guest):
    for _ in range(MAX_WAITING_PASTES):
        paste_summary(analyst, topic, "Schools shut.")
    response = guest.post(url("reader-paste", topic), {"text": "One more."})
    assert "still waiting" in response.text and "One more." in response.text


def test_a_failed_search_can_be_retried_and_keeps_its_error_from_the_author(topic, guest):
    address = guest.post(url("reader-paste", topic), {"text": "Schools shut."}).url
    stop_job(Paste.objects.get().job, State.FAILED, "OSError: /srv/models")
    page = guest.get(address).text
    assert "Try again" in page and "/srv/models" not in page and "data-live" not in page
    guest.post(url("reader-change-paste", topic, 0), {"retry": ""})
    assert Paste.objects.get().job.state == State.QUEUED


def test_deleting_cancels_the_search(topic, analyst, guest):
    job = paste_summary(analyst, topic, "Schools shut.").job
    assert "was deleted" in guest.post(url("reader-change-paste", topic, 0), follow=True).text
    assert topic.summaries.count() == 2 and Job.objects.get(pk=job.pk).state == State.CANCELLED


def test_grants_and_pastes_go_with_their_dataset(topic, analyst, guest):
    paste_summary(analyst, topic, "Schools shut.")
    delete_datasets([topic.dataset])
    run_jobs()
    assert not Dataset.with_hidden.exists() and not Paste.objects.exists() and not analyst.grants.exists()
