"""What each pair of neighbouring words is worth."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise


def weigh(sentences: Sequence[Sequence[str]], documents: Sequence[int]) -> dict[tuple[str, str], float]:
    weights: dict[tuple[str, str], float] = {}
    seen: Counter[int] = Counter()
    for stems, document in zip(sentences, documents, strict=True):
        seen[document] += 1
        for pair in pairwise(stems):
            weights[pair] = weights.get(pair, 0) + seen[document] ** -0.5
    return weights
