"""Real processes, really killed. No acknowledged judgment is lost, and every job ends."""

import contextlib
import os
import signal
import subprocess
import tempfile
from pathlib import Path

import pytest
import redis as redis_client
import requests

from tests.support.api import Api, numbered_corpus
from tests.support.crowd import Crowd
from tests.support.services import Postgres, wait_for

START_SCRIPTED = """
from jobs.actions import start_job
print(start_job("tests.jobs.scripted", "Scripted", {{"log": {log!r}}}, {parts!r}, queue={queue!r}).pk)
"""
WORKER_PID = """
from jobs.models import Worker
print(Worker.objects.serving("default").get().name.rpartition(":")[2])
"""
SWEEP_SOONER = """
from datetime import timedelta
from django.db.models import F
from jobs.models import Worker
Worker.objects.filter(step__state="running").update(seen_at=F("seen_at") - timedelta(minutes=1))
"""


def start_scripted(site, *parts, queue="default"):
    return {
        "id": int(site.python(START_SCRIPTED.format(log=str(site.home / "events"), parts=parts, queue=queue)))
    }


def assert_whole(site, dataset, topics):
    rows = [(row["topic"], row["document"], row["sentence"]) for row in site.export("sentences", dataset)]
    assert len(rows) == len(set(rows)) == topics * 500
    assert site.python("from corpus.models import *; print(Sentence.with_hidden.count())") == str(len(rows))


@pytest.fixture
def team(new_site, postgres, redis):
    return new_site(DATABASE_URL=postgres.new_database(), REDIS_URL=redis.url)


@pytest.mark.parametrize(
    "either_site", ["sqlite", pytest.param("postgresql", marks=pytest.mark.slow)], indirect=True
)
def test_the_server_is_killed_while_twenty_people_judge(either_site):
    server = either_site.serve()
    with Crowd(either_site) as crowd:
        either_site.kill(server)
        wait_for(lambda: crowd.failures)
        either_site.serve()
        crowd.see_more()
    assert set(crowd.failures) == {"no connection"}
    crowd.assert_nothing_lost()


@pytest.mark.slow
def test_a_worker_is_killed_during_an_import(either_site):
    either_site.serve_and_work()
    api = Api(either_site)
    wait_for(lambda: either_site.run("worker", "--check", check=False).returncode == 0)
    worker = int(either_site.python(WORKER_PID))
    job = api.upload("news", numbered_corpus(topics=400))
    wait_for(lambda: api.job(job)["percent"] > 35, what="the import to write")
    os.kill(worker, signal.SIGKILL)
    if either_site.environment["REDIS_URL"]:
        either_site.start("worker")
    assert api.call("get", "datasets/")["results"] == []
    wait_for(lambda: "Its worker died" in api.job(job)["error"], 60, "another worker to notice")
    assert api.wait(job)["state"] == "done"
    assert_whole(either_site, "news", topics=400)


@pytest.mark.slow
def test_an_upload_does_not_wait_behind_a_model_that_hangs(site):
    site.serve()
    api, hanging = Api(site), start_scripted(site, "wait", queue="gpu")
    wait_for(lambda: api.job(hanging)["message"] == "waiting", what="the model's job to start")
    assert api.wait(api.upload("news", numbered_corpus(1)))["state"] == "done"
    assert api.job(hanging)["state"] == "running"


@pytest.mark.slow
def test_a_job_that_kills_every_worker_stops_with_its_error(either_site):
    either_site.serve()
    api, job = Api(either_site), start_scripted(either_site, "die")
    for _ in range(4 * bool(either_site.environment["REDIS_URL"])):
        either_site.start("worker")
    events = either_site.home / "events"
    for deaths in (1, 2, 3):
        wait_for(lambda deaths=deaths: events.exists() and events.read_text().count("die") == deaths)
        either_site.python(SWEEP_SOONER)
    assert api.wait(job)["error"].startswith("Stopped after 3 attempts. Its worker died.")
    assert events.read_text().split() == ["die", "die", "die", "abandon"]


@pytest.mark.slow
def test_jobs_and_judging_outlast_a_stopped_frozen_and_flushed_redis(team, redis):
    team.serve_and_work()
    api = Api(team)
    with Crowd(team, people=3) as crowd:
        assert api.wait(api.upload("news", numbered_corpus(1)))["state"] == "done"

        redis.stop()
        job = api.upload("news", numbered_corpus(2))
        wait_for(lambda: "cannot reach Redis" in api.job(job)["holdup"], 30, "the page to name the cause")
        redis.start()
        assert api.wait(job)["state"] == "done"

        redis.process.send_signal(signal.SIGSTOP)
        job = api.upload("news", numbered_corpus(3))
        crowd.see_more()
        redis.process.send_signal(signal.SIGCONT)
        assert api.wait(job)["state"] == "done"

        busy = start_scripted(team, "wait")
        wait_for(lambda: api.job(busy)["state"] == "running")
        job = api.upload("news", numbered_corpus(4))
        redis_client.from_url(redis.url).flushall()
        (team.home / "events.go").touch()
        assert api.wait(job)["state"] == "done"
        assert api.wait(api.upload("news", numbered_corpus(5)))["state"] == "done"
    assert not crowd.failures
    crowd.assert_nothing_lost()
    assert_whole(team, "news", topics=5)


@pytest.mark.slow
def test_postgresql_crashes_during_judging_and_an_import(team, postgres):
    team.serve_and_work()
    api = Api(team)
    with Crowd(team, pause=1) as crowd:
        job = api.upload("news", numbered_corpus(topics=300))
        wait_for(lambda: api.job(job)["percent"] > 35, what="the import to write")
        postgres.stop()
        try:
            assert requests.get(f"{team.url}/healthz").status_code == 503
            wait_for(lambda: crowd.failures)
        finally:
            postgres.start()
        crowd.see_more()
    assert api.wait(job)["state"] == "done"
    assert set(crowd.failures) == {503}
    crowd.assert_nothing_lost()
    assert_whole(team, "news", topics=300)


@pytest.mark.slow
def test_twenty_people_judge_through_a_large_import(either_site):
    either_site.serve_and_work()
    api = Api(either_site)
    with Crowd(either_site, pause=1) as crowd:
        before = len(crowd.acknowledged)
        assert api.wait(api.upload("news", numbered_corpus(topics=400)), 200)["state"] == "done"
        assert len(crowd.acknowledged) > before + 20
    assert not crowd.failures
    crowd.assert_nothing_lost()


@pytest.fixture
def small_disk():
    disk = Path(tempfile.mkdtemp(prefix="wherefrom-disk-"))
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=150m", "tmpfs", disk]).returncode:
        disk.rmdir()
        pytest.skip("Mounting a small disk needs root.")
    yield disk
    subprocess.run(["umount", "--lazy", disk], check=True)
    disk.rmdir()


@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
@pytest.mark.slow
def test_a_full_disk_refuses_answers_until_there_is_room(small_disk, new_site, database, request):
    if database == "sqlite":
        site = new_site(WHEREFROM_HOME=str(small_disk))
    else:
        postgres = Postgres(small_disk)
        request.addfinalizer(postgres.stop)
        site = new_site(DATABASE_URL=postgres.new_database())
    site.serve()
    with Crowd(site, items=100, pause=0.5) as crowd:
        filler = small_disk / "filler"
        with contextlib.suppress(OSError), filler.open("wb", buffering=0) as stream:
            while True:
                stream.write(bytes(2**20))
        wait_for(lambda: crowd.failures, what="a refused answer")
        filler.unlink()
        crowd.see_more()
    assert set(crowd.failures) == {503}
    crowd.assert_nothing_lost()
