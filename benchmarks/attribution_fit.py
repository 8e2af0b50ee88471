"""Fit the weights of `fused`, and measure each set with weights that were fitted on the other two.

python -m benchmarks.attribution_fit DATA [--quick]
"""

import argparse
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax

from benchmarks import attribution_data as data
from benchmarks.attribution_reworded import FITTED
from wherefrom.evidence import fused
from wherefrom.evidence.candidates import Candidates, Evidence, Finder

Example = tuple[Evidence, data.Gold]
Case = tuple[Candidates, Evidence, data.Gold]

SHARED = (
    *("bm25", "soft_cover", "overlap", "unique", "context_cover", "numbers", "depth"),
    *("gain", "soft_gain", "nearness"),
)
SCREENING = ("rough", *SHARED)
RANKING = ("relevance", "reworded", *SHARED)
CITING = ("always", "third", "score", "certainty", "gain", "covered", "after_rewording")
# The invented rewordings count for less than a real set.
REWORDED_WEIGHT = 0.15


def cases(topics: Sequence[data.GoldTopic]) -> list[Case]:
    vectors, found = data.fresh_vectors(), []
    for topic in topics:
        finder = Finder(topic.pool, vectors, data.reranker())
        for statement, gold in zip(topic.statements, topic.gold, strict=True):
            candidates = Candidates(statement, finder)
            found.append((candidates, candidates.glance(), gold))
    return found


def examples(chosen: Sequence[Case], screening: fused.Weights) -> list[Example]:
    return [(_read(found, *fused.screen(glanced, screening)), gold) for found, glanced, gold in chosen]


@cache
def _read(candidates: Candidates, *places: int) -> Evidence:
    return candidates.read(list(places))


def choices(
    evidence: Evidence, gold: data.Gold, names: Sequence[str]
) -> list[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """For each rank, given right choices so far: the candidates' features and priors, and which are right."""
    steps, chosen = [], []
    while len(chosen) < fused.RANKS:
        so_far = {evidence.places[row] for row in chosen}
        allowed = set().union(*(sources for sources in gold if so_far <= sources)) - so_far
        if not (right := np.isin(evidence.places, list(allowed))).any():
            break
        features, prior = fused.step_features(evidence, chosen), fused.prior(evidence)
        prior[chosen] = -np.inf
        steps.append((np.column_stack([features[name] for name in names]), prior, right))
        strength = features["relevance"] + features["bm25"] + features["soft_cover"]
        chosen.append(int(np.where(right, strength, -np.inf).argmax()))
    return steps


def fit_ranking(
    sets: Sequence[Sequence[Example]], importance: Sequence[float], names: Sequence[str]
) -> dict[str, float]:
    """Maximise the likelihood of choosing any right candidate. A set counts by the root of its size."""
    steps = [[step for example in each for step in choices(*example, names)] for each in sets]
    shares = np.concatenate([[w / len(s) ** 0.5] * len(s) for s, w in zip(steps, importance, strict=True)])
    shares /= shares.sum()
    flat = [step for each in steps for step in each]
    shape = len(flat), max(len(prior) for _, prior, _ in flat)
    features, priors, right = np.zeros((*shape, len(names))), np.full(shape, -np.inf), np.zeros(shape)
    for row, step in enumerate(flat):
        count = len(step[1])
        features[row, :count], priors[row, :count], right[row, :count] = step

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        chances = softmax(priors + features @ weights, axis=1)
        success = (chances * right).sum(axis=1)
        slopes = np.einsum("i,ij,ijk->k", shares, chances - chances * right / success[:, None], features)
        return -shares @ np.log(success) + 0.003 * weights @ weights, slopes + 0.006 * weights

    return _named(names, minimize(loss, np.zeros(len(names)), jac=True).x)


def fit_citing(sets: Sequence[Sequence[Example]], ranking: dict[str, float]) -> dict[str, float]:
    """Logistic regression on whether one more citation raises F1, weighted by how much."""
    rows, changes = [], []
    for evidence, gold in (example for each in sets for example in each):
        picks = fused.rank(evidence, ranking)
        places = [evidence.places[pick.row] for pick in picks]
        for count, pick in enumerate(picks[1:], 1):
            rows.append([pick.features[name] for name in CITING])
            changes.append(data.f1(set(places[: count + 1]), gold) - data.f1(set(places[:count]), gold))
    signed, shares = np.sign(changes)[:, None] * rows, np.abs(changes) / np.abs(changes).sum()

    def loss(weights: np.ndarray) -> float:
        return shares @ np.logaddexp(0, -signed @ weights) + 0.001 * weights[1:] @ weights[1:]

    return _named(CITING, minimize(loss, np.zeros(len(CITING))).x)


def fit(sets: Sequence[Sequence[Case]], reworded: Sequence[Case]) -> tuple[dict, dict, dict]:
    screening = fit_ranking([[case[1:] for case in each] for each in sets], [1] * len(sets), SCREENING)
    read = [examples(each, screening) for each in (*sets, reworded)]
    ranking = fit_ranking(read, [1] * len(sets) + [REWORDED_WEIGHT * len(sets)], RANKING)
    return screening, ranking, fit_citing(read, ranking)


def report(gold: dict[str, list[Case]], extra: dict[str, list[Case]], reworded: list[Case]) -> None:
    whole = {name: gold[name] + extra[name] for name in gold}
    data.print_header("Set left out of the fit", "hit@1", "recall@3", "F1")
    rows = []
    for name in gold:
        screening, *weights = fit([each for other, each in whole.items() if other != name], reworded)
        read = examples(gold[name], screening)
        rows.append(data.measure((fused.choose(evidence, *weights), sets) for evidence, sets in read))
        data.print_row(name, *rows[-1])
    data.print_row("mean", *np.mean(rows, axis=0))
    print("\nFitted on all sets:\n")
    for name, weights in zip(
        ("SCREENING", "RANKING", "CITING"), fit([*whole.values()], reworded), strict=True
    ):
        print(f"    {name} = {weights}")


def _named(names: Sequence[str], weights: np.ndarray) -> dict[str, float]:
    return dict(zip(names, weights.round(2).tolist(), strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--quick", action="store_true", help="five topics of each file")
    options = parser.parse_args()

    def read(folder: str, name: str) -> list[data.GoldTopic]:
        path = options.data / folder / f"{name}.jsonl"
        return list(data.read_gold(path))[: 5 if options.quick else None] if path.exists() else []

    gold, extra = ({n: cases(read(folder, n)) for n in data.SETS} for folder in ("gold", "gold-extra"))
    report(gold, extra, cases(data.plant_each(FITTED, read("gold", "news"))))


if __name__ == "__main__":
    main()
