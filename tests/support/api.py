"""A coordinator's script, talking to a running site."""

import json
from random import Random

import requests

from tests.support.services import wait_for

SET_UP = "from accounts.actions import *; print(issue_token(add_user('script', 'coordinator')))"


class Api:
    def __init__(self, site):
        self.url = f"{site.url}/api/"
        self.verify = True
        self.headers = {"Authorization": f"Token {site.python(SET_UP)}"}

    def call(self, method, path, **options):
        options |= {"headers": self.headers, "timeout": 60, "verify": self.verify}
        response = requests.request(method, self.url + path, **options)
        assert response.ok, response.text
        return response.json()

    def upload(self, dataset, data):
        return self.call(
            "post", "imports/", data={"dataset": dataset}, files={"files": ("corpus.jsonl", data)}
        )

    def job(self, job):
        return self.call("get", f"jobs/{job['id']}/")

    def wait(self, job, seconds=90):
        wait_for(lambda: self.job(job)["ended_at"], seconds, "the job to end")
        return self.job(job)


def numbered_corpus(topics, documents=10, sentences=50):
    """JSON Lines in which every sentence differs."""
    words, chance = ["river", "bridge", "crew", "county", "water", "road", "rain", "shelter"], Random(0)

    def text():
        return " ".join(
            f"The {' '.join(chance.choices(words, k=14))} came to {n} today." for n in range(sentences)
        )

    lines = (
        {"topic": f"t{topic}", "documents": [{"id": f"d{n}", "text": text()} for n in range(documents)]}
        for topic in range(topics)
    )
    return "\n".join(map(json.dumps, lines)).encode()
