"""Labelled summaries and planted statements for the verdict benchmarks."""

import argparse
import json
import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

import wherefrom
from wherefrom.evidence.verdicts.checker import Checker
from wherefrom.evidence.verdicts.choices import verdict_settings
from wherefrom.evidence.verdicts.claims import claims_of
from wherefrom.evidence.verdicts.records import Claim, Origin
from wherefrom.evidence.verdicts.searching import Shelf
from wherefrom.text.sentences import spans_of
from wherefrom.text.sources import SourceDocument, sources_of

PLANTED = Path(__file__).with_name("verdicts_planted.jsonl")


class Labelled(NamedTuple):
    claims: list[Claim]
    documents: tuple[SourceDocument, ...]
    supported: bool


class Planted(NamedTuple):
    statement: str
    expect: str
    # `wikinews:M000` is that topic of corpora/wikinews.jsonl, and any other name a folder of corpora/.
    sources: str
    # Kept out of sight while the rules were written.
    unseen: bool = False
    before: Sequence[str] = ()


def setting_up(description: str | None) -> tuple[Path, int, Checker]:
    """The data folder, the size of each set's sample and the checker that the command line asks for."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path)
    parser.add_argument("--quick", action="store_true", help="ten summaries of each set")
    parser.add_argument("--size", type=int, default=120, help="summaries of each set")
    parser.add_argument("--fast", action="store_true", help="the smaller model")
    parser.add_argument("--cache", type=Path, help="a folder that keeps the model's readings between runs")
    options = parser.parse_args()
    checker = Checker(verdict_settings(fast=options.fast), options.cache)
    return options.data, 10 if options.quick else options.size, checker


def labelled_sets(data: Path, size: int) -> dict[str, list[Labelled]]:
    """Of each set, a seeded sample with both labels in turn, so a larger sample begins with a smaller one."""
    sets = {}
    for path in sorted((data / "verdicts").glob("*.jsonl")):
        summaries = list(_labelled(path))
        random.Random(0).shuffle(summaries)
        sides = [[one for one in summaries if one.supported == side] for side in (True, False)]
        turns = sorted((turn, side) for side in (0, 1) for turn in range(len(sides[side])))
        sets[path.stem] = [sides[side][turn] for turn, side in turns[:size]]
    return sets


def planted_in(path: Path) -> list[Planted]:
    return [Planted(**record) for record in _records(path)]


def corpus(data: Path, name: str) -> list[SourceDocument]:
    file, _, topic = name.partition(":")
    documents = wherefrom.read(data / "corpora" / (f"{file}.jsonl" if topic else file))
    return [document for document in documents if not topic or document.topic == topic]


def shelf_of(checker: Checker, documents: Sequence[SourceDocument]) -> Shelf:
    origins = {place: Origin(document.title, document.date) for place, document in enumerate(documents)}
    return checker.prepare(sources_of(documents), origins)


def balanced_accuracy(truth: Sequence[bool], guesses: Sequence[bool]) -> tuple[float, float]:
    """With its standard error, taking the summaries as independent."""
    labels, right = np.array(truth), np.equal(truth, guesses)
    sides = [right[labels], right[~labels]]
    error = np.sqrt(sum(side.var() / len(side) for side in sides)) / 2
    return float(np.mean([side.mean() for side in sides])), float(error)


def _labelled(path: Path) -> Iterator[Labelled]:
    topics = defaultdict(list)
    for document in wherefrom.read(path):
        topics[document.topic].append(document)
    for record in _records(path):
        for summary in record["summaries"]:
            text = summary.get("text", "")
            sentences = [(text[start:end], kind) for start, end, kind in spans_of(text)]
            sentences += [(sentence, "prose") for sentence in summary.get("sentences", ())]
            yield Labelled(list(claims_of(sentences)), tuple(topics[record["topic"]]), summary["supported"])


def _records(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text("utf-8").split("\n") if line]
