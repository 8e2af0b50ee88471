"""A real server and worker, really killed while a dataset is checked. No verdict is lost or made twice."""

import json

import pytest

from tests.server.test_faults import SWEEP_SOONER
from tests.support.api import Api
from tests.support.services import wait_for

pytestmark = pytest.mark.slow
TOPICS = 12
STORED = "from attribution.models import *; print(*AutomaticVerdict.objects.values_list('pk', flat=True))"


def topic(number):
    text = f"The storm killed {number + 12} people. The harbour wall collapsed."
    sentences = ["The harbour wall collapsed.", "The storm killed 900 people."]
    summaries = [{"system": "alpha", "sentences": sentences}]
    return {"topic": f"t{number}", "documents": [{"id": "news", "text": text}], "summaries": summaries}


def test_server_and_worker_are_killed_during_a_verdict_job(either_site):
    api, processes = Api(either_site), either_site.serve_and_work()
    corpus = "\n".join(json.dumps(topic(number)) for number in range(TOPICS))
    assert api.wait(api.upload("storm", corpus))["state"] == "done"
    job = api.call("post", "datasets/storm/verdicts/", json={})
    wait_for(lambda: api.job(job)["percent"] > 10, 400, "the first verdicts")
    for process in processes:
        either_site.kill(process)
    before = set(either_site.python(f"{SWEEP_SOONER}\n{STORED}").split())
    assert 0 < len(before) < 2 * TOPICS

    either_site.serve_and_work()
    assert api.wait(job, 400)["message"] == f"Automatic verdicts: {TOPICS} supported, {TOPICS} contradicted."
    after = set(either_site.python(STORED).split())
    assert before < after and len(after) == 2 * TOPICS
    ungrounded = (
        "from attribution.models import *; print(AutomaticVerdict.objects.filter(grounds=None).count())"
    )
    assert either_site.python(ungrounded) == "0"
    assert "Traceback" not in either_site.log.read_text()
