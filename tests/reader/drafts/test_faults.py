"""A real server with a draft: killed while it is edited, and moved to another database."""

import io
import threading
import time
import zipfile

import pytest
import requests

from tests.reader.drafts.support import EARLY, word_file
from tests.server.test_faults import SWEEP_SOONER
from tests.support.api import Api
from tests.support.services import wait_for

pytestmark = pytest.mark.slow
SENTENCES = 12


def start(site):
    """The server, which on SQLite runs the workers itself, and otherwise a worker too."""
    return [site.serve(), *([site.start("worker")] if site.environment["REDIS_URL"] else [])]


def ready(api, path):
    wait_for(lambda: api.call("get", path)["state"] == "ready", 300, "the check")
    return api.call("get", f"{path}sentences/")["results"]


def test_server_and_worker_are_killed_during_edits(either_site):
    api, processes = Api(either_site), start(either_site)
    text = " ".join(f"Pump number {n} failed." for n in range(SENTENCES))
    files = [("sources", pair) for pair in EARLY.items()]
    path = f"drafts/{api.call('post', 'drafts/', data={'text': text}, files=files)['id']}/"
    acknowledged, stop = {sentence["id"]: sentence for sentence in ready(api, path)}, threading.Event()
    statuses = []

    def edit(pk):
        """As the page does it: the same edit is sent again until it is answered."""
        while not stop.is_set():
            revision = acknowledged[pk]["revision"]
            change = {"revision": revision, "text": f"The flood damaged {pk}{revision:03} homes."}
            while True:
                try:
                    reply = requests.patch(
                        f"{api.url}{path}sentences/{pk}/", json=change, headers=api.headers
                    )
                    break
                except requests.RequestException:
                    time.sleep(0.2)
            statuses.append(reply.status_code)
            if not reply.ok:
                return
            acknowledged[pk] = reply.json()
            time.sleep(0.3)

    editors = [threading.Thread(target=edit, args=[pk], daemon=True) for pk in list(acknowledged)[:3]]
    for editor in editors:
        editor.start()

    def is_checking():
        jobs = api.call("get", "jobs/?page_size=1000")["results"]
        return len(statuses) >= 9 and any(job["state"] == "running" for job in jobs)

    wait_for(is_checking, 120, "edits and their checks")
    for process in processes:
        either_site.kill(process)
    before = len(statuses)
    either_site.python(SWEEP_SOONER)
    start(either_site)
    wait_for(lambda: len(statuses) >= before + 6, 120, "more edits")
    stop.set()
    for editor in editors:
        editor.join(60)

    assert set(statuses) == {200}
    stored = ready(api, path)
    assert [(s["text"], s["revision"]) for s in stored] == [
        (s["text"], s["revision"]) for s in acknowledged.values()
    ]
    assert sum(sentence["revision"] for sentence in stored) == len(statuses)
    assert [sentence["verdict"] for sentence in stored[:3]] == ["contradicted"] * 3
    assert "Traceback" not in either_site.log.read_text()


def test_a_word_draft_moves_to_postgresql_in_a_backup(new_site, postgres, tmp_path):
    first, second = new_site(), new_site(DATABASE_URL=postgres.new_database())
    api = Api(first)
    first.serve()
    files = [("file", ("a.docx", word_file("The flood damaged 450 homes.")))]
    files += [("sources", pair) for pair in EARLY.items()]
    path = f"drafts/{api.call('post', 'drafts/', files=files)['id']}/"
    [sentence] = ready(api, path)
    api.call("post", f"{path}sign/", json={"clock": api.call("get", path)["clock"]})

    def parts(site):
        reply = requests.get(f"{site.url}/api/{path}download.docx", headers=api.headers)
        with zipfile.ZipFile(io.BytesIO(reply.content)) as file:
            return {name: file.read(name) for name in file.namelist() if "comments" not in name}

    before = parts(first)
    first.run("backup", tmp_path / "all.zip")
    first.close()
    second.run("restore", tmp_path / "all.zip")
    second.serve()
    assert parts(second) == before and "word/media/image1.png" in before

    api.url = f"{second.url}/api/"
    edit = {"revision": 0, "text": sentence["conflicts"][0]["corrected"]}
    api.call("patch", f"{path}sentences/{sentence['id']}/", json=edit)
    assert ready(api, path)[0]["verdict"] == "supported"
