"""A file of items or judgments takes the path of every import."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotate.actions.importing import import_study
from annotate.models import Item, Judgment, Study
from jobs.models import Job
from jobs.steps import Interrupted
from tests.support.jobs import run_jobs

ROUTE = "/api/study-imports/"
ROWS = b"summary,eval_1,arm,annotator,support\nIt rose.,The river rose.,ours,ann,unclear\n"


def sent(rows=ROWS, **more):
    return {"file": SimpleUploadedFile("j.csv", rows), "name": "pilot", "task": 1, **more}


def test_a_preview_stores_nothing_and_a_background_import_answers_first(desk):
    job = desk.post(ROUTE, sent(preview=True)).json()["id"]
    run_jobs()
    [file] = desk.get(f"/api/jobs/{job}/").json()["result"]["files"]
    assert file["becomes"] == "1 item of “ours”, with 1 judgment by ann" and not Study.with_hidden.exists()
    assert desk.post(ROUTE, sent(background=True)).status_code == 202 and not Study.with_hidden.exists()
    run_jobs()
    assert Judgment.objects.count() == 1


def test_the_route_waits_and_keeps_its_status_codes(desk):
    refused = desk.post(ROUTE, sent(ROWS.replace(b"unclear", b"maybe")))
    assert refused.status_code == 400 and "j.csv, line 2" in refused.json()["detail"]
    assert desk.post(ROUTE, sent()).status_code == 201
    assert desk.post(ROUTE, sent()).status_code == 400 and Job.objects.count() == 2


def test_a_cancel_at_the_last_moment_leaves_no_study(db):
    def cancel_at_the_end(fraction, message=""):
        if Judgment.objects.exists():
            raise Interrupted

    with pytest.raises(Interrupted):
        import_study(ROWS, "j.csv", name="pilot", task=1, report=cancel_at_the_end)
    assert not Study.with_hidden.exists() and not Item.objects.exists()
