"""Fitting a topic into a model's context: duplicates go first, and then what matters least."""

from collections.abc import Sequence
from functools import cached_property
from itertools import groupby, pairwise
from typing import TypedDict

from wherefrom.summarizing.extraction.extracts import most_important_first
from wherefrom.text.sources import Source


class LeftOut(TypedDict):
    sentences: int
    of_sentences: int
    duplicates: int
    # [start, stop) places among the topic's sentences, to stay small.
    runs: list[list[int]]


def as_text(sources: Sequence[Source]) -> str:
    """A paragraph for each document, in which headings, list items and table rows keep their own lines."""
    return "\n\n".join(
        "".join(s.text + (" " if s.kind == "prose" else "\n") for s in sentences).strip()
        for _, sentences in groupby(sources, lambda source: source.document_id)
    )


class Reduction:
    def __init__(self, sources: Sequence[Source]) -> None:
        self.sources = sources
        # Boilerplate is never sent, and so does not count as left out.
        self.content = [source for source in sources if source.kind != "boilerplate"]

    def within(self, characters: float) -> list[Source]:
        """Whole sentences and snippets, in their own order, whose text has about this length at most."""
        kept = []
        for source in self._ranked:
            if len(source.text) + 2 <= characters:
                characters -= len(source.text) + 2
                kept.append(source)
        return sorted(kept, key=lambda source: (source.document_id, source.number))

    def record(self, kept: Sequence[Source]) -> LeftOut:
        kept_ids = {source.id for source in kept} | {s.id for s in self.sources if s.kind == "boilerplate"}
        places = [place for place, source in enumerate(self.sources) if source.id in kept_ids]
        edges = pairwise([-1, *places, len(self.sources)])
        return {
            "sentences": len(self.content) - len(kept),
            "of_sentences": len(self.content),
            "duplicates": len(self.content) - len(self._ranked),
            "runs": [[before + 1, after] for before, after in edges if after > before + 1],
        }

    @cached_property
    def _ranked(self) -> list[Source]:
        return most_important_first(self.content)
