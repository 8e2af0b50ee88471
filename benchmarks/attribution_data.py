"""Gold files, their three measures, and models for the attribution benchmarks."""

import json
import random
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from wherefrom.evidence import recipes
from wherefrom.evidence.base import Citable, Link
from wherefrom.evidence.embedding import Vectors
from wherefrom.models import neural
from wherefrom.models.arrays import Floats
from wherefrom.models.hub import locate
from wherefrom.models.vectors import MemoryStore, NoStore

SETS = ("news", "wiki", "answers")
Gold = list[set[int]]


class GoldTopic(NamedTuple):
    pool: Citable
    statements: list[str]
    # For each statement, the alternative sets of sentences that support it.
    gold: list[Gold]


def fresh_vectors(name: str = recipes.RETRIEVER, *, int8: bool = True) -> Vectors:
    return Vectors(neural.load(neural.Embedder, *locate(name), int8), MemoryStore(NoStore()))


def reranker() -> neural.Reranker:
    return neural.load(neural.Reranker, *locate(recipes.RERANKER), True)


def read_gold(path: Path) -> Iterator[GoldTopic]:
    for line in path.read_text().split("\n"):
        if not line:
            continue
        record = json.loads(line)
        texts = {
            (document, number): text
            for document, content in enumerate(record["documents"])
            for number, text in enumerate(content["sentences"])
            if text.strip()
        }
        places = {key: place for place, key in enumerate(texts)}
        gold = [[{places.get(tuple(key), -1) for key in keys} for keys in sets] for sets in record["gold"]]
        statements = [text for summary in record["summaries"] for text in summary["sentences"]]
        yield GoldTopic(Citable(list(texts.values()), [document for document, _ in texts]), statements, gold)


def plant(cases: Sequence[Sequence[str]], pool: Citable, seed: int = 0) -> GoldTopic:
    """Scatter reworded statements' sources and decoys among the sentences of a real topic."""
    texts, passages, chance = list(pool.texts), list(pool.passages), random.Random(seed)
    for text in (text for case in cases for text in case[1:]):
        place = chance.randrange(len(texts))
        texts.insert(place, text)
        passages.insert(place, passages[place])
    gold = [[{texts.index(case[1])}] for case in cases]
    return GoldTopic(Citable(texts, passages), [case[0] for case in cases], gold)


def plant_each(cases: Sequence[Sequence[str]], hosts: Sequence[GoldTopic]) -> list[GoldTopic]:
    return [plant([case], hosts[number % len(hosts)].pool, number) for number, case in enumerate(cases)]


def f1(cited: set[int], gold: Gold) -> float:
    return max(2 * len(cited & sources) / (len(cited) + len(sources)) for sources in gold)


def measure(results: Iterable[tuple[Sequence[Link], Gold]]) -> Floats:
    """Mean hit@1, recall@3 and F1 of the cited sentences."""
    rows = [
        (
            any(links[0].index in sources for sources in gold),
            max(len(sources & {link.index for link in links}) / min(len(sources), 3) for sources in gold),
            f1({link.index for link in links if link.cited}, gold),
        )
        for links, gold in results
    ]
    return np.mean(rows, axis=0)


def print_row(*cells: object) -> None:
    texts = (f"{cell:.3f}" if isinstance(cell, float | np.floating) else str(cell) for cell in cells)
    print(f"| {' | '.join(texts)} |", flush=True)


def print_header(*titles: str) -> None:
    print()
    print_row(*titles)
    print_row(*["---"] * len(titles))
