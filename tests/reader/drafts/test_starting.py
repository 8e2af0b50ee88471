import io

import docx
import pytest
from django.conf import settings
from django.urls import reverse

from corpus.models import Document
from jobs.actions import stop_job
from jobs.models import Job, State
from reader.actions import share_dataset
from reader.drafts import limits
from reader.drafts.models import Draft, DraftFile, DraftSentence, DraftSource, DraftVersion
from server.demo.drafting import add_sample_draft
from tests.attribution.answers import answer, import_answers
from tests.corpus.factories import make_dataset
from tests.reader.drafts.support import BRIEFING, EARLY, LATER, DraftApi, file_of, files_of, word_file
from tests.reader.support import tree
from tests.support.jobs import run_jobs


@pytest.fixture
def start(analyst, client_of):
    client = client_of(analyst)

    def start(refused="", **data):
        response = client.post("/api/drafts/", data)
        if refused:
            assert response.status_code == 400 and refused in response.text
            return None
        assert response.status_code == 202, response.text
        return DraftApi(client, response.json()["id"])

    return start


def uploads():
    return set(settings.UPLOADS.glob("*"))


def test_a_draft_keeps_its_layout_and_gets_verdicts(owner):
    verdicts = {sentence["text"]: sentence["verdict"] for sentence in owner.sentences()}
    assert verdicts == {
        "The Marden flood": "not_checked",
        "The flood killed 12 people.": "supported",
        "The council opened the gymnasium as a shelter.": "supported",
        "The flood damaged 450 homes.": "contradicted",
        "Pirates stole a submarine from the museum.": "unsupported",
        "| Place | Pumps |": "not_checked",
        "| Northgate | 7 |": "supported",
    }
    page = tree(owner.client.get(reverse("draft", args=[owner.pk])))
    sheet = page.get_element_by_id("sheet")
    assert [element.tag for element in sheet] == ["h2", "p", "ul", "table"]
    assert page.xpath("normalize-space(//*[@id='tally'])") == "2 of 5 statements need you"
    assert "Contradicted" in sheet.text_content() and not Document.objects.exists()


def test_a_word_draft_comes_back_with_its_edit_footnotes_and_comments(start):
    text = "The flood killed 12 people. The flood damaged 450 homes. Pirates stole a submarine."
    api = start(file=file_of("brief.docx", word_file(text, "Flood")), sources=files_of(EARLY))
    [picture] = tree(api.client.get(reverse("draft", args=[api.pk]))).xpath("//article//img/@src")
    assert api.client.get(picture).content.startswith(b"\x89PNG")
    assert api.client.get(picture.partition("?")[0], {"q": "word/document.xml"}).status_code == 404
    api.edit("450", "The flood damaged 300 homes.")
    run_jobs()
    back, clean = (docx.Document(io.BytesIO(api.download("docx", clean=clean))) for clean in (False, True))
    assert "300 homes" in back.paragraphs[1].text and back.paragraphs[0].style.name == "Heading 1"
    assert len(back.element.xpath("//w:footnoteReference")) == 2
    assert ["unsupported" in comment.text for comment in back.comments] == [True]
    assert not clean.element.xpath("//w:commentReference")


@pytest.mark.slow
def test_the_demos_draft_opens_as_the_docs_say(analyst, client_of):
    api = DraftApi(client_of(analyst), add_sample_draft(analyst).pk)
    assert add_sample_draft(analyst).pk == api.pk
    run_jobs()
    assert api.sentence("6 million")["conflicts"][0]["corrected"] == "They demanded 4 million crowns."
    assert api.sentence("1,200")["verdict"] == "outdated"


def test_sources_alone_give_a_summary_to_start_from(start):
    api = start(sources=files_of(EARLY | LATER))
    assert api.call("get")["state"] == "reading"
    assert api.client.get(reverse("draft", args=[api.pk])).status_code == 200
    run_jobs()
    assert api.call("get")["state"] == "ready"
    assert api.sentence("gymnasium")["verdict"] == "supported"


def test_the_plain_form_starts_a_draft_and_keeps_refused_text(analyst, client_of):
    client = client_of(analyst)
    assert client.get("/").url == reverse("drafts")
    refused = client.post(reverse("drafts"), {"text": "My own words."})
    assert "Add the sources" in refused.text and "My own words." in refused.text
    response = client.post(reverse("drafts"), {"text": "My own words.", "sources": files_of(EARLY)})
    assert response.url == Draft.objects.get(title="My own words.").get_absolute_url()


def test_a_draft_follows_its_dataset_and_outlives_it(start, dataset, guest, desk):
    api = start(text="Nine people died in the storm. A comet hit the town.", dataset="news")
    run_jobs()
    assert [sentence["verdict"] for sentence in api.sentences()] == ["supported", "unsupported"]
    make_dataset("news", [{"topic": "sky", "documents": [{"id": "c", "text": "A comet hit the town."}]}])
    assert api.call("get")["state"] == "checking"
    run_jobs()
    assert api.sentence("comet")["verdict"] == "supported"
    assert desk.delete("/api/datasets/news/").status_code < 300
    run_jobs()
    api.call("get")
    assert [(bool(s["text"]), s["citations"]) for s in api.sentences()] == [(True, [])] * 2


def test_a_dataset_of_answers_alone_is_refused(start, analyst, tmp_path):
    share_dataset(import_answers(tmp_path, "new", [answer()]).dataset, [analyst])
    start("no documents to check against", text="The harbour wall collapsed.", dataset="rag")


def test_another_checker_checks_everything_again(owner):
    assert owner.call("patch", checker="careful")["state"] == "ready"
    assert owner.send("patch", checker="someone/model").status_code == 400
    changed = owner.call("patch", checker="multilingual")
    assert (changed["unchecked"], changed["title"]) == (7, "The Marden flood")
    assert "multilingual" in changed["checker"]["model"] and "revision" not in changed["checker"]


def test_unreadable_sources_are_named_and_others_can_follow(start):
    before = uploads()
    api = start(text="The flood killed 12 people.", sources=files_of({"photo.xyz": "?"}))
    run_jobs()
    assert "photo.xyz" in api.call("get")["notice"] and api.call("get")["state"] == "ready"
    api.add_sources(EARLY)
    run_jobs()
    assert api.sentence("flood")["verdict"] == "supported" and uploads() == before


@pytest.mark.parametrize(
    ("limit", "value", "refusal"),
    [
        ("MAX_SENTENCES", 6, "up to 6 sentences"),
        ("MAX_FILE_BYTES", 10, "file holds up to"),
        ("MAX_SOURCE_FILES", 1, "takes 1 files"),
        ("MAX_UPLOAD_BYTES", 10, "Add them in parts"),
        ("QUOTA_BYTES", 10, "Delete a draft first"),
        ("MAX_DRAFTS", 0, "Delete one first"),
        ("MAX_WAITING", 0, "still waiting"),
    ],
)
def test_past_a_limit_nothing_is_stored(start, monkeypatch, limit, value, refusal):
    monkeypatch.setattr(limits, limit, value)
    before = uploads()
    start(refusal, file=file_of("briefing.md", BRIEFING), sources=files_of(EARLY))
    assert not Draft.with_hidden.exists() and not Job.objects.exists() and uploads() == before


def test_sources_count_towards_the_quota(owner, analyst, monkeypatch):
    monkeypatch.setattr(limits, "QUOTA_BYTES", limits.used_bytes(analyst) + 10)
    owner.add_sources(LATER)
    run_jobs()
    assert "Delete a draft first" in owner.call("get")["notice"] and DraftSource.objects.count() == 2


@pytest.mark.parametrize("task", ["intake", "tasks"])
def test_a_stopped_job_can_be_resumed_and_keeps_its_error_to_coordinators(owner, task):
    owner.add_sources(LATER) if task == "intake" else owner.edit("450", "Ferries stayed in port.")
    stop_job(Job.objects.get(state=State.QUEUED), State.FAILED, "OSError: /srv/models")
    page = owner.client.get(reverse("draft", args=[owner.pk])).text
    assert "Try again" in page and "/srv/models" not in page
    owner.call("post", "check/")
    run_jobs()
    assert owner.call("get")["state"] == "ready"


def test_deleting_takes_sources_versions_vectors_and_waiting_files(owner, draft):
    before = uploads()
    owner.sign()
    owner.add_sources(LATER)
    assert any(draft.vectors.iterdir())
    owner.call("delete")
    assert owner.send("get").status_code == 404
    run_jobs()
    models = DraftFile, DraftSentence, DraftSource, DraftVersion
    assert not Draft.with_hidden.exists() and not any(model.objects.exists() for model in models)
    assert not draft.vectors.exists() and uploads() == before
