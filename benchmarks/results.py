"""How long results take.

    python -m benchmarks.results [DATA] [--quick]

Every judgment here is simulated. DATA, if given, adds the figures of the files in its judgments/ folder.
"""

import argparse
import json
import resource
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

from tests.support.site import Site

LABELS = ("full_support", "partial_support", "no_support", "unclear")


def write_study(path: Path, judgments: int, arms: int = 2) -> None:
    """Arms that share sentences on 40 topics, 20 people in two groups, and three judgments an item."""
    rng = np.random.default_rng(judgments)
    with path.open("w") as file:
        file.write("item,topic,arm,summary,eval_1,annotator,group,support,refute,codes,seconds\n")
        draws = zip(rng.choice(LABELS, judgments), rng.random(judgments) < 0.1, strict=True)
        for number, (support, refute) in enumerate(draws):
            sentence, arm, person = number // (3 * arms), number // 3 % arms, number % 20
            texts = f"Statement {sentence}.{' word' * 25},Source {arm}.{' word' * 75}"
            answer = f"{support},{'yes,PredE' if refute else 'no,'},{5 + number % 30}"
            file.write(
                f"s{sentence},t{sentence % 40},arm{arm},{texts},p{person},group{person % 2},{answer}\n"
            )


def measure(name: str, work: Callable[[], object]) -> None:
    def clocks() -> np.ndarray:
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        return np.array([time.perf_counter(), time.process_time() + children.ru_utime + children.ru_stime])

    work()
    runs = []
    for _ in range(3):
        start = clocks()
        work()
        runs.append(clocks() - start)
    wall, cpu = np.median(runs, axis=0)
    print(f"| {name} | {wall:.2f} | {cpu:.2f} |", flush=True)


def requests() -> None:
    """Runs inside the throwaway site, so that CPU time is the server's own."""
    from django.test import Client

    from accounts.actions import add_user

    client = Client(headers={"host": "localhost"})
    client.force_login(add_user("lead", "coordinator"), "django.contrib.auth.backends.ModelBackend")

    def fetch(path: str) -> None:
        assert client.get(path).status_code == 200, path

    pages = ["", "annotators/", "refutations/", "disagreements/", "methods/", "support.svg", "report.html"]
    paths = ["/api/studies/large0/results/", *(f"/results/large0/{page}" for page in pages), "/results/"]
    for path in [*paths, "/api/studies/wide/results/", "/results/wide/"]:
        measure(f"`{path}`", lambda path=path: fetch(path))


def timing(site: Site, judgments: int, copies: int) -> None:
    file = site.home.with_suffix(".csv")
    studies = [
        ("small", 180, 2),
        ("wide", 18_000, 200),
        *((f"large{n}", judgments, 2) for n in range(copies)),
    ]
    for name, size, arms in studies:
        write_study(file, size, arms)
        site.run("study", "import", file, "--name", name, "--task", 2)
    print(
        f"\nA study of {judgments:,} judgments, among {judgments * copies:,}.",
        "`wide` has 200 arms. Median of three.\n",
    )
    print("| Through | Seconds | CPU seconds |\n|---|---|---|")
    measure("`wherefrom results`, 180 judgments", lambda: site.run("results", "small"))
    measure("`wherefrom results --json`", lambda: site.run("results", "large0", "--json"))
    print(site.python("from benchmarks.results import requests; requests()"))


def published(site: Site, data: Path) -> None:
    print(
        f"\n| File | Alpha | Fleiss | Refuted: rate, items | Semantic, content, additional |\n{'|---' * 5}|"
    )
    for name, task in (("qags-xsum", 1), ("paper-tac2011", 2)):
        site.run("study", "import", data / "judgments" / f"{name}.csv", "--name", name, "--task", task)
        found = json.loads(site.run("results", name, "--json").stdout)
        arms = [
            f"{n} {arm['refute']['rate']:.1%}, {arm['refuted_items']}" for n, arm in found["arms"].items()
        ]
        support, kinds = found["agreement"]["support"], ", ".join(map(str, found["typology"].values()))
        print(f"| {name} | {support['alpha']:.4f} | {support['fleiss']:.4f} | {'; '.join(arms)} | {kinds} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path)
    parser.add_argument("--quick", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        site = Site(Path(folder) / "home")
        timing(site, *((10_000, 1) if options.quick else (100_000, 10)))
        if options.data:
            published(site, options.data)


if __name__ == "__main__":
    main()
