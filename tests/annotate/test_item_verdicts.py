"""Automatic verdicts on a study's items."""

import pytest
from django.core.management import call_command

from annotate.actions.importing import import_study
from annotate.actions.studies import delete_studies
from annotate.models import ItemVerdict
from annotate.verdicts.actions import start_item_verdicts
from jobs.models import Job, State
from tests.annotate.factories import csv_of, make_study
from tests.support.jobs import run_jobs
from wherefrom.errors import Refusal
from wherefrom.evidence.verdicts.choices import VerdictOptions

SOURCES = {
    "supported": "The harbour wall collapsed overnight.",
    "contradicted": "The harbour wall did not collapse.",
    "unsupported": "Schools stayed shut.",
}


@pytest.fixture
def study(db):
    context = {"summary": "The harbour wall collapsed.", "context_after": "Then the harbour wall collapsed."}
    rows = [{"item": key, "arm": "alpha", "eval_1": source, **context} for key, source in SOURCES.items()]
    return import_study(csv_of(rows), "items.csv", name="ready-made", task=1).study


def test_ready_made_items_are_checked_against_their_eval_sentence_and_keep_their_judge(study, desk):
    started = desk.post("/api/studies/ready-made/verdicts/", {}, content_type="application/json")
    assert started.status_code == 202
    run_jobs()
    verdicts = ItemVerdict.objects.order_by("-refutation")
    assert {verdict.item.key: verdict.verdict for verdict in verdicts} == {key: key for key in SOURCES}
    assert verdicts[0].verdict == "contradicted"
    call_command("verify", "--study", "ready-made")
    assert not Job.objects.latest("pk").steps.exists()
    with pytest.raises(Refusal, match="keeps its first judge"):
        start_item_verdicts(study, VerdictOptions(model="invented/other"))


def test_a_study_deleted_under_its_job_leaves_no_verdict(db):
    study = make_study()
    job = start_item_verdicts(study, VerdictOptions())
    delete_studies([study])
    run_jobs()
    job.refresh_from_db()
    assert job.state in (State.DONE, State.FAILED) and not ItemVerdict.objects.exists()
