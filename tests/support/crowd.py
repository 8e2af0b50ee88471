"""Analysts who judge through the plain form of a running site, and remember what it acknowledged."""

import json
import threading
import time
from urllib.parse import urljoin

import lxml.html
import requests

from tests.support.services import wait_for

SET_UP = """
import json
from django.test import Client
from accounts.actions import add_user
from tests.annotate.factories import make_study
people = [add_user(f"crowd{{n}}") for n in range({people})]
make_study("crowd", items={items}, people=people)
clients = [Client() for _ in people]
for client, person in zip(clients, people):
    client.force_login(person, backend="django.contrib.auth.backends.ModelBackend")
print(json.dumps([client.cookies["wherefrom_session"].value for client in clients]))
"""


class Crowd:
    """While the `with` block runs, they judge. A post that fails is sent again, as a person would."""

    def __init__(self, site, people=20, items=400, pause=0.2):
        self.site, self.pause = site, pause
        self.sessions = json.loads(site.python(SET_UP.format(people=people, items=items)))
        self.acknowledged, self.failures, self.waits = [], [], []
        self.leaving = threading.Event()

    def __enter__(self):
        self.threads = [threading.Thread(target=self._work, args=[s], daemon=True) for s in self.sessions]
        for thread in self.threads:
            thread.start()
        self.see_more()
        return self

    def __exit__(self, *error):
        self.leaving.set()
        for thread in self.threads:
            thread.join()

    def see_more(self, count=40):
        goal = len(self.acknowledged) + count
        wait_for(lambda: len(self.acknowledged) >= goal, what="more judgments")

    def assert_nothing_lost(self):
        exported = [row["comment"] for row in self.site.export("judgments", "crowd")]
        assert len(exported) == len(set(exported))
        assert set(self.acknowledged) <= set(exported)

    def _work(self, session):
        http = requests.Session()
        http.cookies.set("wherefrom_session", session)
        page = self._insist(http.get, f"{self.site.url}/studies/crowd/judge/")
        while page and not self.leaving.wait(self.pause):
            form = lxml.html.fromstring(page.text).xpath("//form[.//input[@name='support']]")[0]
            comment = f"{session[:8]} {time.monotonic_ns()}"
            answer = dict(form.form_values()) | {"support": "no_support", "comment": comment}
            if page := self._insist(http.post, urljoin(page.url, form.action), data=answer):
                self.acknowledged.append(comment)

    def _insist(self, send, url, **options):
        while True:
            started = time.monotonic()
            try:
                response = send(url, timeout=60, **options)
                if response.ok:
                    self.waits.append(time.monotonic() - started)
                    return response
                self.failures.append(response.status_code)
            except requests.RequestException:
                self.failures.append("no connection")
            if self.leaving.wait(0.3):
                return None
