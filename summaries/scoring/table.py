"""The content table. A topic is the unit: its summaries are averaged, and differences are paired by it."""

from collections import defaultdict
from itertools import combinations
from statistics import fmean
from typing import NotRequired, TypedDict

from django.db.models.functions import Length

from common.exports import Table
from summaries.models import Score, System
from wherefrom.stats.means import MeanInterval, estimate

METRICS = ("ROUGE-1", "ROUGE-2", "ROUGE-L", "SMART-1", "SMART-2", "SMART-L")

# For each topic: the six scores, and then the length.
ByTopic = dict[int, list[float]]


class ScoreRow(TypedDict):
    """A system's means with its summaries' mean length, or its differences from the system `minus`."""

    system: str
    minus: NotRequired[str]
    topics: int
    characters: NotRequired[int]
    scores: dict[str, MeanInterval]


class ContentTable(TypedDict):
    dataset: str
    reference: str
    systems: list[ScoreRow]
    differences: list[ScoreRow]


def content_table(reference: System) -> ContentTable:
    """The stored scores as plain data, with F1 as a fraction."""
    systems = _by_system(reference)
    pairs = (_difference(first, second, systems) for second, first in combinations(systems, 2))
    return {
        "dataset": reference.dataset.name,
        "reference": reference.name,
        "systems": [_means(name, topics) for name, topics in systems.items()],
        "differences": [pair for pair in pairs if pair],
    }


def score_rows(table: ContentTable) -> Table:
    rows = [
        [row["system"], row.get("minus", ""), row["topics"], metric, *figures.values()]
        for row in table["systems"] + table["differences"]
        for metric, figures in row["scores"].items()
    ]
    return Table(["system", "minus", "topics", "metric", "mean", "low", "high"], rows)


def in_points(row: ScoreRow) -> list[tuple[str, str, bool]]:
    """Each score out of 100, its interval, and whether it is a difference that zero lies outside of."""
    sign = "+" if "minus" in row else ""
    cells = []
    for figures in row["scores"].values():
        low, high = figures["low"], figures["high"]
        mean, start, end = (f"{100 * (value or 0):{sign}z.1f}" for value in (figures["mean"], low, high))
        if low is None or high is None:
            cells.append((mean, "", False))
        else:
            cells.append((mean, f"{start} to {end}", bool(sign) and low * high > 0))
    return cells


def _by_system(reference: System) -> dict[str, ByTopic]:
    found: dict[str, dict[int, list[list[float]]]] = defaultdict(lambda: defaultdict(list))
    scores = Score.objects.filter(reference=reference).order_by("summary__system", "summary")
    rows = scores.values_list("summary__system__name", "summary__topic", "values", Length("summary__text"))
    for system, topic, values, characters in rows:
        found[system][topic].append([*values, characters])
    return {
        system: {topic: [fmean(column) for column in zip(*own, strict=True)] for topic, own in topics.items()}
        for system, topics in found.items()
    }


def _means(system: str, topics: ByTopic) -> ScoreRow:
    *columns, lengths = zip(*topics.values(), strict=True)
    scores = {metric: estimate(column) for metric, column in zip(METRICS, columns, strict=True)}
    return {"system": system, "topics": len(topics), "characters": round(fmean(lengths)), "scores": scores}


def _difference(first: str, second: str, systems: dict[str, ByTopic]) -> ScoreRow | None:
    shared = [
        (own, systems[second][topic]) for topic, own in systems[first].items() if topic in systems[second]
    ]
    if not shared:
        return None
    scores = {
        metric: estimate([one[index] - other[index] for one, other in shared], lowest=-1)
        for index, metric in enumerate(METRICS)
    }
    return {"system": first, "minus": second, "topics": len(shared), "scores": scores}
