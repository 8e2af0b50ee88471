from datetime import timedelta
from uuid import uuid4

import pytest
from django.db.models import Q
from django.utils import timezone

from jobs.actions import cancel_job, retry_job, start_job
from jobs.following import run_to_end
from jobs.models import Job, Step, Worker
from jobs.steps import claim_step, recover_lost_steps, run_step
from tests.support.jobs import run_jobs
from wherefrom.errors import Refusal

pytestmark = pytest.mark.django_db


@pytest.fixture
def log(tmp_path):
    return tmp_path / "log"


@pytest.fixture
def start(log):
    def start(*parts, name="a", **options):
        return start_job("tests.jobs.scripted", "Scripted", {"log": str(log), "name": name}, parts, **options)

    return start


def fresh(job):
    return Job.objects.get(pk=job.pk)


def new_worker(silent_for=0, queues="default"):
    return Worker.objects.create(
        id=uuid4(), queues=queues, seen_at=timezone.now() - timedelta(seconds=silent_for)
    )


def test_each_part_runs_once_and_the_same_work_is_not_queued_twice(start, log):
    job = start(1, 2)
    assert start(1, 2) == job
    run_jobs()
    assert log.read_text().split() == ["1", "2", "finish"]
    assert (fresh(job).state, fresh(job).message, fresh(job).percent) == ("done", "All done.", 100)


def test_a_short_job_does_not_wait_out_a_long_one(start, log):
    start(1, 2, 3)
    start("short", name="b")
    run_jobs()
    assert log.read_text().split()[:3] == ["1", "short", "finish"]


def test_a_refusal_fails_the_job_and_its_followers_without_showing_the_key(start, log, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-secret")
    job = start("refuse", 2)
    follower = start(3, name="b", after=job)
    run_jobs()
    assert log.read_text().split() == ["refuse", "abandon", "abandon"]
    assert {(fresh(j).state, fresh(j).error) for j in (job, follower)} == {("failed", "Bad key [API key].")}


def test_an_error_gets_three_attempts(start, log):
    job = start("raise")
    for _ in range(4):
        run_jobs()
        Step.objects.update(not_before=None)
    assert log.read_text().split() == ["raise"] * 3 + ["abandon"]
    assert fresh(job).error == "Stopped after 3 attempts. ValueError: boom"


def test_a_retry_runs_only_what_is_left(start, log):
    job = start(1, 2)
    run_step(claim_step(Q(), new_worker().pk))
    with pytest.raises(Refusal, match="Only a failed or cancelled"):
        retry_job(job)
    cancel_job(job)
    run_jobs()
    retry_job(job)
    run_jobs()
    assert log.read_text().split() == ["1", "abandon", "2", "finish"]


def test_a_cancel_interrupts_a_running_step(start):
    job = start("wait")
    step = claim_step(Q(), new_worker().pk)
    cancel_job(job)
    run_step(step)
    assert fresh(job).state == "cancelled"
    assert fresh(job).ended_at


def test_only_a_silent_workers_step_is_taken_back(start):
    start(1, 2)
    claim_step(Q(), new_worker(silent_for=60).pk)
    claim_step(Q(), new_worker().pk)
    recover_lost_steps()
    assert list(Step.objects.order_by("number").values_list("state", flat=True)) == ["queued", "running"]


def test_a_job_with_no_worker_says_so(start, desk):
    job = start(1, queue="gpu")
    new_worker(queues="default")
    new_worker(silent_for=21, queues="gpu")
    assert "No worker is serving the gpu queue" in desk.get(job.get_absolute_url()).text
    new_worker(queues="gpu")
    assert "No worker" not in desk.get(job.get_absolute_url()).text


def test_only_a_coordinator_controls_jobs(start, desk, client, client_of, analyst):
    job = start(1)
    assert client.post(f"/api/jobs/{job.pk}/cancel/").status_code == 401
    assert client_of(analyst).post(f"/api/jobs/{job.pk}/cancel/").status_code == 403
    client_of(analyst).post(f"/admin/jobs/job/{job.pk}/control/")
    assert fresh(job).state == "queued"
    desk.post(f"/admin/jobs/job/{job.pk}/control/")
    assert fresh(job).state == "cancelled"
    assert desk.post(f"/api/jobs/{job.pk}/retry/").json()["state"] == "queued"


def test_running_out_of_memory_is_not_tried_again(start, log):
    job = start("exhaust")
    run_jobs()
    assert log.read_text().split() == ["exhaust", "abandon"]
    assert "not enough memory" in fresh(job).error


def test_a_placeholder_key_garbles_no_message(start, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "a")
    job = start("refuse")
    run_jobs()
    assert fresh(job).error == "Bad key a."


def test_a_terminated_command_cancels_its_job(start):
    with pytest.raises(KeyboardInterrupt):
        run_to_end(lambda: start("terminate"))
    job = Job.objects.get()
    assert job.state == "cancelled"
    assert job.ended_at
