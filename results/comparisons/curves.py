"""The reduction experiment by system. A topic is the unit, so its summaries are averaged first."""

from collections import defaultdict
from itertools import groupby
from typing import NamedTuple

import numpy as np

from corpus.models import Dataset
from results.comparisons.reducing import current_curves
from wherefrom.evidence.reduction import Curve
from wherefrom.stats.means import MeanInterval, estimate

# Source sentences left for each summary sentence. A curve ends at the first that keeps them all.
RATIOS = [2 ** (step / 4) for step in range(-12, 81)]


class CurvePoint(NamedTuple):
    ratio: float
    summac: float
    entailment: float


class SystemCurve(NamedTuple):
    dataset: str
    system: str
    model: str
    revision: str
    topics: int
    sources: float
    statements: float
    needed: float
    needed_each: MeanInterval
    summac: MeanInterval
    entailment: MeanInterval
    # With as many source sentences left as the summary has sentences.
    entailment_at_one: MeanInterval
    points: list[CurvePoint]


def system_curves(dataset: Dataset, label: str = "", model: str = "") -> list[SystemCurve]:
    found, widest = [], 1.0
    for system, stored in groupby(current_curves(dataset, model), lambda row: row.summary.system.name):
        by_topic = defaultdict(list)
        for row in stored:
            curve = Curve(row.statements, row.summac, row.entailment)
            by_topic[row.summary.topic_id].append(_measures(curve))
            widest = max(widest, len(curve.summac) / curve.statements)
        topics = np.array([np.mean(summaries, axis=0) for summaries in by_topic.values()])
        found.append(_averaged(label or dataset.name, system, row.model, row.revision, topics))
    shown = 1 + sum(ratio < widest for ratio in RATIOS)
    return [each._replace(points=each.points[:shown]) for each in found]


def _measures(curve: Curve) -> list[float]:
    sizes = [len(curve.summac), curve.statements, curve.needed, curve.needed / curve.statements]
    scores = [curve.summac[-1], curve.entailment[-1], curve.entailment[curve.place(1)]]
    places = [curve.place(ratio) for ratio in RATIOS]
    return [*sizes, *scores, *(line[place] for place in places for line in (curve.summac, curve.entailment))]


def _averaged(dataset: str, system: str, model: str, revision: str, topics: np.ndarray) -> SystemCurve:
    sources, statements, needed = topics[:, :3].mean(axis=0).tolist()
    each, summac, entailment, at_one = topics[:, 3:7].T.tolist()
    means = topics[:, 7:].mean(axis=0).reshape(-1, 2).tolist()
    return SystemCurve(
        *(dataset, system, model, revision, len(topics), sources, statements, needed),
        needed_each=estimate(each, highest=np.inf),
        summac=estimate(summac, lowest=-1),
        entailment=estimate(entailment),
        entailment_at_one=estimate(at_one),
        points=[CurvePoint(ratio, *pair) for ratio, pair in zip(RATIOS, means, strict=True)],
    )
