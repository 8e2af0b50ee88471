"""How often the intervals hold the truth, and how often equal arms are found to differ.

    python -m benchmarks.intervals [--trials N]

Every judgment here is simulated. An annotator's leaning on a sentence is normal, and owes one share of its
variance to the topic and another to the sentence.
"""

import argparse
from collections.abc import Callable, Iterable
from itertools import chain, combinations
from statistics import NormalDist, median
from typing import NamedTuple

import numpy as np

from wherefrom.stats import estimates
from wherefrom.stats.estimates import Clustering, Estimate, Interval


class Simulation(NamedTuple):
    sentences: int
    # None gives each sentence a topic of its own, and hides topics from the estimate.
    topics: int | None = None
    by_topic: float = 0
    by_sentence: float = 0.5
    # Some topics get many more sentences than others.
    uneven: bool = False

    def __str__(self) -> str:
        return (
            f"{self.sentences} in {self.topics}{' uneven' * self.uneven}"
            if self.topics
            else str(self.sentences)
        )

    def topic_ids(self) -> np.ndarray:
        places = np.arange(self.sentences) / self.sentences
        return (places ** (2 if self.uneven else 1) * (self.topics or self.sentences) + 1e-9).astype(int)


def arms(
    rng: np.random.Generator,
    design: Simulation,
    rates: Iterable[float],
    paired: bool = False,
    *,
    blind: bool = False,
) -> list[Estimate]:
    """Three annotators a sentence. Arms share half of a topic's effect and, if paired, of a sentence's."""
    topics, size = design.topic_ids(), design.sentences
    shared_topic, shared_sentence = rng.standard_normal((2, size))
    found = []
    for place, truth in enumerate(rates):
        own_topic, own_sentence = rng.standard_normal((2, size))
        ease = np.sqrt(design.by_topic / 2) * (shared_topic + own_topic)[topics]
        ease += np.sqrt(design.by_sentence) * (
            (shared_sentence + own_sentence) / 2**0.5 if paired else own_sentence
        )
        noise = np.sqrt(1 - design.by_topic - design.by_sentence) * rng.standard_normal((size, 3))
        hits = (ease[:, None] + noise < NormalDist().inv_cdf(truth)).sum(axis=1)
        sentences = np.arange(size) + (0 if paired else place * size)
        clustering = Clustering(sentences, topics if design.topics and not blind else None)
        found.append(estimates.rate(hits, np.full(size, 3), clustering))
    return found


def repeated(trials: int, draw: Callable[[np.random.Generator], Estimate]) -> list[Interval]:
    rng = np.random.default_rng(0)
    return [draw(rng).interval for _ in range(trials)]


def held(found: list[Interval], truth: float) -> float:
    return float(np.mean([each.low <= truth <= each.high for each in found]))


def rate_coverage(design: Simulation, truth: float, trials: int, *, blind: bool = False) -> float:
    return held(repeated(trials, lambda rng: arms(rng, design, [truth], blind=blind)[0]), truth)


def gaps(design: Simulation, rates: tuple[float, float], paired: bool, trials: int) -> list[Interval]:
    return repeated(trials, lambda rng: estimates.difference(*arms(rng, design, rates, paired)))


def all_statements_coverage(design: Simulation, cited: float, supported: float, trials: int) -> float:
    """Topics that are easy to support are also cited more. The dataset has five times the sentences drawn."""
    topics = np.repeat(design.topic_ids(), 5)
    bars = NormalDist().inv_cdf(cited), NormalDist().inv_cdf(supported)

    def statements(rng: np.random.Generator, topics: np.ndarray) -> np.ndarray:
        ease = np.sqrt(design.by_topic) * rng.standard_normal(len(topics))[topics]
        return np.array(
            [ease + np.sqrt(1 - design.by_topic) * rng.standard_normal(len(topics)) < bar for bar in bars]
        )

    def draw(rng: np.random.Generator) -> Estimate:
        has_source, holds = statements(rng, topics)
        ids, ones = np.arange(len(topics)), np.ones(len(topics))
        judged = has_source & (ids % 5 == 0)
        share = estimates.rate(has_source, ones, Clustering(-1 - ids, topics))
        return estimates.product(
            share, estimates.rate(holds[judged], ones[judged], Clustering(ids[judged], topics[judged]))
        )

    truth = statements(np.random.default_rng(1), np.arange(10**6)).all(axis=0).mean()
    return held(repeated(trials, draw), truth)


def false_findings(design: Simulation, count: int, trials: int) -> tuple[float, float]:
    """How often equal arms differ on either measure, with the allowance for comparisons and without."""
    rng, comparisons = np.random.default_rng(0), estimates.comparisons_among(count, 2)
    found = []
    for _ in range(trials):
        pairs = [pair for truth in (0.6, 0.1) for pair in combinations(arms(rng, design, [truth] * count), 2)]
        differences = [estimates.difference(*pair) for pair in pairs]
        found.append([any(each.among(n).leaves_out_zero for each in differences) for n in (comparisons, 1)])
    allowed, plain = np.mean(found, axis=0)
    return allowed, plain


def table(headings: Iterable[object], rows: Iterable[Iterable[object]]) -> None:
    headings = list(headings)
    for cells in chain([headings, ["---"] * len(headings)], rows):
        shown = (f"{cell:.1%}" if isinstance(cell, float) else str(cell) for cell in cells)
        print(f"| {' | '.join(shown)} |", flush=True)
    print(flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=2000)
    trials = parser.parse_args().trials
    sizes = [
        Simulation(30),
        Simulation(30, 10),
        Simulation(100, 3),
        Simulation(100, 5),
        Simulation(100, 20),
        Simulation(300, 10, uneven=True),
    ]

    def designs(by_topic: float) -> list[Simulation]:
        return [size._replace(by_topic=by_topic) for size in sizes]

    table(
        ["True rate", "Owed to topic", *sizes, "100 in 5, ignoring topics"],
        (
            [
                f"{truth:.0%}",
                f"{share:.0%}",
                *(rate_coverage(design, truth, trials) for design in designs(share)),
                rate_coverage(designs(share)[3], truth, trials, blind=True),
            ]
            for truth in (0.02, 0.1, 0.5)
            for share in (0, 0.15, 0.4)
        ),
    )
    rows: list[list[object]] = [
        [
            f"{a:.0%} against {b:.0%}, {'shared' if paired else 'separate'} sentences",
            *(held(gaps(design, (a, b), paired, trials), a - b) for design in designs(0.3)),
        ]
        for a, b in ((0.6, 0.6), (0.75, 0.6), (0.13, 0.05))
        for paired in (False, True)
    ]
    rows.append(
        ["All statements: 70% cited", *(all_statements_coverage(d, 0.7, 0.8, trials) for d in designs(0.3))]
    )
    table(["Figure", *sizes], rows)
    table(
        ["Equal arms", "A difference is shown", "Without the allowance"],
        ([count, *false_findings(Simulation(100, 20, 0.15), count, trials // 2)] for count in (2, 3, 6)),
    )
    rows = []
    for a, b in ((0.75, 0.6), (0.13, 0.05)):
        needed = int(
            median(
                estimates.sentences_needed(pilot, 30, a - b)
                for pilot in gaps(Simulation(30), (a, b), True, trials)
            )
        )
        power = np.mean([each.low > 0 for each in gaps(Simulation(needed), (a, b), True, trials)])
        rows.append([f"{a:.0%} against {b:.0%}", needed, float(power)])
    table(["True rates", "Items needed", "Power there"], rows)


if __name__ == "__main__":
    main()
