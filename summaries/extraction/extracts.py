"""Choosing among a topic's sentences."""

from collections.abc import Callable, Sequence
from typing import Generic, Protocol, TypeVar

from corpus.blocks import is_terminated
from corpus.sentences import EXTRACTABLE
from summaries.extraction.coverage import Coverage
from summaries.extraction.weights import weigh
from summaries.words import length, stems, without_links

# Shorter sentences seldom stand on their own.
FEWEST_WORDS = 6


class Passage(Protocol):
    @property
    def document_id(self) -> int: ...
    @property
    def text(self) -> str: ...
    @property
    def kind(self) -> str: ...
    @property
    def is_snippet(self) -> bool: ...


P = TypeVar("P", bound=Passage)


def extract(passages: Sequence[P], budget: int, unit: str = "characters") -> list[P]:
    """The sentences to join with spaces, in their own order. Nothing is returned if none fits."""
    topic = _Topic([passage for passage in passages if passage.kind not in ("code", "boilerplate")])
    # Each sentence pays for the space after it, and the last one's is given back.
    space = int(unit == "characters")
    costs = [length(passage.text, unit) + space for passage in topic.passages]
    for allowed in _PREFERENCES:
        terms = [
            own if allowed(passage, len(words)) else []
            for passage, words, own in zip(topic.passages, topic.stems, topic.terms, strict=True)
        ]
        if chosen := Coverage(terms, costs, topic.weights).solve(budget + space):
            return [topic.passages[index] for index in chosen]
    return []


def most_important_first(passages: Sequence[P]) -> list[P]:
    """The passages without their repeats, each adding the most for its length to those before it."""
    topic = _Topic(passages)
    costs = [len(passage.text) for passage in topic.passages]
    return [topic.passages[index] for index in Coverage(topic.terms, costs, topic.weights).rank()]


class _Topic(Generic[P]):
    def __init__(self, passages: Sequence[P]) -> None:
        # A retweet or a footer on every page is no further sign of importance, so a copy does not count.
        first: dict[tuple[str, ...], P] = {}
        for passage in passages:
            words = tuple(stems(without_links(passage.text)))
            if words and (words not in first or _is_prose(passage) > _is_prose(first[words])):
                first.pop(words, None)
                first[words] = passage
        self.stems, self.passages = list(first), list(first.values())
        texts, documents = [p.text for p in self.passages], [p.document_id for p in self.passages]
        self.terms, self.weights = weigh(texts, self.stems, documents) if first else ([], [])


def _is_prose(passage: Passage) -> bool:
    return passage.kind in EXTRACTABLE


def _stands_alone(passage: Passage, words: int) -> bool:
    whole = passage.is_snippet or is_terminated(passage.text[-10:])
    return _is_prose(passage) and words >= FEWEST_WORDS and whole


# What may be picked. A later kind is used only where nothing of an earlier kind fits.
_PREFERENCES: tuple[Callable[[Passage, int], bool], ...] = (
    _stands_alone,
    lambda passage, words: _is_prose(passage),
    lambda passage, words: passage.kind == "table",
)
