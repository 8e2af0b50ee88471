"""How often the intervals hold the truth, and how long results take.

    python -m benchmarks.results [DATA] [--quick] [--only coverage|timing]

Every judgment here is simulated. DATA, if given, adds the figures of the files in its judgments/ folder.
"""

import argparse
import json
import resource
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import NormalDist, median

import numpy as np

from tests.support.site import Site
from wherefrom.stats import intervals

LABELS = ("full_support", "partial_support", "no_support", "unclear")


def simulate(rng: np.random.Generator, ease: np.ndarray, rate: float, likeness: float) -> intervals.Tally:
    """Three annotators a sentence, who owe the share `likeness` of their leaning to the sentence itself."""
    noise = rng.standard_normal((len(ease), 3))
    leaning = np.sqrt(likeness) * ease[:, None] + np.sqrt(1 - likeness) * noise
    hits = (leaning < NormalDist().inv_cdf(rate)).sum(axis=1)
    return intervals.Tally(np.arange(len(ease)), hits, np.full(len(ease), 3))


def two_arms(
    rng: np.random.Generator, sentences: int, rates: tuple[float, float], paired: bool
) -> tuple[intervals.Tally, intervals.Tally]:
    ease, other = rng.standard_normal((2, sentences))
    first = simulate(rng, ease, rates[0], 0.7)
    if paired:
        return first, simulate(rng, 0.8 * ease + 0.6 * other, rates[1], 0.7)
    return first, simulate(rng, other, rates[1], 0.7)._replace(sentences=first.sentences + sentences)


def rate_coverage(sentences: int, rate: float, likeness: float, trials: int) -> tuple[float, float]:
    """Of our interval, and of Wilson's with every judgment taken as independent."""
    rng, held = np.random.default_rng(0), []
    for trial in range(trials):
        tally = simulate(rng, rng.standard_normal(sentences), rate, likeness)
        ours = intervals.rate_interval(tally, trial)
        held.append([i.low <= rate <= i.high for i in (ours, intervals.wilson(ours.value, 3 * sentences))])
    return tuple(np.mean(held, axis=0))


def differences(
    sentences: int, rates: tuple[float, float], paired: bool, trials: int
) -> list[intervals.Interval]:
    rng = np.random.default_rng(0)
    return [intervals.difference_interval(*two_arms(rng, sentences, rates, paired), t) for t in range(trials)]


def coverage(trials: int) -> None:
    print(f"| True rate | Annotators | 30 sentences | 100 sentences | Ignoring clusters, 30 |\n{'|---' * 5}|")
    for rate in (0.02, 0.1, 0.5):
        for likeness, name in ((0, "independent"), (0.6, "alike"), (0.95, "nearly unanimous")):
            (small, naive), (large, _) = (rate_coverage(n, rate, likeness, trials) for n in (30, 100))
            print(f"| {rate:.0%} | {name} | {small:.1%} | {large:.1%} | {naive:.1%} |")
    print("\n| True rates | Sentences | 30 sentences | 100 sentences | Items needed | Power there |")
    print("|---" * 6 + "|")
    for rates in ((0.6, 0.6), (0.75, 0.6), (0.13, 0.05)):
        for paired in (False, True):
            gap, cells = rates[0] - rates[1], []
            pilots = differences(30, rates, paired, trials)
            for found in (pilots, differences(100, rates, paired, trials)):
                cells.append(f"{np.mean([i.low <= gap <= i.high for i in found]):.1%}")
            if gap:
                needed = int(median(intervals.sentences_needed(pilot, 30, gap) for pilot in pilots))
                power = np.mean([i.low > 0 for i in differences(needed, rates, paired, trials)])
            cells += [str(needed), f"{power:.0%}"] if gap else ["", ""]
            design = "shared" if paired else "separate"
            print(f"| {rates[0]:.0%}, {rates[1]:.0%} | {design} | {' | '.join(cells)} |")


def write_study(path: Path, judgments: int) -> None:
    """Two arms that share sentences, 20 people in two groups, and three judgments an item."""
    rng = np.random.default_rng(judgments)
    with path.open("w") as file:
        file.write("item,arm,summary,eval_1,annotator,group,support,refute,codes,seconds\n")
        draws = zip(rng.choice(LABELS, judgments), rng.random(judgments) < 0.1, strict=True)
        for number, (support, refute) in enumerate(draws):
            sentence, arm, person = number // 6, number // 3 % 2, number % 20
            texts = f"Statement {sentence}.{' word' * 25},Source {arm}.{' word' * 75}"
            answer = f"{support},{'yes,PredE' if refute else 'no,'},{5 + number % 30}"
            file.write(f"s{sentence},arm{arm},{texts},p{person},group{person % 2},{answer}\n")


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
    for path in ["/api/studies/large0/results/", *(f"/results/large0/{page}" for page in pages), "/results/"]:
        measure(f"`{path}`", lambda path=path: fetch(path))


def timing(site: Site, judgments: int, copies: int) -> None:
    file = site.home.with_suffix(".csv")
    for name, size in [("small", 180), *((f"large{copy}", judgments) for copy in range(copies))]:
        write_study(file, size)
        site.run("study", "import", file, "--name", name, "--task", 2)
    print(f"\nA study of {judgments:,} judgments, among {judgments * copies:,}. Median of three.\n")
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
    parser.add_argument("--only", choices=["coverage", "timing"])
    options = parser.parse_args()
    if options.only != "timing":
        coverage(100 if options.quick else 1000)
    if options.only != "coverage":
        with tempfile.TemporaryDirectory() as folder:
            site = Site(Path(folder) / "home")
            timing(site, *((10_000, 1) if options.quick else (100_000, 10)))
            if options.data:
                published(site, options.data)


if __name__ == "__main__":
    main()
