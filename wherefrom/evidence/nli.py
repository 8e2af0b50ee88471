"""The paper's NLI method, and SummaC. The source is the premise and the statement the hypothesis."""

from collections.abc import Sequence

import numpy as np

from wherefrom.evidence.base import RANKS, Citable, Link
from wherefrom.models.neural import Entailer
from wherefrom.progress import Progress, unobserved

# SummaC passes over source sentences this short.
TOO_SHORT = 10


def attribute(
    statements: Sequence[str],
    pool: Citable,
    scorer: Entailer,
    shortlists: Sequence[Sequence[int]] | None = None,
    progress: Progress = unobserved,
    *,
    window: bool = False,
) -> list[list[Link]]:
    """Rank by the probability of entailment: each statement's shortlist, or else every sentence."""
    results = []
    for done, statement in enumerate(statements):
        listed = sorted(shortlists[done]) if shortlists else range(len(pool.texts))
        premises = [pool.window(i) if window else pool.texts[i] for i in listed]
        progress(done / len(statements))
        entailed = scorer.probabilities(statement, premises)[:, scorer.labels["entailment"]]
        best = np.argsort(-entailed, kind="stable")[:RANKS]
        results.append([Link(listed[i], float(entailed[i])) for i in best])
    return results


def summac(
    statements: Sequence[str], pool: Citable, scorer: Entailer, progress: Progress = unobserved
) -> list[float]:
    """Zero-shot SummaC: the highest entailment less the highest contradiction, over all sentences."""
    premises = [text for text in pool.texts if len(text) > TOO_SHORT] or pool.texts
    scores = []
    for done, statement in enumerate(statements):
        progress(done / len(statements))
        highest = scorer.probabilities(statement, premises).max(axis=0)
        scores.append(float(highest[scorer.labels["entailment"]] - highest[scorer.labels["contradiction"]]))
    return scores
