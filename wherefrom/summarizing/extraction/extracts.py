"""Choosing among a topic's sentences."""

import re
from collections.abc import Iterator, Sequence
from typing import Protocol, TypeVar

import numpy as np

from wherefrom.summarizing.extraction.coverage import TermCover
from wherefrom.summarizing.extraction.weights import Ints, weigh
from wherefrom.text.blocks import is_terminated
from wherefrom.text.sentences import EXTRACTABLE
from wherefrom.text.words import length, stems, without_links

# Shorter sentences seldom stand on their own.
FEWEST_WORDS = 6
# Without the sentence before, these leave a reader, or a model that rewrites them, to guess who is meant.
LEANING_START = re.compile(r'["“][^"“”]*["”]?$|(?:He|She|They|His|Her) ')
UNNAMED_SPEAKER = re.compile(r'["”] (?:he|she|they) \w')
LONGEST_RUN = 3


class Extractable(Protocol):
    @property
    def document_id(self) -> int: ...
    @property
    def text(self) -> str: ...
    @property
    def kind(self) -> str: ...
    @property
    def is_snippet(self) -> bool: ...


P = TypeVar("P", bound=Extractable)


def extract(passages: Sequence[P], budget: int, unit: str = "characters") -> list[P]:
    """The sentences to join with spaces, in their own order. Nothing is returned if none fits."""
    topic = _Topic(passages, ignored=("code", "boilerplate"))
    # Each sentence pays for the space after it, and the last one's is given back.
    space = int(unit == "characters")
    costs = {place: length(passages[place].text, unit) + space for place in topic.terms}
    for runs in topic.candidates():
        terms = list(map(topic.terms_of, runs))
        coverage = TermCover(terms, [sum(map(costs.__getitem__, run)) for run in runs], topic.weights)
        if chosen := coverage.solve(budget + space):
            return [passages[place] for place in sorted({place for index in chosen for place in runs[index]})]
    return []


def most_important_first(passages: Sequence[P]) -> list[P]:
    """The passages without their repeats, each adding the most for its length to those before it."""
    topic = _Topic(passages)
    distinct = [passages[place] for place in topic.terms]
    coverage = TermCover(list(topic.terms.values()), [len(one.text) for one in distinct], topic.weights)
    return [distinct[index] for index in coverage.rank()]


class _Topic:
    """The distinct sentences with their weighted terms. Each is known by its place among the passages."""

    def __init__(self, passages: Sequence[Extractable], ignored: Sequence[str] = ()) -> None:
        self.passages = passages
        # A retweet or a footer on every page is no further sign of importance, so a copy does not count.
        first: dict[tuple[str, ...], int] = {}
        for place, passage in enumerate(passages):
            if passage.kind not in ignored and (words := tuple(stems(without_links(passage.text)))):
                # A sentence takes over from a heading with the same words.
                if words in first and self._is_prose(place) > self._is_prose(first[words]):
                    del first[words]
                first.setdefault(words, place)
        self.sizes = {place: len(words) for words, place in first.items()}
        kept = [passages[place] for place in self.sizes]
        terms, self.weights = weigh([p.text for p in kept], list(first), [p.document_id for p in kept])
        self.terms = dict(zip(self.sizes, terms, strict=True))

    def terms_of(self, run: range) -> Ints:
        if len(run) == 1:
            return self.terms[run[0]]
        return np.array(list({term for place in run for term in self.terms[place].tolist()}))

    def candidates(self) -> Iterator[list[range]]:
        """What may be picked. A later list is for topics in which nothing of an earlier one fits."""
        yield [run for place in self.terms if (run := self._self_contained(place))]
        yield [range(place, place + 1) for place in self.terms if self._is_prose(place)]
        yield [range(place, place + 1) for place in self.terms if self.passages[place].kind == "table"]

    def _self_contained(self, last: int) -> range | None:
        """A whole sentence, with those before it that it leans on."""
        passage = self.passages[last]
        if self.sizes[last] < FEWEST_WORDS or not (passage.is_snippet or is_terminated(passage.text[-10:])):
            return None
        for first in range(last, last - LONGEST_RUN, -1):
            if not (first in self.terms and self._is_prose(first)):
                return None
            if self.passages[first].document_id != passage.document_id:
                return None
            text = self.passages[first].text
            if not (LEANING_START.match(text) or UNNAMED_SPEAKER.search(text)):
                return range(first, last + 1)
        return None

    def _is_prose(self, place: int) -> bool:
        return self.passages[place].kind in EXTRACTABLE
