"""A dataset's automatic verdicts: the job, the command, the admin, the API and the export."""

import csv
import io
import json

import pytest
from django.core.management import call_command
from django.urls import reverse

from attribution.models import AutomaticVerdict, Ground
from attribution.verdicts import tasks
from attribution.verdicts.actions import start_verdicts
from attribution.verdicts.current import count_verdicts
from attribution.verdicts.options import DatasetVerdictOptions
from corpus.actions import delete_datasets
from corpus.removal import delete_from_dataset
from jobs.models import State
from summaries.models import SummarySentence
from tests.attribution.factories import make_run, make_verdict
from tests.corpus.factories import make_dataset
from tests.support.browsing import accessibility_faults, log_in
from tests.support.jobs import run_jobs

VERDICTS = "/api/datasets/storm/verdicts/"
EARLY = {
    "id": "early",
    "date": "2024-03-01",
    "text": "The storm killed 12 people. The harbour wall collapsed.",
}
LATE = {"id": "late", "date": "2024-03-05", "text": "The storm killed 45 people, officials now say."}
SUMMARY = ["The storm killed 12 people.", "The harbour wall collapsed.", "=Did the mayor resign?"]


@pytest.fixture
def storm(db):
    summaries = [{"system": "alpha", "sentences": SUMMARY}, {"system": "beta", "text": "A cat won a prize."}]
    return make_dataset("storm", [{"topic": "t", "documents": [EARLY], "summaries": summaries}])


def verify(dataset, **options):
    job = start_verdicts(dataset, DatasetVerdictOptions(**options))
    run_jobs()
    job.refresh_from_db()
    assert job.state == State.DONE, job.error
    return job


def exported(desk, **query):
    return list(csv.DictReader(io.StringIO(desk.get(VERDICTS, query).getvalue().decode("utf-8-sig"))))


def sentence(text):
    return SummarySentence.objects.get(text=text)


def test_a_newer_source_makes_a_checked_statement_outdated(storm, desk):
    call_command("verify", "--dataset", "storm", "--system", "alpha")
    assert storm.runs.get().assessments.count() == 3
    assert [row["verdict"] for row in exported(desk)] == ["supported", "supported", "not_checked"]
    assert not verify(storm, systems=("alpha",)).steps.exists()

    make_dataset("storm", [{"topic": "t", "documents": [LATE]}])
    assert exported(desk) == [] and count_verdicts(storm).waiting == 4
    assert verify(storm).message == "Automatic verdicts: 1 supported, 1 outdated, 1 unsupported."
    toll = next(row for row in exported(desk) if row["statement"] == SUMMARY[0])
    assert (toll["verdict"], toll["conflict_document"], toll["conflict_date"]) == (
        "outdated",
        "late",
        "2024-03-05",
    )
    assert "45" in toll["conflict_reason"] and toll["judge"].startswith("automatic: ")


def test_a_stopped_job_resumes_without_checking_again(storm):
    make_run(storm, "theirs", method="uploaded")
    verify(storm, run="theirs")
    kept = AutomaticVerdict.objects.order_by("pk")[0]
    AutomaticVerdict.objects.exclude(pk=kept.pk).delete()
    verify(storm, run="theirs")
    assert AutomaticVerdict.objects.count() == 4 and AutomaticVerdict.objects.order_by("pk")[0] == kept
    assert [run.name for run in storm.runs.all()] == ["theirs"]


def test_a_second_click_joins_the_first_job_which_a_deletion_cancels(storm):
    first, second = (start_verdicts(storm, DatasetVerdictOptions()) for _ in range(2))
    assert first == second
    delete_datasets([storm])
    run_jobs()
    first.refresh_from_db()
    assert first.state == State.CANCELLED and not SummarySentence.objects.exists()


def test_a_click_after_a_source_has_come_does_not_join_the_earlier_job(storm):
    first = start_verdicts(storm, DatasetVerdictOptions())
    make_dataset("storm", [{"topic": "t", "documents": [LATE]}])
    assert start_verdicts(storm, DatasetVerdictOptions()) != first


def test_a_source_that_comes_while_a_summary_is_checked_is_not_missed(storm):
    def report(fraction, message=""):
        if fraction and storm.topics.get().documents.count() == 1:
            make_dataset("storm", [{"topic": "t", "documents": [LATE]}])

    params = {"dataset": storm.pk, "settings": DatasetVerdictOptions().settings()}
    tasks.step(params, sentence(SUMMARY[0]).summary_id, report)
    assert tasks.finish(params) == "Automatic verdicts: 1 supported, 1 outdated. Still to check: 1 sentence."


def test_an_old_fused_run_is_not_mixed_with_the_new_method(storm):
    make_run(storm, systems=storm.systems.filter(name="beta"), settings={"version": 1})
    assert start_verdicts(storm, DatasetVerdictOptions()).after.params["name"] == "fused-2"


@pytest.mark.parametrize(
    "given", [{"model": "/etc"}, {"systems": ["nobody"]}, {"run": "none"}, {"judge": "x"}]
)
def test_the_api_refuses_what_it_cannot_do(storm, desk, given):
    assert desk.post(VERDICTS, given, content_type="application/json").status_code == 400


def test_counts_and_export_are_for_coordinators_and_safe_in_a_spreadsheet(
    storm, desk, analyst, client_of, capsys
):
    make_verdict(sentence(SUMMARY[0]), "supported", 0.9)
    make_verdict(sentence(SUMMARY[2]), "not_checked", None)
    alpha, beta = desk.get(f"{VERDICTS}counts/").json()["systems"]
    assert (alpha["supported"], alpha["waiting"], beta["supported"]) == (1, 1, None)
    assert exported(desk)[1]["statement"] == f"'{SUMMARY[2]}" and exported(desk)[1]["score"] == ""
    call_command("export", "verdicts", "storm", "--format", "jsonl")
    assert [json.loads(line)["score"] for line in capsys.readouterr().out.splitlines()] == [0.9, None]
    assert client_of(analyst).get(VERDICTS).status_code == 403


def test_deleting_a_document_takes_the_verdicts_that_quote_it(storm):
    make_dataset("storm", [{"topic": "t", "documents": [LATE]}])
    make_verdict(sentence(SUMMARY[0]), "outdated", conflicts=[("45", "a later source says 45", "12", "45")])
    delete_from_dataset(storm.topics.get().documents.get(name="late"))
    run_jobs()
    assert not Ground.objects.exists() and not AutomaticVerdict.objects.exists()


def test_a_coordinator_goes_from_the_run_to_a_conflict_in_the_reader(live_server, page, coordinator, storm):
    make_dataset("storm", [{"topic": "t", "documents": [LATE]}])
    run = make_run(storm)
    make_verdict(sentence(SUMMARY[0]), "outdated", conflicts=[("45", "a later source says 45", "12", "45")])
    log_in(page, live_server.url, coordinator.username)
    page.goto(live_server.url + run.get_absolute_url())
    assert page.get_by_role("region", name="Automatic verdicts by system").is_visible()
    page.get_by_role("link", name="Automatic verdicts to look at").click()
    assert accessibility_faults(page) == []
    page.get_by_role("link", name="t · alpha").click()
    assert "45 people" in page.locator(".sources [aria-current]").inner_text()
    assert accessibility_faults(page) == []
    page.goto(live_server.url + reverse("admin:attribution_verify"))
    page.get_by_role("button", name="Check", exact=True).click()
    page.get_by_role("button", name="Cancel").wait_for()
