"""Finding source sentences by their words, for a person who wants to cite one. No model is needed."""

import heapq
import math
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator

from reader.drafts.models import Draft
from reader.drafts.records import Quote
from reader.drafts.sources import load_sources, quote_of
from wherefrom.text.sources import SourceDocument
from wherefrom.text.terms import term
from wherefrom.text.words import tokens

MOST_WORDS, MOST_FOUND = 30, 12
SHORTEST_STEM = 4


def search_sources(draft: Draft, query: str) -> list[Quote]:
    """The sentences that hold most of the words. Rare words count for more."""
    patterns = _patterns(query)
    documents = load_sources(draft) if patterns else {}
    holders: list[set[tuple[str, int]]] = [set() for _ in patterns]
    for source, document in documents.items():
        text = _folded(document.text)
        for pattern, held in zip(patterns, holders, strict=True):
            held.update((source, number) for number in _sentences_with(pattern, text, document))
    scores: Counter[tuple[str, int]] = Counter()
    for held in holders:
        scores.update(dict.fromkeys(held, round(1000 / math.log(2 + len(held)))))
    best = heapq.nsmallest(MOST_FOUND, scores, key=lambda found: (-scores[found], found))
    return [quote_of(source, documents[source], number) for source, number in best]


def _patterns(query: str) -> list[re.Pattern[str]]:
    words = tokens(_folded(query))
    patterns = {}
    for word in [word for word in words if term(word)] or words:
        stem = term(word)
        while not word.startswith(stem):
            stem = stem[:-1]
        start = re.escape(stem if len(stem) >= SHORTEST_STEM and word.isalpha() else word)
        # The look-behind comes last, since a search is much quicker for a pattern that starts with letters.
        alone = rf"(?<![a-z0-9]{start})" if word.isascii() else ""
        patterns[start] = re.compile(start + alone + r"(?![0-9])" * word[-1].isdigit())
    return list(patterns.values())[:MOST_WORDS]


def _sentences_with(pattern: re.Pattern[str], text: str, document: SourceDocument) -> Iterator[int]:
    at = 0
    while found := pattern.search(text, at):
        number = bisect_right(document.sentences, found.start(), key=lambda span: span.start) - 1
        at = found.end()
        if number >= 0 and found.start() < document.sentences[number].end:
            at = max(at, document.sentences[number].end)
            yield number


def _folded(text: str) -> str:
    # The one letter that grows in lower case, which would shift every offset after it.
    return text.replace("İ", "I").lower()
