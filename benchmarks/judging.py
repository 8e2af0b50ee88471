"""What a judgment costs the server, how many it takes a second, and how the page feels in Chromium.

python -m benchmarks.judging [DATA] [--quick] [--postgresql]

Sentences come from DATA/gold/news.jsonl, or are made up without it. Server CPU is read from /proc (Linux).
"""

import argparse
import csv
import gzip
import io
import json
import os
import re
import secrets
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from http.client import HTTPConnection
from itertools import pairwise
from pathlib import Path
from random import Random
from urllib.parse import urlencode

from playwright.sync_api import sync_playwright

from benchmarks.studies import TEAM, WORDS, Visitor, row
from tests.support.browsing import log_in
from tests.support.services import Postgres, is_listening, program, wait_for
from tests.support.site import Site

JUDGE = "/studies/timed/judge/"
SET_UP = """
from pathlib import Path
from annotate.actions.assigning import assign
from annotate.actions.importing import import_study
from annotate.models import Judgment
from common.db import insert_rows
from tests.annotate.factories import make_people

def study(name, file, people):
    made = import_study(Path(file).read_bytes(), "items.csv", name=name, task=2).study
    assign(made, make_people(*people), len(people))
    return made.assignments.order_by("pk")

done = study("timed", {items!r}, {team!r}).filter(position__lt={done})
insert_rows(Judgment, ("assignment", "support"), [(row.pk, "unclear") for row in done.only("pk")])
done.update(state="done")
print(*study("floor", {spare!r}, {team!r}).values_list("pk", flat=True))
"""
# From the key's own time stamp until the frame that shows the next item has been drawn.
TIME_KEYS = """
window.delays = [];
addEventListener("keydown", ({ key, timeStamp }) => {
  if (key !== "Enter") return;
  const number = document.getElementById("number"), old = number.textContent;
  const look = () => requestAnimationFrame(() => number.textContent === old || !number.textContent
    ? look() : setTimeout(() => delays.push(performance.now() - timeStamp)));
  look();
}, true);
"""


class Analyst:
    """Sends what a browser would, through a client light enough to leave the cores to the server."""

    def __init__(self, site: Site, name: str) -> None:
        self.cookies = dict(Visitor(site, name).cookies)
        self.headers = {
            "X-CSRFToken": self.cookies["csrftoken"],
            "Accept-Encoding": "gzip",
            "Content-Type": "application/x-www-form-urlencoded",
        }
        self.port = site.port

    def begin(self) -> None:
        self.connection = HTTPConnection("127.0.0.1", self.port)
        self.page = self.ask(JUDGE)
        self.owner = json.loads(self.ask("/studies/outbox/"))["owner"]
        self.ahead: list[str] = []

    def ask(self, address: str, **fields: object) -> str:
        self.headers["Cookie"] = "; ".join(map("=".join, self.cookies.items()))
        self.connection.request("POST" if fields else "GET", address, urlencode(fields), self.headers)
        response = self.connection.getresponse()
        for cookie in response.headers.get_all("Set-Cookie", []):
            name, _, value = cookie.partition(";")[0].partition("=")
            self.cookies[name] = value
        body = response.read()
        text = (gzip.decompress(body) if response.headers["Content-Encoding"] else body).decode()
        assert response.status in (200, 302), (address, response.status)
        return self.ask(response.headers["Location"]) if response.status == 302 else text

    def scripted(self) -> None:
        if len(self.ahead) < 12:
            reply = json.loads(self.ask(f"/studies/timed/items/?held={'+'.join(self.ahead)}"))
            self.ahead += [item["token"] for item in reply["items"]]
        answer = {"support": "unclear", "refute": "no", "seconds": 9, "submission": secrets.token_hex(12)}
        receipt = self.ask(
            "/studies/outbox/", owner=self.owner, item=self.ahead.pop(0), replaces="", **answer
        )
        assert not json.loads(receipt)["late"]

    def plain(self) -> None:
        hidden = dict(re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', self.page))
        self.page = self.ask(JUDGE, **hidden, support="unclear", refute="no")
        assert hidden["item"] not in self.page.partition('name="item"')[2][:40]


class Installation:
    def __init__(self, site: Site, sentences: list[str], done: int, spare: int) -> None:
        """`done` and `spare` count each analyst's items: those judged already, and those left to time."""
        self.site, self.judgments = site, done * len(TEAM)
        files = {"items": done + 5 * spare, "spare": spare + 1}
        paths = {name: str(site.home.with_suffix(f".{name}.csv")) for name in files}
        for name, count in files.items():
            Path(paths[name]).write_text(items_file(sentences, count), "utf-8")
        self.floor_ids = iter(site.python(SET_UP.format(team=TEAM, done=done, **paths)).split())
        command = [sys.executable, "-m", "benchmarks.judging_floor", str(site.port)]
        self.server = subprocess.Popen(
            command, env=site.environment, stderr=subprocess.DEVNULL, start_new_session=True
        )
        site.processes.append(self.server)
        wait_for(lambda: is_listening(site.port))
        self.team = [Analyst(site, name) for name in TEAM]

    def floor(self, analyst: Analyst) -> None:
        analyst.ask("/floor/", assignment=next(self.floor_ids), support="unclear")

    def cpu_seconds(self) -> float:
        """Of every process of the web server. PostgreSQL's own are not among them."""
        children = Path(f"/proc/{self.server.pid}/task/{self.server.pid}/children").read_text().split()
        stats = [Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split() for pid in children]
        return sum(int(stat[11]) + int(stat[12]) for stat in stats) / os.sysconf("SC_CLK_TCK")

    def cost(self, judge: Callable[[Analyst], None], analyst: Analyst, count: int) -> float:
        analyst.begin()
        judge(analyst)
        start = self.cpu_seconds()
        for _ in range(count):
            judge(analyst)
        return 1000 * (self.cpu_seconds() - start) / count

    def rush(self, judge: Callable[[Analyst], None], each: int) -> str:
        def work(analyst: Analyst) -> list[float]:
            times = [time.perf_counter()]
            for _ in range(each):
                judge(analyst)
                times.append(time.perf_counter())
            return [after - before for before, after in pairwise(times)]

        for analyst in self.team:
            analyst.begin()
        start, cpu = time.perf_counter(), self.cpu_seconds()
        with ThreadPoolExecutor(len(self.team)) as pool:
            waits = [wait for theirs in pool.map(work, self.team) for wait in theirs]
        rate = len(waits) / (time.perf_counter() - start)
        cost = 1000 * (self.cpu_seconds() - cpu) / len(waits)
        return f"{rate:.0f} a second, p95 {1000 * p95(waits):.0f} ms, no error, {cost:.1f} ms of CPU each"


def p95(values: list[float]) -> float:
    return statistics.quantiles(values, n=20)[-1]


def read_sentences(data: Path | None) -> list[str]:
    if not data:
        return [" ".join(Random(number).choices(WORDS, k=22)) for number in range(1000)]
    topics = map(json.loads, (data / "gold" / "news.jsonl").read_text("utf-8").splitlines())
    found = [text for topic in topics for document in topic["documents"] for text in document["sentences"]]
    # Cited sentences run longer than the rest, so the shorter half is left out.
    return sorted(found, key=len)[len(found) // 2 :]


def items_file(sentences: list[str], count: int) -> str:
    random, text = Random(0), io.StringIO()
    rows = ([number, *random.sample(sentences, 4)] for number in range(count))
    csv.writer(text).writerows([["item", "summary", "eval_1", "eval_2", "eval_3"], *rows])
    return text.getvalue()


def server_costs(installations: list[Installation], rounds: int, count: int) -> None:
    """The kinds take turns, so that a noisy moment falls on all alike."""
    costs = defaultdict(list)
    for turn in range(rounds):
        for one in installations:
            kinds = {"floor": one.floor, "scripted page": Analyst.scripted, "plain form": Analyst.plain}
            for kind, judge in kinds.items():
                costs[one, kind].append(one.cost(judge, one.team[turn], count))
    for (one, kind), values in costs.items():
        cost, floor = statistics.median(values), statistics.median(costs[one, "floor"])
        what = f"Server CPU a judgment, {kind}, {one.judgments:,} stored"
        target = {"scripted page": "8 ms", "plain form": "12 ms"}.get(kind, "")
        row(what, f"{cost:.1f} ms, {cost / floor:.1f} × the floor", target)


def in_chromium(site: Site, count: int) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program("chromium", "chromium"))
        for name, latency in ((TEAM[-1], 0), (TEAM[-2], 200)):
            page = browser.new_page(viewport={"width": 1366, "height": 768})
            log_in(page, site.url, name)
            network, sizes, fitting = page.context.new_cdp_session(page), [], 0
            network.send("Network.enable")
            network.send("Network.clearBrowserCache")
            link = {"offline": False, "latency": latency, "downloadThroughput": -1, "uploadThroughput": -1}
            network.send("Network.emulateNetworkConditions", link)
            network.on(
                "Network.loadingFinished", lambda event, to=sizes: to.append(event["encodedDataLength"])
            )
            page.goto(site.url + JUDGE, wait_until="networkidle")
            first_load = sum(sizes)
            page.evaluate(TIME_KEYS)
            for _ in range(count):
                page.keyboard.type("1r")
                fitting += page.evaluate("document.documentElement.scrollHeight <= innerHeight")
                page.wait_for_timeout(100)
                page.keyboard.press("Enter")
                page.wait_for_timeout(100)
            delays = page.evaluate("delays")
            result = f"median {statistics.median(delays):.0f} ms, p95 {p95(delays):.0f} ms"
            row(f"Submit key to next item drawn, {latency} ms link", result, "30 ms")
        row("First load, with the items ahead", f"{first_load / 1000:.0f} kB", "100 kB")
        row("Items that fit 1366×768 with both questions", f"{fitting} of {count}", "all")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path)
    parser.add_argument("--quick", action="store_true")
    parser.add_argument("--postgresql", action="store_true")
    options = parser.parse_args()
    most, rounds, count = (1000, 3, 40) if options.quick else (50_000, 7, 100)
    sentences, installations = read_sentences(options.data), []
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        if postgres := Postgres() if options.postgresql else None:
            stack.callback(postgres.remove)
        for done in (50, most):
            site = Site(Path(folder, f"home{done}"), DATABASE_URL=postgres.new_database() if postgres else "")
            stack.callback(site.close)
            installations.append(Installation(site, sentences, done, count))
        print("| Judging | Result | Target |\n|---|---|---|")
        server_costs(installations, rounds, count)
        for one in installations:
            for kind, judge in (("scripted page", Analyst.scripted), ("plain form", Analyst.plain)):
                target = "150, p95 200 ms" if judge is Analyst.scripted else ""
                row(
                    f"20 analysts without pause, {kind}, {one.judgments:,} stored",
                    one.rush(judge, count),
                    target,
                )
        in_chromium(installations[0].site, count)


if __name__ == "__main__":
    main()
