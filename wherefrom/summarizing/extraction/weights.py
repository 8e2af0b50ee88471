"""What each pair of neighbouring words is worth: roughly, the odds that a person's summary would use it."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, count, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wherefrom.summarizing.extraction.function_words import FUNCTION_STEMS
from wherefrom.text.words import stems

# The odds are a product of five signs, each raised to its power. docs/summaries.md says where these are from.
SOURCES, REPEATS, TOPICALITY, DEPTH, AGREEMENT = 1.4, 0.4, 0.2, -0.4, 1.7
# Depth into a document is counted in sentences of this many words.
SENTENCE_WORDS = 25
# A summary cannot reword a quotation, so being quoted counts like this many more sources.
QUOTED = 1.5

# A quotation may begin or end in another sentence.
QUOTATION = re.compile(r'“[^”]*(?:”|$)|^[^“]*”|(?<![^\s(\[-])"(?=\S)[^"]*(?:"|$)|^[^"]*(?<=\S)"')

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]


class Terms(NamedTuple):
    of_sentence: list[Ints]
    weights: Floats


def weigh(texts: Sequence[str], stemmed: Sequence[Sequence[str]], documents: Sequence[int]) -> Terms:
    """Weigh the word pairs of sentences that have a word or more and come in document order."""
    if not texts:
        return Terms([], np.empty(0))
    vocabulary: defaultdict[str, int] = defaultdict(count().__next__)
    # A lone word is paired with nothing, so that it can be covered too.
    padded = [words if len(words) > 1 else [*words, ""] for words in stemmed]
    word = np.fromiter(map(vocabulary.__getitem__, chain.from_iterable(padded)), np.int64)
    sentence = np.repeat(np.arange(len(padded)), list(map(len, padded)))
    document = np.unique(documents, return_inverse=True)[1][sentence]
    is_content = np.array([stem not in FUNCTION_STEMS for stem in vocabulary])

    starts = np.flatnonzero(sentence[:-1] == sentence[1:])
    pairs, pair = np.unique(word[starts] * len(vocabulary) + word[starts + 1], return_inverse=True)
    holder, held = _distinct(sentence[starts], pair)
    repeats = np.bincount(held)
    # Each document has one say about a pair, at the place where it first uses it.
    used, uses = _distinct(pair, np.arange(len(pair)))
    firsts = uses[np.diff(document[starts[uses]] * len(pairs) + used, prepend=-1) != 0]
    spread = np.bincount(pair[firsts])
    depth = _depths(sentence, document)[sentence[starts[firsts]]]
    earliness = np.bincount(pair[firsts], (1 + depth) ** DEPTH) / spread
    sources = spread + QUOTED * np.isin(pairs, _quoted_pairs(texts, vocabulary))
    agreement = np.bincount(held, _agreement(word, sentence, document, is_content)[holder]) / repeats
    topicality = _topicality(pairs, np.where(is_content, _spread(word, sentence), np.inf))

    weights = sources**SOURCES * repeats**REPEATS * topicality**TOPICALITY * earliness
    weights *= np.exp(AGREEMENT * agreement)
    cuts = np.searchsorted(holder, np.arange(len(padded) + 1)).tolist()
    return Terms([held[start:end] for start, end in pairwise(cuts)], weights)


def _distinct(first: Ints, second: Ints) -> tuple[Ints, Ints]:
    """The distinct (first, second) couples, in order."""
    size = second.max() + 1
    couples = np.sort(first * size + second)
    return np.divmod(couples[np.diff(couples, prepend=-1) > 0], size)


def _spread(items: Ints, places: Ints) -> Ints:
    """In how many places each item is found."""
    return np.bincount(_distinct(items, places)[0])


def _depths(sentence: Ints, document: Ints) -> Floats:
    """How far into its document each sentence begins."""
    begins = np.flatnonzero(np.diff(sentence, prepend=-1))
    return (begins - np.searchsorted(document, document[begins])) / SENTENCE_WORDS


def _agreement(word: Ints, sentence: Ints, document: Ints, is_content: NDArray[np.bool_]) -> Floats:
    """For each sentence, the share of the other documents that use its average content word."""
    share = (_spread(word, document) - 1) / max(document.max(), 1) * is_content
    holder, held = _distinct(sentence, word)
    # Two imagined words that nobody shares keep a very short sentence from scoring high by chance.
    return np.bincount(holder, share[held]) / (np.bincount(holder, is_content[held]) + 2)


def _topicality(pairs: Ints, uses: Floats) -> Floats:
    """How many sentences use the rarer of a pair's content words."""
    first, second = np.divmod(pairs, len(uses))
    return np.nan_to_num(np.minimum(uses[first], uses[second]), posinf=1)


def _quoted_pairs(texts: Sequence[str], vocabulary: dict[str, int]) -> list[int]:
    quoting = (text for text in texts if '"' in text or "“" in text or "”" in text)
    return [
        vocabulary[first] * len(vocabulary) + vocabulary[second]
        for text in quoting
        for quotation in QUOTATION.findall(text)
        for first, second in pairwise(stems(quotation))
        if first in vocabulary and second in vocabulary
    ]
