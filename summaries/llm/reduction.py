"""Fitting a topic into a model's context: duplicates go first, and then what matters least."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import groupby

from corpus.sources import Source
from summaries.extraction.extracts import most_important_first


def as_text(sources: Sequence[Source]) -> str:
    """A paragraph for each document, in which headings, list items and table rows keep their own lines."""
    return "\n\n".join(
        "".join(s.text + (" " if s.kind == "prose" else "\n") for s in sentences).strip()
        for _, sentences in groupby(sources, lambda source: source.document_id)
    )


class Reduction:
    def __init__(self, sources: Sequence[Source]) -> None:
        self.sources = sources

    def within(self, characters: float) -> list[Source]:
        """Whole sentences and snippets, in their own order, whose text has about this length at most."""
        kept = []
        for source in self._ranked:
            if len(source.text) + 2 <= characters:
                characters -= len(source.text) + 2
                kept.append(source)
        return sorted(kept, key=lambda source: (source.document_id, source.number))

    def record(self, kept: Sequence[Source]) -> dict[str, object]:
        """What was left out: counts, and each document's missing sentence numbers as [first, last] runs."""
        kept_ids = {source.id for source in kept}
        runs: defaultdict[int, list[list[int]]] = defaultdict(list)
        for source in self.sources:
            if source.id not in kept_ids:
                own = runs[source.document_id]
                if own and own[-1][1] == source.number - 1:
                    own[-1][1] = source.number
                else:
                    own.append([source.number, source.number])
        return {
            "sentences": len(self.sources) - len(kept),
            "of_sentences": len(self.sources),
            "duplicates": len(self.sources) - len(self._ranked),
            "whole_documents": len(runs.keys() - {source.document_id for source in kept}),
            "places": dict(runs),
        }

    @cached_property
    def _ranked(self) -> list[Source]:
        return most_important_first(self.sources)
