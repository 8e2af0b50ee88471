"""A rate from people's judgments of a random part of the items, narrowed by a model's scores on all.

This is prediction-powered inference with a tuned weight (Angelopoulos et al. 2023, "PPI++"). The model
only says how the judged items differ from the rest, so a useless or biased one leaves the rate valid.
"""

from typing import NamedTuple

import numpy as np

from wherefrom.stats.estimates import Clustering, Denominator, Estimate

# Fewer judged items cannot show how far to trust the model.
MIN_JUDGED = 15
# A model that looks flawless on few items may not be. The interval allows for this many unseen mistakes.
UNSEEN_MISTAKES = 1.5
MAX_LEVERAGE = 0.5


class Scored(NamedTuple):
    """An entry for each item. One that nobody judged has a total of 0."""

    scores: np.ndarray
    hits: np.ndarray
    totals: np.ndarray
    # How much each item counts among all, and among the judged. Equal by default.
    weights: np.ndarray | None = None
    judged_weights: np.ndarray | None = None


def assisted_rate(items: Scored, clustering: Clustering) -> Estimate | None:
    """None where the model has nothing to add to the plain rate."""
    judged = items.totals > 0
    if not MIN_JUDGED <= judged.sum() < len(judged):
        return None
    of_all = _shares(np.ones(len(judged)), items.weights)
    of_judged = _shares(judged, items.weights if items.judged_weights is None else items.judged_weights)
    values = items.hits / np.maximum(items.totals, 1)
    plain = float(of_judged @ values)
    human, model = values - plain, items.scores - of_judged @ items.scores
    covariance, variance = float(of_judged @ (human * model)), float(of_judged @ model**2)
    if covariance <= 1e-12 or variance <= 1e-12:
        return None
    trust = covariance / variance
    shift = trust * float(of_all @ model)
    residuals = (human - trust * model) * judged
    # An item with an unusual score bends the fit towards itself, and so understates its own residual.
    leverage = np.minimum(of_judged * model**2 / variance, MAX_LEVERAGE)
    errors = of_all * (trust * model - shift + residuals) + (of_judged - of_all) * residuals / (1 - leverage)
    kept = min(float(errors @ errors) / float(of_judged**2 @ human**2), 1)
    inverse = float(of_judged @ of_judged)
    unseen = (1 - kept) * inverse * min(UNSEEN_MISTAKES * inverse / (plain * (1 - plain)), 1)
    answers = Denominator.of_items(items.totals, clustering, of_judged)
    return answers.estimate(min(max(plain + shift, 0), 1), errors, kept, unseen)


def _shares(counted: np.ndarray, weights: np.ndarray | None) -> np.ndarray:
    sizes = counted if weights is None else counted * weights
    return sizes / sizes.sum()
