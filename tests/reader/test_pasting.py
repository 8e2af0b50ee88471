"""The paste routes, which make drafts."""

import pytest

from accounts.actions import add_user
from reader.actions import share_dataset
from reader.drafts.limits import MAX_SENTENCES, MAX_WAITING
from reader.drafts.models import Draft
from reader.drafts.pasting import paste_draft
from tests.reader.support import url
from tests.support.jobs import run_jobs


def test_a_paste_is_read_and_exported_by_its_system_and_number(topic, guest):
    text = "Schools stayed shut. Aliens landed in Paris."
    name = guest.post(url("api:reader-paste", topic), {"text": text}).json()
    assert name == {"system": "pasted: summaries", "number": 0}
    reading = guest.get(url("api:reader-topic", topic), name).json()
    assert (reading["job"], reading["run"]) == ({"state": "queued", "percent": 0}, None)
    run_jobs()
    reading = guest.get(url("api:reader-topic", topic), name).json()
    assert reading["job"] is None and reading["summary"] == name and name in reading["summaries"]
    schools, aliens = reading["sentences"]
    assert (schools["citations"][0]["document"], schools["weak"], aliens["weak"]) == ("early", False, True)
    assert aliens["automatic_verdict"]["verdict"] == "unsupported"
    assert "Storm hits" in guest.get(url("api:reader-export", topic, "md"), name).text
    assert guest.get(url("reader-topic", topic), name).url == Draft.objects.get().get_absolute_url()
    assert topic.summaries.count() == 2 and topic.dataset.runs.count() == 2


def test_a_number_is_never_used_again(topic, guest):
    name = guest.post(url("api:reader-paste", topic), {"text": "Schools shut."}).json()
    assert guest.delete(url("api:reader-change-paste", topic, 0)).status_code == 204
    run_jobs()
    assert not Draft.with_hidden.exists()
    assert guest.post(url("api:reader-paste", topic), {"text": "Ferries sailed."}).json()["number"] == 1
    assert guest.get(url("api:reader-topic", topic), name).status_code == 404


def test_a_paste_is_for_its_author_and_coordinators(topic, analyst, guest, desk, client_of):
    other = add_user("other")
    share_dataset(topic.dataset, [analyst, other])
    name = guest.post(url("api:reader-paste", topic), {"text": "My private draft."}).json()
    for client in (guest, desk):
        assert "My private draft." in client.get(url("reader-topic", topic), name, follow=True).text
    stranger = client_of(other)
    for address in (
        url("reader-topic", topic),
        url("api:reader-topic", topic),
        url("api:reader-export", topic, "md"),
    ):
        assert stranger.get(address, name).status_code == 404
    assert name not in stranger.get(url("api:reader-topic", topic)).json()["summaries"]
    assert stranger.delete(url("api:reader-change-paste", topic, 0)).status_code == 404


@pytest.mark.parametrize(
    ("text", "reason"),
    [(" ", "required"), ("a\0b", "Null"), ("It rained. " * (MAX_SENTENCES + 1), "up to 5,000 sentences")],
    ids=["blank", "nul", "many sentences"],
)
def test_bad_text_is_refused_and_nothing_is_stored(topic, guest, text, reason):
    assert reason in guest.post(url("reader-paste", topic), {"text": text}).text
    assert guest.post(url("api:reader-paste", topic), {"text": text}).status_code == 400
    assert not Draft.with_hidden.exists()


def test_one_person_cannot_fill_the_queue(topic, analyst, guest):
    for _ in range(MAX_WAITING):
        paste_draft(analyst, topic, "Schools shut.")
    response = guest.post(url("reader-paste", topic), {"text": "One more."})
    assert "still waiting" in response.text and "One more." in response.text
