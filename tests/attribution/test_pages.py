"""The admin and the API."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from annotate.actions.studies import create_study
from attribution.models import Run
from jobs.models import Job
from tests.attribution.conftest import FLOOD
from tests.attribution.factories import make_run
from tests.attribution.test_importing import GOOD, HEADER
from tests.corpus.factories import make_dataset, workbook
from tests.support.browsing import accessibility_faults, log_in
from tests.support.jobs import run_jobs

RUNS, CITATIONS = "/api/datasets/news/runs/", "/api/datasets/news/citations/"
LIST = "admin:attribution_run_changelist"


def post_json(client, url, data):
    return client.post(url, data, content_type="application/json")


def test_a_coordinator_attributes_and_reads_the_run_in_a_browser(live_server, page, coordinator, dataset):
    log_in(page, live_server.url, coordinator.username)
    page.goto(live_server.url + reverse(LIST))
    page.get_by_role("link", name="Attribute summaries").click()
    page.get_by_text("More options").click()
    assert accessibility_faults(page) == []
    page.get_by_role("button", name="Attribute").click()
    page.get_by_role("button", name="Cancel").wait_for()
    run_jobs()
    page.get_by_role("link", name="See the citations").click()
    assert "death toll stood at 45" in page.locator(".statement li").first.inner_text()
    assert accessibility_faults(page) == []


def test_the_api_starts_lists_exports_and_deletes(desk, dataset):
    assert post_json(desk, RUNS, {"name": "mine", "systems": ["human"]}).status_code == 202
    run_jobs()
    assert [run["name"] for run in desk.get(RUNS).json()["results"]] == ["mine"]
    assert desk.get(f"{RUNS}mine/").json()["systems"][0]["attributed"] == 4
    assert len(desk.get(CITATIONS, {"run": "mine", "format": "jsonl"}).getvalue().splitlines()) == 8
    assert desk.get(CITATIONS, {"run": "other"}).status_code == 400
    assert desk.delete(f"{RUNS}mine/").status_code == 204
    assert not Run.objects.exists()


def test_citations_are_uploaded_by_page_and_api(desk, dataset):
    def form(name, rows=GOOD, field="file", **more):
        file = SimpleUploadedFile("c.csv", (HEADER + rows).encode())
        return {"dataset": dataset.name, "name": name, field: file, **more}

    def by_page(sent, address=""):
        address = desk.post(address or reverse("admin:attribution_upload"), sent).url
        run_jobs()
        return address, desk.get(address).text

    address, preview = by_page(form("one", field="files", preview=""))
    assert "This would add the run “one”" in preview and not Run.with_hidden.exists()
    assert "Open the run" in by_page({"dataset": dataset.name, "name": "one"}, address)[1]
    assert "c.csv, line 3" in by_page(form("three", GOOD * 2, "files"))[1]

    made, refused = desk.post(CITATIONS, form("two")), desk.post(CITATIONS, form("three", GOOD * 2))
    assert (made.status_code, made.json()["method"]) == (201, "imported")
    assert refused.status_code == 400 and "c.csv, line 3" in refused.json()["detail"]
    assert desk.post(CITATIONS, form("four", background=True)).status_code == 202
    run_jobs()
    assert sorted(Run.objects.values_list("name", flat=True)) == ["four", "one", "two"]


@pytest.mark.parametrize("model", ["/srv/models/x", "../x", "~/x", "http://127.0.0.1/x", "a/b/c"])
def test_a_coordinator_cannot_name_a_path_or_a_url(desk, dataset, model):
    given = {"dataset": dataset.pk, "method": "embedding", "model": model}
    assert "is not a model" in desk.post(reverse("admin:attribution_attribute"), given).text
    assert post_json(desk, RUNS, given).status_code == 400
    assert not Job.objects.filter(task="attribution.tasks").exists()


def test_analysts_get_nothing(client_of, analyst, dataset):
    run, client = make_run(dataset), client_of(analyst)
    assert {client.get(url).status_code for url in (RUNS, f"{RUNS}fused/", CITATIONS)} == {403}
    pages = [run.get_absolute_url(), reverse("admin:attribution_export", args=[dataset.pk])]
    assert {client.get(url).status_code for url in pages} <= {302, 403}


def test_a_run_that_a_study_depends_on_cannot_be_deleted(desk, dataset):
    run, spare = make_run(dataset), make_run(dataset, "spare")
    create_study("pilot", dataset, 1, ["human:fused"])
    bulk = {"action": "delete_selected", "_selected_action": [run.pk, spare.pk], "post": "yes"}
    for answer in (
        desk.post(reverse(LIST), bulk, follow=True),
        desk.post(reverse("admin:attribution_run_delete", args=[run.pk]), {"post": "yes"}, follow=True),
        desk.delete(f"{RUNS}fused/"),
    ):
        assert "used by study “pilot”" in answer.text
    assert "cannot be undone" in desk.get(reverse("admin:attribution_run_delete", args=[spare.pk])).text
    assert Run.objects.count() == 2
    desk.post(reverse(LIST), bulk | {"_selected_action": [spare.pk]})
    assert list(Run.objects.all()) == [run]


def test_text_stays_text(desk, db):
    markup = "<img src=x>"
    topic = {"topic": markup, "documents": [{"id": markup, "sentences": [markup]}]}
    dataset = make_dataset(markup, [topic | {"summaries": [{"system": markup, "sentences": [markup]}]}])
    run = make_run(dataset, markup, settings={"model": markup})
    for url in (
        run.get_absolute_url(),
        reverse(LIST),
        reverse("admin:attribution_run_delete", args=[run.pk]),
    ):
        assert markup not in desk.get(url).text
        assert "&lt;img" in desk.get(url).text


def test_queries_do_not_grow_with_the_data(desk, dataset):
    def queries(run):
        with CaptureQueriesContext(connection) as captured:
            for url in (reverse(LIST), run.get_absolute_url(), f"{RUNS}{run}/", f"{CITATIONS}?run={run}"):
                assert desk.get(url).getvalue()
        return len(captured)

    few = queries(make_run(dataset))
    make_dataset("news", [FLOOD | {"topic": f"flood {number}"} for number in range(20)])
    assert queries(make_run(dataset, "larger")) == few


def test_citations_come_from_every_sheet_and_a_skipped_one_is_named(desk, dataset):
    header, row = HEADER.strip().split(","), GOOD.strip().split(",")
    fire = {"topic": "fire", "document": "d", "sentence": "0", "summary_sentence": "0"}
    other = [fire.get(column, cell) for column, cell in zip(header, row, strict=False)]
    book = workbook(flood=[header, row], fire=[header, other], remarks=[["Checked on Monday"]])
    made = desk.post(CITATIONS, {"name": "book", "file": SimpleUploadedFile("c.xlsx", book)})
    assert made.status_code == 201 and Run.objects.get().citations.count() == 2
    assert "“remarks”" in Job.objects.get().message
