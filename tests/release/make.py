"""Makes the files in `frozen/`. It runs on the released code only: see README.md."""

import csv
import io
import json
import sqlite3
import sys
import tempfile
import zipfile
from contextlib import closing
from pathlib import Path

import asking

from tests.summaries.chat_server import ChatServer
from tests.support.site import PASSWORD, ROOT, Site

FROZEN = Path(__file__).parent / "frozen"
LINES = (ROOT / "wherefrom/demo/sample/sample.jsonl").read_text().splitlines()
TOPICS = {topic["topic"]: topic for topic in map(json.loads, LINES)}
JUDGMENTS = """item,arm,summary,eval_1,annotator,group,support,refute,codes,comment
a,theirs,The levee broke on Monday.,The levee broke on Sunday.,ann,experts,no_support,yes,CircE,=the day
a,theirs,The levee broke on Monday.,The levee broke on Sunday.,visitor,guests,unclear,no,,
b,theirs,The café reopened.,"The café opened again, at last.",ann,experts,support,no,,
b,theirs,The café reopened.,"The café opened again, at last.",visitor,guests,support,no,,
"""
PRACTICE = """
from annotate.judging.practice import *
practice = start_round(User.objects.get(username="zoë"), Study.objects.get(name="teams"))
answer_example(practice, 0, "unclear", "no")
"""
# No worker runs now, so these stay queued. So few summaries would be scored at once, without a job.
WAITING = """
import io, json, sys
from django.test import Client
from jobs.models import Worker
from summaries.scoring import task
task.QUICK_SENTENCES = 0
token, upload = json.load(sys.stdin)
api = Client(headers={"Authorization": f"Token {token}", "Host": "localhost"})
file = io.BytesIO(upload.encode())
file.name = "outbreak.jsonl"
replies = [
    api.post("/api/imports/", {"dataset": "uploaded", "files": file}),
    api.post("/api/datasets/waiting/systems/", {"method": "extractive", "budget": "300"}),
    api.get("/api/datasets/scored/scores/?reference=reference"),
    api.post("/api/datasets/waiting/runs/", {"method": "fused"}, "application/json"),
    api.delete("/api/datasets/doomed/"),
]
assert [reply.status_code for reply in replies] == [202, 202, 202, 202, 204], [r.content for r in replies]
Worker.objects.all().delete()
"""


def jsonl(topics):
    return "\n".join(map(json.dumps, topics))


def shortened(name):
    """A topic with one document, whose opening and close stand as two systems' summaries."""
    topic = TOPICS[name]
    document = topic["documents"][0]
    parts = {"opening": document["text"][:500], "close": document["text"][-500:]}
    extra = [{"system": system, "text": text} for system, text in parts.items()]
    return topic | {"documents": [document], "summaries": topic["summaries"] + extra}


def add_datasets(desk):
    datasets = {
        "sample": [TOPICS[name] for name in ("flood", "wildfire", "threat-report")],
        "scored": [shortened(name) for name in ("flood", "port-strike", "outbreak")],
        "waiting": [shortened("shipwreck")],
        "doomed": [shortened("outbreak")],
    }
    for name, topics in datasets.items():
        desk.send("post", "imports/", data={"dataset": name}, files={"files": ("in.jsonl", jsonl(topics))})
        desk.ended_jobs()
    desk.post("datasets/sample/systems/", method="extractive", budget="500")
    desk.post("datasets/sample/systems/", method="hybrid", budget="500")
    desk.ended_jobs()
    desk.post("datasets/sample/runs/", method="fused")
    minilm = "sentence-transformers/all-MiniLM-L6-v2"
    desk.post("datasets/sample/runs/", method="embedding", name="minilm", model=minilm)
    desk.ended_jobs()
    desk.get("datasets/sample/scores/?reference=reference")


def add_imports(desk):
    """Sentence 1 of each summary has no row, and sentence 2 has rows but cites none of them."""
    rows = desk.table("datasets/sample/citations/?run=fused&raw=true")
    file = io.StringIO()
    writer = csv.DictWriter(file, rows[0])
    writer.writeheader()
    for row in rows:
        if row["system"] == "reference" and row["summary_sentence"] != "1":
            writer.writerow(row | {"cited": "no"} if row["summary_sentence"] == "2" else row)
    citations = {"file": ("citations.csv", file.getvalue())}
    desk.send("post", "datasets/sample/citations/", data={"name": "theirs"}, files=citations)
    judgments = {"file": ("judgments.csv", JUDGMENTS)}
    desk.send("post", "study-imports/", data={"name": "imported", "task": 1}, files=judgments)


def add_paste(callers):
    callers["coordinator"].put("reader/sample/access/", people=["ann"])
    topic = callers["coordinator"].get("datasets/sample/topics/")["results"][0]["id"]
    text = "The River Orrel broke through a levee. The mayor fled abroad."
    callers["ann"].post(f"reader/sample/topics/{topic}/paste/", text=text)


def answer(caller, shown, support, refute="no", **more):
    path = f"my/assignments/{shown['token']}/answer/"
    return caller.post(path, support=support, refute=refute, seconds=12.5, **more)["status"]


def add_teams_study(callers):
    desk, ann, bob, cy, dee = (callers[name] for name in ("coordinator", "ann", "bob", "cy", "dee"))
    arms = ["reference:fused", "reference:minilm", "extractive:fused"]
    desk.post("studies/", name="teams", dataset="sample", task=2, arms=arms, sample=4, seed=3, check_items=1)
    desk.post("studies/teams/assign/", groups=["experts"], overlap=3, due="2099-01-31")
    desk.post("studies/teams/assign/", groups=["crowd"], overlap=1)
    for shown in ann.work("teams"):
        answer(ann, shown, "full_support", submission=f"first-{shown['token']}")
    for number, shown in enumerate(bob.work("teams")):
        if number % 2:
            answer(bob, shown, "no_support", "yes", refuting=[1], comment='=1+1, "früher"\nzwei Zeilen')
        else:
            answer(bob, shown, "full_support")
    first, second, third, *_ = dee.work("teams")
    answer(dee, first, "unclear", submission="one")
    answer(dee, first, "partial_support", submission="two", replaces="one")
    assert answer(dee, first, "no_support", submission="other tab", replaces="one") == "late"
    answer(dee, second, "full_support")
    dee.send("post", f"my/assignments/{third['token']}/skip/")

    done, taken, *_ = cy.work("teams")
    answer(cy, done, "partial_support")
    desk.post("studies/teams/move/", person="cy", groups=["crowd"])
    assert answer(cy, taken, "unclear") == "late"

    refuted = desk.get("studies/teams/refutations/")["results"]
    coding = {"codes": ["EntE", "CircE"], "tags": ["time_shift"], "evals": [1], "note": "An early count."}
    desk.put(f"studies/teams/refutations/{refuted[0]['id']}/", **coding)
    desk.put(f"studies/teams/refutations/{refuted[1]['id']}/", codes=["NE"])
    for case, note in [(refuted[0], "This stands."), (refuted[2], "An answer was revised afterwards.")]:
        desk.put(f"studies/teams/disagreements/{case['id']}/", support="no_support", refute=True, note=note)
    texts = refuted[2]["summary"], refuted[2]["evals"]
    revised = next(shown for shown in ann.work("teams") if (shown["summary"], shown["evals"]) == texts)
    answer(ann, revised, "partial_support")


def add_closed_study(callers):
    desk, ann = callers["coordinator"], callers["ann"]
    desk.post("studies/", name="closed", dataset="sample", task=1, arms=["reference:theirs"], sample=6)
    desk.post("studies/closed/assign/", to=["ann"], overlap=1)
    *early, last = ann.work("closed")
    for shown in early:
        answer(ann, shown, "support")
    desk.post("studies/closed/state/", verb="close")
    assert answer(ann, last, "no_support") == "late"


def fill(site):
    people = {"coordinator": ("coordinator", "")} | {n: ("analyst", g) for n, g in asking.ANALYSTS.items()}
    code = "from accounts.actions import *; import json\n"
    code += (
        f"print(json.dumps({{n: issue_token(add_user(n, *r, {PASSWORD!r})) for n, r in {people}.items()}}))"
    )
    tokens = json.loads(site.python(code))
    callers = {name: asking.Caller(site, token) for name, token in tokens.items()}
    desk = callers["coordinator"]
    site.serve()
    add_datasets(desk)
    add_imports(desk)
    add_paste(callers)
    add_teams_study(callers)
    add_closed_study(callers)
    desk.post("users/", name="newcomer", role="analyst")
    desk.post("users/newcomer/invitation/")
    assert {job["state"] for job in desk.ended_jobs()} == {"done"}, desk.ended_jobs()
    site.close()
    site.python(PRACTICE)
    given = json.dumps([tokens["coordinator"], jsonl([shortened("outbreak")])])
    site.run("shell", "--no-imports", "-c", WAITING, input=given)
    return tokens, callers


def freeze(site):
    site.run("backup", FROZEN / "backup.zip")
    with closing(sqlite3.connect(site.home / "wherefrom.sqlite3")) as database:
        database.execute("VACUUM")
    with zipfile.ZipFile(FROZEN / "home.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for path in [
            site.home / "wherefrom.sqlite3",
            site.home / "secret-key",
            *site.home.glob("uploads/*/*"),
        ]:
            archive.write(path, path.relative_to(site.home))


def record(site, tokens, callers):
    desk = callers["coordinator"]
    site.serve()
    assert {job["state"] for job in desk.ended_jobs()} == {"done"}, desk.ended_jobs()
    with zipfile.ZipFile(FROZEN / "exports.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("exports.json", json.dumps({path: desk.table(path) for path in asking.EXPORTS}))
    pins = {
        "password": PASSWORD,
        "tokens": tokens,
        "scores": asking.scores(desk),
        "studies": asking.seeded_studies(callers),
        "routes": asking.routes(desk),
    }
    (FROZEN / "pins.json").write_text(json.dumps(pins, indent=1, ensure_ascii=False) + "\n")


if __name__ == "__main__":
    FROZEN.mkdir(exist_ok=True)
    chat = ChatServer()
    with tempfile.TemporaryDirectory() as folder:
        site = Site(Path(folder) / "home", **chat.environment)
        try:
            tokens, callers = fill(site)
            freeze(site)
            record(site, tokens, callers)
        finally:
            site.close()
            print(site.log.read_text(), file=sys.stderr)
