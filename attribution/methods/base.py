"""What every method takes and returns."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeAlias

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

RANKS = 3

Floats: TypeAlias = "NDArray[np.float32]"
# Called now and then with the share of the work that is done.
Progress = Callable[[float], None]


def unobserved(fraction: float) -> None:
    pass


def share(progress: Progress, start: float, end: float) -> Progress:
    """Progress for a part of the work."""
    return lambda fraction: progress(start + fraction * (end - start))


@dataclass(frozen=True)
class Pool:
    """The sentences that may be cited, in reading order. None is blank."""

    texts: Sequence[str]
    # These never decrease. Sentences with the same value are continuous prose; a snippet has its own.
    passages: Sequence[int]

    def neighbours(self, index: int) -> list[int]:
        return [
            other
            for other in (index - 1, index + 1)
            if 0 <= other < len(self.texts) and self.passages[other] == self.passages[index]
        ]

    def depth(self, index: int) -> int:
        """How many sentences of its passage come before this one."""
        return index - bisect_left(self.passages, self.passages[index])

    def window(self, index: int) -> str:
        """A sentence between the one before and the one after it."""
        return " ".join(self.texts[i] for i in sorted([index, *self.neighbours(index)]))


@dataclass(frozen=True)
class Link:
    """One ranked source sentence: its place in the pool, its score, and whether it is cited."""

    index: int
    score: float
    cited: bool = True
