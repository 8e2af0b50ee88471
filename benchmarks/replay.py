"""What one judge an item, assisted estimates, stopping early and hunting gain, on people's real labels.

    python -m benchmarks.replay DATA [--items N] [--pages N] [--fast] [--widths] [--cache FOLDER] [--quick]

A replay draws a study's items from a set, and answers each with the votes that people gave it.
The truth is the set's mean over items.
"""

import argparse
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.intervals import held, table
from benchmarks.replay_data import Population, load, scored
from wherefrom.evidence.verdicts.checker import Checker
from wherefrom.evidence.verdicts.choices import verdict_settings
from wherefrom.stats.assisted import Scored, assisted_rate
from wherefrom.stats.estimates import Clustering, Estimate, Interval, difference, item_rate
from wherefrom.stats.planning import LEAN, PAPER, Design, extra_items

# The items of an arm, all with a verdict, and the judgments that each design spends on some of them.
POOL, PAPER_ITEMS, LEAN_ITEMS = 1000, 100, 125
LOOK_EVERY = 10
HUNTING_POOL = 500
THREE_VOTES = ("QAGS", "CLIMATE-FEVER, 3 votes")


class Replay(NamedTuple):
    """An arm's scores, and its judgments in the order of their arrival."""

    scores: np.ndarray
    items: np.ndarray
    answers: np.ndarray
    # Tells its sentences from another arm's.
    first_id: int = 0

    def after(self, judgments: int | None = None) -> tuple[Estimate, Estimate, int]:
        """The plain estimate, the assisted one, and the items judged."""
        items, ids = self.items[:judgments], self.first_id + np.arange(POOL)
        totals, hits = np.bincount(items, minlength=POOL), np.bincount(items, self.answers[:judgments], POOL)
        judged = totals > 0
        plain = item_rate(hits[judged], totals[judged], Clustering(ids[judged]))
        return (
            plain,
            assisted_rate(Scored(self.scores, hits, totals), pool_of(self.first_id)) or plain,
            judged.sum(),
        )


@cache
def pool_of(first_id: int) -> Clustering:
    return Clustering(first_id + np.arange(POOL))


def replay(rng: np.random.Generator, people: Population, measure: str, design: Design, size: int) -> Replay:
    drawn = rng.integers(len(people.scores[measure]), size=POOL)
    votes = people.votes[measure][drawn[:size]]
    votes = np.take_along_axis(votes, np.argsort(rng.random(votes.shape) + (votes < 0)), axis=1)
    wanted = design.overlap + (np.arange(size) < extra_items(size, design.extra))
    items, places = np.nonzero((np.arange(votes.shape[1]) < wanted[:, None]) & (votes >= 0))
    order = rng.permutation(len(items))
    return Replay(people.scores[measure][drawn], items[order], votes[items, places][order])


def width(intervals: list[Interval]) -> float:
    return float(np.mean([each.high - each.low for each in intervals]))


def savings(people: Population, trials: int) -> list[object]:
    """A width falls with the root of the judgments, which turns widths into judgments saved."""
    rng = np.random.default_rng(0)
    paper = [replay(rng, people, "support", PAPER, PAPER_ITEMS).after()[0].interval for _ in range(trials)]
    found = [replay(rng, people, "support", LEAN, LEAN_ITEMS).after() for _ in range(trials)]
    lean, assisted = ([each[kind].interval for each in found] for kind in (0, 1))
    cheaper = PAPER.judgments(PAPER_ITEMS) / LEAN.judgments(LEAN_ITEMS)
    by_design, by_model = cheaper * (width(paper) / width(lean)) ** 2, (width(lean) / width(assisted)) ** 2
    return [
        *(f"{100 * width(each):.1f}" for each in (paper, lean, assisted)),
        *(f"{gain:.2f}×" for gain in (by_design, by_model, by_design * by_model)),
        held(paper, people.truth("support")),
    ]


def looks(*arms: Replay) -> Iterator[list[Interval]]:
    """At each look: the plain and the assisted interval as the page gives them, and the ordinary one."""
    last = len(arms[0].items)
    for judgments in [*range(LOOK_EVERY, last, LOOK_EVERY), last]:
        plains, assisted, sizes = zip(*(arm.after(judgments) for arm in arms), strict=True)
        both = [difference(*each) if len(arms) > 1 else each[0] for each in (plains, assisted)]
        running = 0 if judgments == last else min(sizes)
        yield [*(each.among(1, running) for each in both), both[0].interval]


def coverage(studies: list[tuple[Replay, ...]], truth: float) -> list[object]:
    """At the planned end; and for the worst watcher, who stops at any look whose interval is wrong."""
    holds = [[[low <= truth <= high for _, low, high in look] for look in looks(*arms)] for arms in studies]
    at_end = np.mean([each[-1][:2] for each in holds], axis=0)
    return [*at_end, *np.mean([np.all(each, axis=0) for each in holds], axis=0)]


def rate_coverage(people: Population, measure: str, trials: int) -> list[object]:
    rng = np.random.default_rng(0)
    studies = [(replay(rng, people, measure, LEAN, LEAN_ITEMS),) for _ in range(trials)]
    return coverage(studies, people.truth(measure))


def gap_coverage(people: Population, model: str, trials: int) -> list[object]:
    """Two equal arms. A biased model calls half of one arm's items supported, whatever they say."""
    rng, studies = np.random.default_rng(0), []
    for _ in range(trials):
        first, second = (replay(rng, people, "support", LEAN, LEAN_ITEMS) for _ in range(2))
        if model == "biased":
            first = first._replace(scores=np.where(rng.random(POOL) < 0.5, 1, first.scores))
        if model == "useless":
            first, second = (arm._replace(scores=rng.random(POOL)) for arm in (first, second))
        studies.append((first, second._replace(first_id=POOL)))
    return coverage(studies, 0)


def hunting(people: Population, trials: int) -> list[object]:
    """One vote for each of the top items of a pool, against one for an item taken at random."""
    rng, votes, scores = np.random.default_rng(0), people.votes["refute"], people.scores["refute"]
    size, found = min(HUNTING_POOL, len(scores)), []
    for _ in range(trials):
        pool = rng.choice(len(scores), size, replace=False)
        ranked = pool[np.argsort(-scores[pool], kind="stable")]
        answers = votes[ranked, rng.integers((votes[ranked] >= 0).sum(axis=1))]
        found.append([answers[: max(size // part, 1)].mean() for part in (20, 10, 5)])
    truth = people.truth("refute")
    return [truth, *(f"{share:.1%} ({share / truth:.2f}×)" for share in np.mean(found, axis=0))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--items", type=int, help="use a random sample of this many from each set")
    parser.add_argument("--pages", type=int, help="the same for WiCE, whose items are whole web pages")
    parser.add_argument("--fast", action="store_true", help="the smaller model")
    parser.add_argument("--widths", action="store_true", help="only the table of widths")
    parser.add_argument("--cache", type=Path, help="keep the model's readings here")
    parser.add_argument("--quick", action="store_true")
    options = parser.parse_args()
    defaults, trials = ((100, 20), 100) if options.quick else ((None, None), 1000)
    most, pages = options.items or defaults[0], options.pages or defaults[1]
    checker = Checker(verdict_settings(fast=options.fast or options.quick), options.cache)
    sets = {name: items[: pages if name == "WiCE" else most] for name, items in load(options.data).items()}
    sizes = ", ".join(f"{name}: {len(items):,}" for name, items in sets.items())
    print(f"{checker.settings['model']}, {trials:,} replays. Items: {sizes}.\n")

    # A set is scored when a row first needs it, so the early tables need not wait for the rest.
    @cache
    def people(name: str) -> Population:
        return scored(sets[name], checker)

    def coverage_rows() -> Iterator[list[object]]:
        for model in ("biased", "useless"):
            yield [f"QAGS, equal arms, {model} model", *gap_coverage(people("QAGS"), model, trials)]
        for name in ("QAGS", "CLIMATE-FEVER", "HealthVer", "WiCE"):
            for measure in people(name).votes:
                yield [f"{name}, {measure}", *rate_coverage(people(name), measure, trials)]

    widths = ["Width, 3 judges, 300 judgments", "1 judge, 150", "Assisted, 150"]
    table(
        ["Set", *widths, "Gain from the design", "From the model", "Both", "Coverage, 3 judges"],
        ([name, *savings(people(name), trials)] for name in THREE_VOTES),
    )
    if options.widths:
        return
    table(
        ["Refutations a judgment", "At random", "Top twentieth", "Top tenth", "Top fifth"],
        ([name, *hunting(people(name), trials)] for name in ("CLIMATE-FEVER", "HealthVer")),
    )
    watched = ["Watched", "Watched, assisted", "Watched, ordinary"]
    table(["Coverage", "At the end", "Assisted", *watched], coverage_rows())


if __name__ == "__main__":
    main()
