"""What the first release stored opens whole, and what it computed is still computed. See README.md."""

import json
import sqlite3
import uuid
import zipfile
from contextlib import closing
from datetime import UTC, date, datetime
from pathlib import Path

import psycopg
import pytest
import requests

from tests.release import asking
from tests.support.site import Site

FROZEN = Path(__file__).parent / "frozen"
PINS = json.loads((FROZEN / "pins.json").read_text())
DATABASE = "wherefrom.sqlite3"
NOT_OURS = ("sqlite_", "django_", "auth_", "axes_")
# Columns whose values a migration rewrites on purpose. The waiting jobs show that these still work.
REWRITTEN = {"annotate_team": {"newest_item_id"}, "jobs_job": {"task", "key", "params", "next_path"}}


def unpack_home(folder):
    with zipfile.ZipFile(FROZEN / "home.zip") as archive:
        archive.extractall(folder)
    return folder


def connect(site):
    if url := site.environment["DATABASE_URL"]:
        return closing(psycopg.connect(url))
    return closing(sqlite3.connect(site.home / DATABASE))


def read_rows(database, table):
    cursor = database.execute(f'SELECT * FROM "{table}"')
    columns = [column[0] for column in cursor.description]
    return {row["id"]: row for row in (dict(zip(columns, cells, strict=True)) for cells in cursor)}


def comparable(value):
    """One form for a value, whichever database holds it."""
    match value:
        case datetime():
            return str(value.astimezone(UTC).replace(tzinfo=None))
        case date():
            return str(value)
        case uuid.UUID():
            return value.hex
    return value


def is_kept(old, new):
    """SQLite holds JSON as text, and PostgreSQL gives it parsed."""
    new = comparable(new)
    return old == new or (
        isinstance(old, str) and isinstance(new, dict | list | int) and json.loads(old) == new
    )


def lost_from(site, released):
    with connect(site) as database:
        for table, rows in released.items():
            found = read_rows(database, table) if rows else {}
            for pk, row in rows.items():
                if pk not in found:
                    yield f"{table} {pk} is gone"
                    continue
                for column in row.keys() - REWRITTEN.get(table, set()):
                    if not is_kept(row[column], new := found[pk].get(column, "no such column")):
                        yield f"{table} {pk}, {column}: {row[column]!r:.200} became {new!r:.200}"


def without_pastes(tables):
    """A migration makes drafts of these rows. `test_a_paste_has_become_a_draft` shows that they are whole."""

    def take_out(table, column, values):
        gone = {pk for pk, row in tables[table].items() if row[column] in values}
        tables[table] = {pk: row for pk, row in tables[table].items() if pk not in gone}
        return gone

    del tables["reader_paste"]
    summaries = take_out("summaries_summary", "system_id", take_out("summaries_system", "method", ["pasted"]))
    sentences = take_out("summaries_summarysentence", "summary_id", summaries)
    take_out("attribution_run", "name", ["pasted: fused 1"])
    for table in ("attribution_assessment", "attribution_citation"):
        take_out(table, "summary_sentence_id", sentences)
    return tables


def within(old, new):
    """`new` without the keys that it has gained."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {key: within(old[key], new[key]) for key in old if key in new}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return list(map(within, old, new))
    return old if isinstance(old, float) and new == pytest.approx(old, abs=1e-9) else new


def serve(site):
    site.serve()
    return {name: asking.Caller(site, token) for name, token in PINS["tokens"].items()}


def check_exports(desk):
    exports = json.loads(zipfile.Path(FROZEN / "exports.zip", "exports.json").read_text())
    assert list(exports) == asking.EXPORTS
    for path, rows in exports.items():
        assert within(rows, desk.table(path)) == rows, path


def check_password(site, name):
    with requests.Session() as browser:
        browser.get(f"{site.url}/login/")
        form = {"username": name, "password": PINS["password"]}
        browser.post(f"{site.url}/login/", form | {"csrfmiddlewaretoken": browser.cookies["csrftoken"]})
        assert browser.get(f"{site.url}/api/my/studies/").status_code == 200


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    """Each table's rows as the release left them."""
    with closing(sqlite3.connect(unpack_home(tmp_path_factory.mktemp("released")) / DATABASE)) as database:
        tables = [name for (name,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
        rows = {table: read_rows(database, table) for table in tables if not table.startswith(NOT_OURS)}
    return without_pastes(rows)


@pytest.fixture(scope="module")
def upgraded(tmp_path_factory, released):
    """The released home, served by today's code, with what had been lost before its worker started."""
    site = Site(unpack_home(tmp_path_factory.mktemp("upgraded") / "home"))
    try:
        site.run("export", "summaries", "sample")
        lost = list(lost_from(site, released))
        yield site, serve(site), lost
    finally:
        site.close()


def test_the_home_opens_with_every_row(upgraded, released):
    site, callers, lost = upgraded
    assert {row["status"] for row in released["annotate_judgment"].values()} == {
        "current",
        "superseded",
        "late",
    }
    assert lost == []
    check_exports(callers["coordinator"])
    check_password(site, "zoë")


def test_a_paste_has_become_a_draft(upgraded):
    ann = upgraded[1]["ann"]
    # She is judging a study of the dataset, so the coordinator reads it.
    desk = upgraded[1]["coordinator"]
    [draft] = ann.get("drafts/")["results"]
    assert (draft["owner"], draft["changed_at"][:16]) == ("ann", "2027-01-05T18:31")
    topic = desk.get("reader/sample/topics/")["results"][0]["id"]
    reading = desk.get(f"reader/sample/topics/{topic}/?system=pasted: summaries&number=0")
    levee, mayor = reading["sentences"]
    assert (levee["text"], mayor["text"]) == (
        "The River Orrel broke through a levee.",
        "The mayor fled abroad.",
    )
    assert levee["citations"][0]["text"].startswith("The River Orrel broke through a levee above Tessbury")
    assert reading["job"] is None and levee["citations"][0]["score"] == pytest.approx(0.7315, abs=1e-4)
    desk.get(f"drafts/{draft['id']}/")
    desk.ended_jobs()
    assert desk.get(f"drafts/{draft['id']}/sentences/")["results"][0]["verdict"] == "supported"


def test_the_waiting_jobs_run_to_their_end(upgraded, released):
    site, callers, _ = upgraded
    desk = callers["coordinator"]
    waiting = [pk for pk, job in released["jobs_job"].items() if job["state"] == "queued"]
    jobs = {job["id"]: (job["state"], job["error"]) for job in desk.ended_jobs()}
    assert [jobs[pk] for pk in waiting] == [("done", "")] * 5

    assert desk.get("datasets/uploaded/")["documents"] == 1
    assert desk.get("datasets/waiting/systems/extractive/")["summaries"] == 1
    assert "reference" in {row["system"] for row in desk.table("datasets/waiting/citations/?run=fused")}
    with connect(site) as database:
        names = {row["name"] for row in read_rows(database, "corpus_dataset").values()}
    assert names == {"sample", "scored", "waiting", "uploaded"}


def test_rouge_and_smart_are_unchanged(upgraded):
    """The release stored no score for this dataset, so today's code works them out."""
    desk = upgraded[1]["coordinator"]
    desk.ended_jobs()
    assert within(PINS["scores"], asking.scores(desk)) == PINS["scores"]


def test_a_seed_gives_the_same_items_in_the_same_orders(upgraded):
    assert asking.seeded_studies(upgraded[1]) == PINS["studies"]


def test_every_released_route_exists(upgraded):
    assert set(PINS["routes"]) - set(asking.routes(upgraded[1]["coordinator"])) == set()


@pytest.mark.slow
def test_the_backup_restores_on_sqlite(site, released):
    site.run("restore", FROZEN / "backup.zip")
    assert list(lost_from(site, released)) == []


def test_the_backup_restores_on_postgresql(new_site, postgres, released):
    site = new_site(DATABASE_URL=postgres.new_database())
    site.run("restore", FROZEN / "backup.zip")
    assert list(lost_from(site, released)) == []

    with connect(site) as database:
        # Loading the models a second time would only cost time.
        database.execute("DELETE FROM jobs_step USING jobs_job j WHERE job_id = j.id AND j.queue = 'gpu'")
        database.execute("DELETE FROM jobs_job WHERE queue = 'gpu' AND state = 'queued'")
        database.commit()
    desk = serve(site)["coordinator"]
    check_exports(desk)
    check_password(site, "coordinator")
    # A backup leaves out uploaded files.
    undone = [(job["title"], job["state"]) for job in desk.ended_jobs() if job["state"] != "done"]
    assert undone == [("Import outbreak.jsonl into uploaded", "failed")]
