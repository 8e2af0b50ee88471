"""People's labels from four public sets, as items to replay, and the checker's verdict on each."""

import csv
import json
from collections import defaultdict
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np

from wherefrom.evidence.verdicts.checker import Checker, sentences_of
from wherefrom.evidence.verdicts.records import Claim, Ruling


class LabelledItem(NamedTuple):
    statement: str
    passage: str
    # One for each person's vote.
    supports: tuple[bool, ...]
    refutes: tuple[bool, ...]


def load(data: Path) -> dict[str, list[LabelledItem]]:
    """Each set is shuffled, so that its first items are a random sample."""
    climate = _judgments(data / "judgments" / "climate-fever.csv")
    sets = {
        "QAGS": _judgments(data / "judgments" / "qags-xsum.csv"),
        "CLIMATE-FEVER": climate,
        "HealthVer": _judgments(data / "judgments" / "healthver.csv"),
        "WiCE": _wice(data / "verdicts" / "wiki.jsonl"),
    }
    for items in sets.values():
        Random(0).shuffle(items)
    return {**sets, "CLIMATE-FEVER, 3 votes": [item for item in climate if len(item.supports) > 2]}


def _judgments(path: Path) -> list[LabelledItem]:
    votes = defaultdict(list)
    with path.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            vote = row["support"] == "support", row["refute"] == "yes"
            votes[row["item"], row["summary"], row["eval_1"]].append(vote)
    return [LabelledItem(*texts, *zip(*given, strict=True)) for (_, *texts), given in votes.items()]


def _wice(path: Path) -> list[LabelledItem]:
    return [
        LabelledItem(
            " ".join(claim["sentences"]),
            "\n\n".join(page["documents"][0]["sentences"]),
            (claim["supported"],),
            (),
        )
        for page in map(json.loads, path.read_text(encoding="utf-8").splitlines())
        for claim in page["summaries"]
    ]


class Population(NamedTuple):
    """Items to draw from. For each measure: the votes by item, padded with -1, and the model's scores."""

    votes: dict[str, np.ndarray]
    scores: dict[str, np.ndarray]

    def truth(self, measure: str) -> float:
        votes = self.votes[measure]
        return float(np.mean((votes == 1).sum(axis=1) / (votes >= 0).sum(axis=1)))


def scored(items: list[LabelledItem], checker: Checker) -> Population:
    def check(item: LabelledItem) -> Ruling:
        return checker.check_one(Claim(item.statement), checker.prepare(sentences_of([item.passage])))

    rulings = list(checker.in_order(check, items))
    votes = {"support": _padded([item.supports for item in items])}
    if any(any(item.refutes) for item in items):
        votes["refute"] = _padded([item.refutes for item in items])
    scores = np.array([(ruling.score, ruling.refutation) for ruling in rulings], float)
    scores = np.where(np.isnan(scores), np.nanmean(scores, axis=0), scores)
    return Population(votes, {"support": scores[:, 0], "refute": scores[:, 1]})


def _padded(votes: list[tuple[bool, ...]]) -> np.ndarray:
    most = max(map(len, votes))
    return np.array([[*given, *[-1] * (most - len(given))] for given in votes], int)
