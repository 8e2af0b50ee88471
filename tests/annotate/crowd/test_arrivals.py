"""Crowds on a real server: two hundred at once, a crash, races and a restore."""

import json
import sqlite3
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from urllib.parse import urljoin, urlsplit

import lxml.html
import psycopg
import pytest
import requests

from tests.support.services import wait_for

pytestmark = pytest.mark.slow
PEOPLE, PLACES, EACH = 200, 150, 4
SET_UP = "from tests.annotate.factories import make_study; make_study(items=100, arms='ab')"
COUNTS = """
import json
from collections import Counter
from accounts.models import User
from annotate.models import Assignment, Participant
rows = list(Assignment.objects.exclude(state="withdrawn").values_list("item", "annotator", "item__key"))
print(json.dumps({
    "overlaps": Counter(Counter(item for item, _, _ in rows).values()),
    "versions": max(Counter(row[1:] for row in rows).values()),
    "accounts": User.objects.count(),
    "ids": sorted(Participant.objects.values_list("platform_id", flat=True)),
}))
"""


class Arrivals:
    """Each reads the page, and all consent together. A request that gets no reply is sent again."""

    def __init__(self, site, answers):
        site.python(SET_UP)
        options = ("--overlap", 3, "--items-each", EACH, "--completion-code", "DONE42")
        self.link = site.url + urlsplit(site.run("study", "crowd", "pilot", *options).stdout.strip()).path
        self.site, self.answers, self.together = site, answers, threading.Barrier(PEOPLE)
        self.admitted, self.turned_away, self.acknowledged, self.failures = [], [], [], []

    def start(self, pool):
        return [pool.submit(self._take_part, f"id{number}") for number in range(PEOPLE)]

    def claims(self):
        """Read straight from the database, since the server has a queue of two hundred."""
        url = self.site.environment["DATABASE_URL"]
        with closing(
            psycopg.connect(url) if url else sqlite3.connect(self.site.home / "wherefrom.sqlite3")
        ) as db:
            return db.execute("SELECT COUNT(*) FROM annotate_participant").fetchone()[0]

    def check(self):
        counts = json.loads(self.site.python(COUNTS))
        assert counts == {
            "overlaps": {"3": 200},
            "versions": 1,
            "accounts": PLACES,
            "ids": sorted(self.admitted),
        }
        assert len(self.turned_away) == PEOPLE - PLACES
        stored = [row["comment"] for row in self.site.export("judgments", "pilot")]
        assert sorted(stored) == sorted(self.acknowledged) and len(stored) == PLACES * self.answers

    def _take_part(self, name):
        http, link = requests.Session(), f"{self.link}?PROLIFIC_PID={name}"
        self._insist(http.get, link)
        self.together.wait(200)
        page = self._insist(http.post, link, data={"consent": "yes"})
        if "This study is full" in page.text:
            return self.turned_away.append(name)
        self.admitted.append(name)
        for number in range(self.answers):
            form = lxml.html.fromstring(page.text).get_element_by_id("judge")
            comment = f"Answer {number} by person {name[2:]}"
            answer = dict(form.form_values()) | {"support": "no_support", "comment": comment}
            page = self._insist(http.post, urljoin(page.url, form.action), data=answer)
            self.acknowledged.append(comment)
        assert ("DONE42" in page.text) == (self.answers == EACH)
        return None

    def _insist(self, send, url, **options):
        for _ in range(200):
            try:
                response = send(url, timeout=200, **options)
                response.raise_for_status()
                return response
            except (requests.ConnectionError, requests.exceptions.ChunkedEncodingError):
                self.failures.append(url)
                time.sleep(1)
        raise AssertionError("The server did not come back.")


def test_two_hundred_arrive_at_once(either_site):
    arrivals = Arrivals(either_site, answers=0)
    either_site.serve()
    with ThreadPoolExecutor(PEOPLE) as pool:
        for person in arrivals.start(pool):
            person.result()
    assert not arrivals.failures
    arrivals.check()


def test_the_server_is_killed_as_they_arrive_and_again_as_they_judge(either_site):
    arrivals = Arrivals(either_site, answers=EACH)
    server = either_site.serve()
    with ThreadPoolExecutor(PEOPLE) as pool:
        people = arrivals.start(pool)
        wait_for(lambda: arrivals.claims() >= 30, 200, "the first claims")
        either_site.kill(server)
        assert arrivals.claims() < PLACES
        server = either_site.serve()
        wait_for(lambda: len(arrivals.acknowledged) >= 100, 200, "the first answers")
        either_site.kill(server)
        either_site.serve()
        for person in people:
            person.result()
    assert arrivals.failures
    arrivals.check()


def test_races(either_site):
    either_site.python("from tests.annotate.crowd.races import run; run()")


def test_a_participant_resumes_behind_a_path_prefix_after_a_restore(new_site, postgres, tmp_path):
    def judge(page):
        form = lxml.html.fromstring(page.text).get_element_by_id("judge")
        return http.post(urljoin(page.url, form.action), dict(form.form_values()) | {"support": "unclear"})

    old, new = new_site(), new_site(DATABASE_URL=postgres.new_database())
    new.port = old.port
    old.environment["WHEREFROM_URL"] = new.environment["WHEREFROM_URL"] = f"{old.url}/lab"
    old.python(SET_UP)
    link = old.run("study", "crowd", "pilot", "--items-each", 2, "--completion-code", "DONE42").stdout.strip()
    assert link.startswith(f"{old.url}/lab/join/")
    server, http, link = old.serve(), requests.Session(), f"{link}?PROLIFIC_PID=ann"
    http.get(link)
    judge(http.post(link, {"consent": "yes"}))
    old.kill(server)
    old.run("backup", tmp_path / "backup.zip")
    new.run("restore", tmp_path / "backup.zip")
    new.serve()
    http.close()
    assert "DONE42" in judge(http.get(link)).text
