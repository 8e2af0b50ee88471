import math
from collections.abc import Sequence
from statistics import fmean
from typing import TypedDict


class MeanInterval(TypedDict):
    mean: float
    low: float | None
    high: float | None


def estimate(values: Sequence[float], lowest: float = 0, highest: float = 1) -> MeanInterval:
    """The mean and its 95% Student's t interval, which stays honest with few topics, unlike a bootstrap."""
    from scipy.special import stdtrit

    mean, count = fmean(values), len(values)
    if count < 2:
        return {"mean": mean, "low": None, "high": None}
    variance = sum((value - mean) ** 2 for value in values) / (count - 1)
    margin = float(stdtrit(count - 1, 0.975)) * math.sqrt(variance / count)
    return {"mean": mean, "low": max(mean - margin, lowest), "high": min(mean + margin, highest)}
