import os
import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from playwright.sync_api import expect

from corpus.models import Dataset, Document
from jobs.actions import cancel_job, retry_job
from jobs.models import Job
from summaries.models import Summary
from tests.corpus.factories import make_dataset, topic, write_files, zipped
from tests.support.browsing import accessibility_faults, log_in
from tests.support.jobs import run_jobs

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def uploads(settings, tmp_path):
    settings.UPLOADS = tmp_path / "uploads"
    settings.UPLOADS.mkdir()
    return settings.UPLOADS


def files(*pairs):
    return [
        SimpleUploadedFile(name, data.encode() if isinstance(data, str) else data) for name, data in pairs
    ]


def documents():
    return sorted(Document.objects.values_list("topic__name", "name", "text"))


def test_the_api_takes_files_folders_and_options(desk, uploads):
    sent = files(("a.txt", "One."), ("b.zip", zipped({"fire/b.md": "Two."})), ("c.csv", "Story\nThree."))
    options = {"paths": ["flood/a.txt", "b.zip", "c.csv"], "columns": ["text=Story"], "topic": "rest"}
    response = desk.post("/api/imports/", {"dataset": "news", "files": sent, **options})
    assert response.status_code == 202
    run_jobs()
    assert desk.get(f"/api/jobs/{response.json()['id']}/").json()["message"].startswith("Added 3 topics")
    assert documents() == [("fire", "b", "Two."), ("flood", "a", "One."), ("rest", "c-1", "Three.")]
    assert not list(uploads.iterdir())


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"paths": ["a.txt", "../../b.txt"]}, "is not a path within a folder"),
        ({"paths": ["a.txt", "{outside}"]}, "is not a path within a folder"),
        ({"paths": ["a.txt", "a.txt"]}, "Two files are called"),
        ({"paths": ["a.txt", "b" * 300]}, "cannot be saved"),
        ({"paths": ["a.txt"]}, "one path for each of the 2 files"),
        ({"dataset": "a/b"}, "cannot name a dataset"),
        ({"columns": ["colour=Red"]}, "Cannot map"),
    ],
)
def test_a_refused_upload_leaves_nothing(desk, uploads, tmp_path, fields, message):
    paths = [path.format(outside=tmp_path / "b.txt") for path in fields.get("paths", [])]
    sent = {"dataset": "news", "files": files(("a.txt", "A."), ("b.txt", "B.")), **fields, "paths": paths}
    response = desk.post("/api/imports/", sent)
    assert response.status_code == 400 and message in response.json()["detail"]
    assert list(tmp_path.rglob("*")) == [uploads] and not Job.objects.exists()


def test_a_bad_file_is_named_above_the_form(desk, uploads):
    sent = {"dataset": "news", "topic": "all", "files": files(("a.txt", "Fine."), ("b.jsonl", "\n{oops"))}
    address = desk.post(reverse("admin:corpus_upload"), sent).url
    run_jobs()
    page = desk.get(address).text
    assert ">b.jsonl, line 2: not valid JSON" in page and 'value="all"' in page
    assert not Dataset.with_hidden.exists()
    assert "Choose at least one file" in desk.post(reverse("admin:corpus_upload"), {"dataset": "news"}).text


def test_the_files_of_a_cancelled_import_wait_a_week_for_a_retry(desk, uploads):
    def cancelled(name):
        answer = desk.post("/api/imports/", {"dataset": "news", "files": files((name, "Text."))}).json()
        cancel_job(job := Job.objects.get(pk=answer["id"]))
        return job

    old = cancelled("old.txt")
    os.utime(next(uploads.iterdir()), (0, 0))
    for job in (old, cancelled("new.txt")):
        retry_job(job)
    run_jobs()
    assert documents() == [("new", "new", "Text.")]
    assert "upload them again" in Job.objects.get(pk=old.pk).error


def send(desk, address, **fields):
    """The address and text of the page that follows a form, once its job has run."""
    address = desk.post(address, fields).url
    run_jobs()
    return address, desk.get(address).text


def summaries():
    return sorted(Summary.objects.values_list("topic__name", "system__name", "text"))


def test_a_retry_tells_the_cause_again_and_other_options_need_no_second_upload(desk):
    sent = {"dataset": "news", "files": files(("a.csv", "Story\nIt rose."))}
    address, _ = send(desk, reverse("admin:corpus_upload"), **sent)
    cause = (job := Job.objects.get()).error
    retry_job(job)
    run_jobs()
    assert "a.csv" in cause and Job.objects.get().error == cause
    send(desk, address, dataset="news", columns="text=Story")
    assert documents() == [("a-1", "a-1", "It rose.")]


def test_a_table_of_summaries_is_previewed_imported_once_and_replaced(desk):
    make_dataset("news", [topic("flood")])
    page, chosen = reverse("admin:summaries_upload"), {"dataset": "news", "system": "ours"}

    def table(text):
        return files(("out.csv", f"Event,Output,reference\nflood,{text},Rain."))

    assert "whose summary is this" in send(desk, page, dataset="news", files=table("Wet."))[1]
    address, preview = send(desk, page, files=table("Wet."), preview="", **chosen)
    assert "1 summary by “ours” in topic “flood”" in preview and "<bdi>Output</bdi>" in preview
    assert "<bdi>reference</bdi>" not in preview and not summaries()
    assert address in desk.get(Job.objects.latest("pk").get_absolute_url()).text
    assert send(desk, address, **chosen)[0] == send(desk, address, **chosen)[0]
    assert summaries() == [("flood", "ours", "Wet.")] and len(documents()) == 1

    address, preview = send(desk, page, files=table("Very wet."), preview="", **chosen)
    assert preview.index('name="replace"') < preview.index("More options")
    send(desk, address, replace="on", **chosen)
    assert summaries() == [("flood", "ours", "Very wet.")]


def test_the_preview_names_what_it_takes_for_a_reference_and_can_be_overruled(desk):
    sent = files(("a.csv", "text,reference\nIt rose.,REF-12"), ("Summary.txt", "A report."))
    chosen = {"dataset": "news", "topic": "all"}
    address, preview = send(desk, reverse("admin:corpus_upload"), files=sent, preview="", **chosen)
    assert "the column “reference” and the file “Summary.txt”" in preview
    assert not Dataset.with_hidden.exists()
    send(desk, address, not_summaries=["reference", "Summary.txt"], **chosen)
    assert [name for _, name, _ in documents()] == ["Summary", "a-1"] and not summaries()


def test_analysts_cannot_upload(client_of, analyst):
    sent = {"dataset": "news", "files": files(("a.txt", "A."))}
    assert client_of(analyst).post("/api/imports/", sent).status_code == 403
    assert client_of(analyst).post(reverse("admin:corpus_upload"), sent, follow=True).status_code == 403


@pytest.mark.django_db(transaction=True)
def test_a_folder_goes_from_the_browser_to_its_sentences(live_server, page, coordinator, tmp_path):
    folder = {"flood/a.txt": "It rose. <b>It</b> fell.", "fire/a.txt": "It burned.", ".git/config": "x"}
    log_in(page, live_server.url, "coordinator")
    page.goto(live_server.url + reverse("admin:corpus_upload"))
    page.set_input_files("[webkitdirectory]", write_files(tmp_path / "May news", folder))
    expect(page.get_by_label("Dataset", exact=True)).to_have_value("May news")
    assert not accessibility_faults(page)
    page.get_by_role("button", name="Import").click()
    page.wait_for_url(re.compile("job="))
    run_jobs()
    for link in ("Open the dataset", "flood", "a"):
        page.get_by_role("link", name=link, exact=True).click()
        page.wait_for_load_state()
        assert not accessibility_faults(page)
    expect(page.locator("#s1")).to_contain_text("<b>It</b> fell.")
    assert [row[:2] for row in documents()] == [("fire", "a"), ("flood", "a")]


@pytest.mark.django_db(transaction=True)
def test_too_many_files_are_refused_before_they_are_sent(live_server, page, coordinator, tmp_path, settings):
    settings.DATA_UPLOAD_MAX_NUMBER_FILES = 1
    write_files(tmp_path, {"a.txt": "One.", "b.txt": "Two."})
    log_in(page, live_server.url, "coordinator")
    page.goto(live_server.url + reverse("admin:corpus_upload"))
    page.set_input_files("[name=files]", [tmp_path / "a.txt", tmp_path / "b.txt"])
    expect(page.locator("[data-chosen]")).to_contain_text("2 files are too many")


@pytest.mark.django_db(transaction=True)
def test_a_second_choice_of_files_adds_to_the_first(live_server, page, coordinator, tmp_path):
    write_files(tmp_path, {"a.txt": "One.", "b.txt": "Two."})
    log_in(page, live_server.url, "coordinator")
    page.goto(live_server.url + reverse("admin:corpus_upload"))
    for name in ("a.txt", "b.txt", "a.txt"):
        page.set_input_files("[name=files]", tmp_path / name)
    for button, then in (("Preview", "nothing is stored yet"), ("Import", "Added 2 topics")):
        with page.expect_navigation():
            page.get_by_role("button", name=button, exact=True).click()
        run_jobs()
        expect(page.locator("#upload")).to_contain_text(then)
        assert not accessibility_faults(page)
    assert documents() == [("a", "a", "One."), ("b", "b", "Two.")]
