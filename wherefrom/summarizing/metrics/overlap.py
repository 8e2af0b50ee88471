from collections import Counter
from collections.abc import Hashable, Iterable
from typing import NamedTuple


class Overlap(NamedTuple):
    precision: float
    recall: float

    @property
    def f1(self) -> float:
        total = self.precision + self.recall
        return 2 * self.precision * self.recall / total if total else 0.0

    @classmethod
    def of(cls, shared: float, candidate: int, reference: int) -> "Overlap":
        return cls(shared / max(candidate, 1), shared / max(reference, 1))


def occurrences(items: Iterable[Hashable]) -> set[Hashable]:
    """Each item with its repeat number, so that a set intersection gives the clipped count."""
    return {(item, repeat) for item, count in Counter(items).items() for repeat in range(count)}
