"""What is asked of a running site: once of the release, to record its answers, and then of today's code."""

import csv
import io
import re

import requests

from tests.support.services import wait_for

ANALYSTS = {"ann": "experts", "bob": "experts", "cy": "experts", "dee": "crowd", "zoë": "crowd"}
STUDIES = ("teams", "closed", "imported")
EXPORTS = [
    *(f"datasets/sample/{kind}/" for kind in ("sentences", "summaries", "citations")),
    *(
        f"studies/{study}/export/?{query}"
        for study in STUDIES
        for query in ("rows=judgments", "rows=history", "rows=items", "pseudonyms=true")
    ),
]
METHODS = {"get", "post", "put", "patch", "delete"}


class Caller:
    def __init__(self, site, token):
        self.url = f"{site.url}/api/"
        self.headers = {"Authorization": f"Token {token}", "Accept": "application/json"}

    def send(self, method, path, **options):
        response = requests.request(method, self.url + path, headers=self.headers, timeout=60, **options)
        assert response.ok, f"{path}: {response.text}"
        return response

    def get(self, path):
        return self.send("get", path).json()

    def post(self, path, **data):
        return self.send("post", path, json=data).json()

    def put(self, path, **data):
        return self.send("put", path, json=data).json()

    def table(self, path):
        text = self.send("get", path).content.decode("utf-8-sig")
        return list(csv.DictReader(io.StringIO(text, newline="")))

    def work(self, study):
        return self.get(f"my/studies/{study}/assignments/")["results"]

    def ended_jobs(self):
        def jobs():
            return self.get("jobs/")["results"]

        wait_for(lambda: all(job["ended_at"] for job in jobs()), 300, "the jobs to end")
        return jobs()


def routes(desk):
    paths = desk.get("schema/")["paths"]
    found = (f"{method.upper()} {path}" for path in paths for method in METHODS & set(paths[path]))
    return sorted(re.sub(r"{\w+}", "*", route) for route in found)


def scores(desk):
    return desk.get("datasets/scored/scores/?reference=reference")


def seeded_study(callers, task, seed):
    """Draw, assign, draw more, top up and move work. Return the items, and each person's order of them."""
    desk, name = callers["coordinator"], f"seed-{seed}"
    arms = ["reference:fused", "reference:minilm", "extractive:fused"]
    desk.post("studies/", name=name, dataset="sample", task=task, arms=arms, sample=4, seed=seed)
    desk.post(f"studies/{name}/assign/", groups=["experts"], overlap=2)
    desk.post(f"studies/{name}/items/", sample=2)
    desk.post(f"studies/{name}/top-up/")
    desk.post(f"studies/{name}/move/", person="cy", groups=["crowd"])
    items = desk.get(f"studies/{name}/items/")["results"]
    keys = {(i["summary"], *filter(None, [i["eval_1"], i["eval_2"], i["eval_3"]])): i["item"] for i in items}
    return {
        "items": [" ".join([item["item"], *item["arms"]]) for item in items],
        "orders": {
            person: " ".join(keys[shown["summary"], *shown["evals"]] for shown in callers[person].work(name))
            for person in ANALYSTS
            if person != "cy"
        },
    }


def seeded_studies(callers):
    return {f"task {task}, seed {seed}": seeded_study(callers, task, seed) for task, seed in [(1, 0), (2, 7)]}
