"""Importing, assigning, watching and exporting studies, through a running server. All text is made up.

python -m benchmarks.studies [--quick] [--postgresql]
"""

import argparse
import csv
import io
import sqlite3
import statistics
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

import lxml.html
import requests

from tests.support.services import Postgres
from tests.support.site import PASSWORD, Site

WORDS = "river bridge flood council closed opened report people north morning damage crews road storm".split()  # noqa: SIM905
SMALL = 10_000
TEAM = [f"person{number}" for number in range(20)]
# Stands in for a million answers given one by one.
JUDGE_EVERYTHING = """
from django.db import connection
from annotate.models import Judgment, Study
from common.db import insert_rows
work = Study.objects.get(name="large").assignments
now = connection.ops.adapt_datetimefield_value(Study.objects.get(name="large").created_at)
ids = work.order_by("position", "annotator_id").values_list("pk", flat=True)
rows = ((pk, "unclear", pk % 10 == 0, "A remark." * (pk % 50 == 0), 20.5, now) for pk in ids)
insert_rows(Judgment, ("assignment", "support", "refute", "comment", "seconds", "judged_at"), rows)
work.update(state="done")
print(Study.objects.get(name="large").pk)
"""


def made_up_file(items: int, *, judged: bool = False) -> bytes:
    random, text = Random(0), io.StringIO()
    sentences = [" ".join(random.choices(WORDS, k=22)) for _ in range(1000)]
    writer = csv.writer(text)
    writer.writerow(["item", "arm", "summary", "eval_1", "eval_2", "eval_3", "annotator", "support"])
    for number in range(items):
        answer = (TEAM[number % len(TEAM)], "unclear") if judged else ("", "")
        writer.writerow([number, f"arm{number % 4}", *random.choices(sentences, k=4), *answer])
    return text.getvalue().encode()


def seconds(work: Callable[[], Any], times: int = 1) -> float:
    taken = []
    for _ in range(times):
        start = time.perf_counter()
        work()
        taken.append(time.perf_counter() - start)
    return statistics.median(taken)


def row(what: str, result: str, target: str = "") -> None:
    print(f"| {what} | {result} | {target} |", flush=True)


class Visitor(requests.Session):
    def __init__(self, site: Site, name: str) -> None:
        super().__init__()
        self.base, self.trust_env = site.url, False
        self.hooks["response"].append(lambda response, **_: response.raise_for_status())
        self.get("/login/")
        token = self.cookies["csrftoken"]
        self.post("/login/", {"username": name, "password": PASSWORD, "csrfmiddlewaretoken": token})
        self.headers["X-CSRFToken"] = self.cookies["csrftoken"]

    def request(self, method: Any, url: Any, *args: Any, **kwargs: Any) -> requests.Response:
        return super().request(method, self.base + url, *args, **kwargs)

    def import_study(self, name: str, data: bytes) -> None:
        self.post("/api/study-imports/", {"name": name, "task": 2}, files={"file": ("items.csv", data)})


def floors(folder: Path, data: bytes) -> tuple[float, float]:
    """The same rows into and out of one bare SQLite table, with nothing checked."""
    with closing(sqlite3.connect(folder / "floor.sqlite3")) as database:
        database.execute("CREATE TABLE rows (a, b, c, d, e, f, g, h)")

        def write() -> None:
            with database:
                database.execute("DELETE FROM rows")
                database.executemany(
                    "INSERT INTO rows VALUES (?,?,?,?,?,?,?,?)", csv.reader(io.StringIO(data.decode()))
                )

        def read() -> None:
            csv.writer(io.StringIO()).writerows(database.execute("SELECT * FROM rows"))

        return seconds(write, 5), seconds(read, 5)


def small_study(desk: Visitor, folder: Path) -> None:
    items, judged = made_up_file(SMALL), made_up_file(SMALL, judged=True)
    names = (f"items{number}" for number in range(5))
    floor_in, floor_out = floors(folder, judged)
    taken = seconds(lambda: desk.import_study(next(names), items), 5)
    row(f"Import {SMALL:,} items", f"{taken:.2f} s, {taken / floor_in:.1f} × a bare insert", "1.2 s")
    desk.import_study("judged", judged)
    assert desk.get("/api/studies/judged/export/").text.count("\n") == SMALL + 1
    taken = seconds(lambda: desk.get("/api/studies/judged/export/"), 5)
    row(f"Export {SMALL:,} judgments", f"{taken:.2f} s, {taken / floor_out:.1f} × a bare dump", "0.3 s")


@contextmanager
def judging(analyst: Visitor, what: str) -> Iterator[None]:
    """Times the block while an analyst submits the plain form ten times a second."""
    waits, over, address = [], threading.Event(), "/studies/items0/judge/"

    def judge() -> None:
        page = analyst.get(address)
        while not over.wait(0.1):
            form = next(form for form in lxml.html.fromstring(page.text).forms if "support" in form.inputs)
            start = time.perf_counter()
            page = analyst.post(address, dict(form.form_values()) | {"support": "unclear"})
            waits.append(time.perf_counter() - start)

    (thread := threading.Thread(target=judge)).start()
    start = time.perf_counter()
    try:
        yield
        assert thread.is_alive(), "The analyst met an error."
    finally:
        over.set()
        thread.join()
    row(
        what, f"{time.perf_counter() - start:.0f} s; an analyst's longest wait {max(waits):.2f} s", "wait 1 s"
    )


def slowest_page(desk: Visitor, study: str, judgments: int) -> None:
    filters = ["", "arm=arm3", "person=person7", "kind=late", "kind=refuted", "kind=commented&person=person7"]
    pages = ["change/", "assign/", "move/", "due/", "more/", "options/", "delete/"]
    pages += [f"items/?{query}" for query in filters]
    paths = ["/admin/", *(f"/admin/annotate/study/{study}/{page}" for page in pages)]
    paths += lxml.html.fromstring(desk.get("/admin/").text).xpath("//nav[@aria-label='Main']/a/@href")
    times = {path: seconds(partial(desk.get, path), 3) for path in paths}
    row(f"The study's page, {judgments:,} judgments", f"{1000 * times[paths[1]]:.0f} ms", "500 ms")
    slowest = max(times, key=times.__getitem__)
    row(f"Slowest of {len(paths)} admin pages", f"{1000 * times[slowest]:.0f} ms (`{slowest}`)", "500 ms")


def web_megabytes(server: int) -> float:
    """The private memory of the server's children."""
    children = Path(f"/proc/{server}/task/{server}/children").read_text().split()
    lines = (line for child in children for line in Path(f"/proc/{child}/status").read_text().splitlines())
    return sum(int(line.split()[1]) for line in lines if line.startswith("RssAnon")) / 1024


def large_export(desk: Visitor, server: int, judgments: int) -> None:
    before = peak = web_megabytes(server)
    start, first, lines = time.perf_counter(), 0.0, 0
    for piece in desk.get("/api/studies/large/export/", stream=True).iter_content(2**20):
        lines += piece.count(b"\n")
        if lines > 1 and not first:
            first = time.perf_counter() - start
        peak = max(peak, web_megabytes(server))
    assert lines == judgments + 1
    result = (
        f"first row {first:.2f} s, all {time.perf_counter() - start:.0f} s, memory +{peak - before:.0f} MB"
    )
    row(f"Export {judgments:,} judgments", result, "first byte 1 s, flat memory")


def measure(site: Site, folder: Path, items: int) -> None:
    site.add_user("desk", "coordinator")
    site.add_user("analyst")
    site.python(f"from accounts.actions import add_user\nfor name in {TEAM}: add_user(name, group='team')")
    server = site.serve()
    desk, analyst = Visitor(site, "desk"), Visitor(site, "analyst")
    print("| Measure | Result | Target |\n|---|---|---|")
    small_study(desk, folder)
    desk.post("/api/studies/items0/assign/", json={"to": ["analyst"], "overlap": 1})
    (folder / "large.csv").write_bytes(made_up_file(items))
    with judging(analyst, f"Import {items:,} items by command"):
        site.run("study", "import", folder / "large.csv", "--name", "large", "--task", 2)
    with judging(analyst, f"Assign them to {len(TEAM)} people, 4 an item"):
        site.run("study", "assign", "large", "--group", "team", "--overlap", 4)
    slowest_page(desk, site.python(JUDGE_EVERYTHING), 4 * items)
    large_export(desk, server.pid, 4 * items)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", help="not used: this benchmark makes its own text")
    parser.add_argument("--quick", action="store_true", help="40,000 judgments instead of 1,000,000")
    parser.add_argument("--postgresql", action="store_true", help="on a throwaway PostgreSQL, not SQLite")
    options = parser.parse_args()
    with ExitStack() as stack:
        folder, database = Path(stack.enter_context(tempfile.TemporaryDirectory())), ""
        if options.postgresql:
            stack.callback((postgres := Postgres()).remove)
            database = postgres.new_database()
        site = stack.enter_context(closing(Site(folder / "home", DATABASE_URL=database)))
        measure(site, folder, SMALL if options.quick else 250_000)


if __name__ == "__main__":
    main()
