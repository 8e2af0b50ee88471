"""Accuracy and CPU cost of each attribution method on the gold files, on one thread.

python -m benchmarks.attribution DATA [--quick] [--every N] [--methods M ...] [--sets S ...]
"""

import argparse
import os
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from threadpoolctl import threadpool_limits

from benchmarks import attribution_data as data
from benchmarks.attribution_reworded import NOT_FITTED
from wherefrom.evidence import embedding, fused, nli, recipes
from wherefrom.evidence.base import RANKS, Citable, Link
from wherefrom.evidence.lexical import WordIndex
from wherefrom.evidence.shortlist import best, shortlists
from wherefrom.models import neural
from wherefrom.models.hub import locate

Method = Callable[[list[str], Citable], list[list[Link]]]

# Scoring every pair takes hours, so `nli-exhaustive` runs only when it is named.
USUAL = ("stock", "embedding", "nli", "bm25", "fused")


def load(name: str) -> Method:
    if name == "stock":
        return stock()
    if name == "bm25":
        return bm25
    if name == "embedding":
        vectors = data.fresh_vectors(recipes.DEFAULT_MODELS[name], int8=False)
        return lambda statements, pool: embedding.attribute(statements, pool, vectors)
    vectors = data.fresh_vectors()
    if name == "fused":
        reranker = data.reranker()
        return lambda statements, pool: fused.attribute(statements, pool, vectors, reranker)
    entailer = neural.load(neural.Entailer, *locate(recipes.DEFAULT_MODELS["nli"]), False)
    if name == "nli-exhaustive":
        return lambda statements, pool: nli.attribute(statements, pool, entailer)
    return lambda statements, pool: nli.attribute(
        statements, pool, entailer, shortlists(statements, pool, vectors, recipes.SHORTLIST)
    )


def stock() -> Method:
    """The paper's approach through sentence-transformers alone. Two citations give it its best F1."""
    from sentence_transformers import SentenceTransformer

    folder = locate(recipes.DEFAULT_MODELS["embedding"]).folder
    model = SentenceTransformer(str(folder), device="cpu", model_kwargs={"dtype": torch.float32})

    def attribute(statements: list[str], pool: Citable) -> list[list[Link]]:
        queries, sources = (
            model.encode(list(t), normalize_embeddings=True) for t in (statements, pool.texts)
        )
        return [top(row, cited=2) for row in queries @ sources.T]

    return attribute


def bm25(statements: list[str], pool: Citable) -> list[list[Link]]:
    index = WordIndex(pool.texts)
    return [top(index.bm25(index.find(statement)), cited=RANKS) for statement in statements]


def top(scores: np.ndarray, cited: int) -> list[Link]:
    return [Link(place, scores[place], rank < cited) for rank, place in enumerate(best(scores, RANKS))]


def run(method: Method, topics: list[data.GoldTopic]) -> tuple[np.ndarray, float]:
    started = time.process_time()
    results = [pair for t in topics for pair in zip(method(t.statements, t.pool), t.gold, strict=True)]
    return data.measure(results), time.process_time() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--quick", action="store_true", help="one topic of each set")
    parser.add_argument(
        "--every", type=int, default=1, metavar="N", help="every Nth topic, and no rewordings"
    )
    parser.add_argument("--methods", nargs="+", choices=[*USUAL, "nli-exhaustive"], default=USUAL)
    parser.add_argument("--sets", nargs="+", choices=data.SETS, default=data.SETS)
    options = parser.parse_args()
    os.environ["OMP_NUM_THREADS"] = "1"
    torch.set_num_threads(1)
    threadpool_limits(1)
    limit = 1 if options.quick else None
    files = {name: options.data / "gold" / f"{name}.jsonl" for name in data.SETS}
    gold = {name: list(data.read_gold(file))[: limit : options.every] for name, file in files.items()}
    seconds = {}
    data.print_header("Method", "Set", "hit@1", "recall@3", "F1", "CPU seconds")
    for name in options.methods:
        method, rows, seconds[name] = load(name), [], 0.0
        for which in options.sets:
            measures, cost = run(method, gold[which])
            data.print_row(name, which, *measures, f"{cost:.1f}")
            rows.append(measures)
            seconds[name] += cost
        data.print_row(name, "**mean, total**", *np.mean(rows, axis=0), f"{seconds[name]:.1f}")
        if options.every == 1:
            reworded, _ = run(method, data.plant_each(NOT_FITTED[:limit], gold["news"]))
            data.print_row(name, "reworded", *reworded, "")
    for cheap, dear in [("fused", "stock"), ("nli", "nli-exhaustive")]:
        if {cheap, dear} <= seconds.keys():
            print(f"\n{cheap} took {seconds[dear] / seconds[cheap]:.1f} times less CPU than {dear}.")


if __name__ == "__main__":
    main()
