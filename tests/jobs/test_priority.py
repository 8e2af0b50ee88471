import threading
from uuid import uuid4

from django.db import connection
from django.db.models import Q
from django.utils import timezone

from jobs.actions import start_job
from jobs.models import Job, Priority, State, Worker
from jobs.steps import claim_step, run_step
from tests.support.jobs import run_jobs
from tests.support.services import wait_for


def start(log, *parts, **options):
    return start_job("tests.jobs.scripted", "Scripted", {"log": str(log), "name": parts[0]}, parts, **options)


def test_a_waiting_person_goes_first(db, tmp_path):
    log = tmp_path / "log"
    start(log, "topic1", "topic2")
    start(log, "draft1", "draft2", priority=Priority.WATCHED)
    start(log, "edit", priority=Priority.AWAITED)
    run_jobs()
    steps = [line for line in log.read_text().split() if line != "finish"]
    assert steps == ["edit", "draft1", "draft2", "topic1", "topic2"]


def test_a_long_step_gives_way_while_it_runs(transactional_db, tmp_path):
    log, scope = tmp_path / "log", Q(queue="default")
    long = start(log, "wait")
    step = claim_step(scope, Worker.objects.create(id=uuid4(), seen_at=timezone.now()).pk)
    working = threading.Thread(target=lambda: (run_step(step, scope), connection.close()))
    working.start()
    try:
        others = start(log, "topic"), start(log, "elsewhere", queue="gpu", priority=Priority.AWAITED)
        edit = start(log, "edit", priority=Priority.AWAITED)
        wait_for(lambda: Job.objects.get(pk=edit.pk).state == State.DONE, what="the edit")
        states = [Job.objects.get(pk=job.pk).state for job in (long, *others)]
        assert states == [State.RUNNING, State.QUEUED, State.QUEUED]
    finally:
        (tmp_path / "log.go").touch()
        working.join()
    assert Job.objects.get(pk=long.pk).state == State.DONE
