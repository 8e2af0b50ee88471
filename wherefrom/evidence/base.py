"""What every method takes and returns."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from wherefrom.text.sources import Source

RANKS = 3


@dataclass(frozen=True)
class Citable:
    """The sentences that may be cited, in reading order. None is blank."""

    texts: Sequence[str]
    # These never decrease. Sentences with the same value are continuous prose; a snippet has its own.
    passages: Sequence[int]

    @classmethod
    def of(cls, sources: Sequence[Source]) -> "Citable":
        passages: list[int] = []
        for index, source in enumerate(sources):
            before = sources[index - 1]
            follows = (before.document_id, before.number + 1) == (source.document_id, source.number)
            passages.append(passages[-1] if follows and not source.is_snippet else index)
        return cls([source.text for source in sources], passages)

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


class Ranked(NamedTuple):
    source: Source
    score: float | None
    cited: bool
