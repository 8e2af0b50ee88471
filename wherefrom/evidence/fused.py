"""Choose sources one at a time, each for what it adds, and cite them until one adds too little."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logsumexp

from wherefrom.evidence.base import RANKS, Link, Pool
from wherefrom.evidence.candidates import Evidence, gather
from wherefrom.evidence.embedding import Vectors
from wherefrom.models.arrays import Floats
from wherefrom.models.neural import Reranker
from wherefrom.progress import Progress, unobserved

Weights = Mapping[str, float]

# Both sets of weights come from `python -m benchmarks.attribution_fit`.
RANKING: Weights = {
    "relevance": 1.0,
    "bm25": 1.33,
    "soft_cover": 1.58,
    "overlap": -0.8,
    "context_cover": 0.49,
    "numbers": 1.18,
    "depth": -0.48,
    "reworded": 2.2,
    "gain": 0.97,
    "soft_gain": 1.33,
    "nearness": 1.37,
}
CITING: Weights = {
    "always": -0.47,
    "score": 1.35,
    "certainty": 0.17,
    "gain": 0.67,
    "covered": -0.58,
    "after_rewording": -1.63,
}
# Not fitted: an earlier or later figure is what analysts most often mark as a refutation.
CONFLICT = -12
# A source that conflicts this much is cited only if it ranks first all the same.
CLEAR_CONFLICT = 0.2
# Not fitted: an extract's sentence came from the source that it copies.
VERBATIM = 5
# A candidate that looks this much like a rewording always gets a rank.
LIKELY_REWORDING = 0.06


class Pick(NamedTuple):
    row: int
    score: float
    # What the decision to cite it rests on.
    features: dict[str, float]


def attribute(
    statements: Sequence[str],
    pool: Pool,
    vectors: Vectors,
    reranker: Reranker,
    progress: Progress = unobserved,
) -> list[list[Link]]:
    return [choose(evidence) for evidence in gather(statements, pool, vectors, reranker, progress)]


def choose(evidence: Evidence, ranking: Weights = RANKING, citing: Weights = CITING) -> list[Link]:
    links: list[Link] = []
    for pick in rank(evidence, ranking):
        score, cited = float(expit(pick.score / 3 - 2)), True
        if links:
            worthwhile = sum(weight * pick.features[name] for name, weight in citing.items()) > 0
            sound = pick.features["gain"] > 0 and evidence.conflict[pick.row] < CLEAR_CONFLICT
            cited = links[-1].cited and worthwhile and sound
            score = min(score, links[-1].score)
        links.append(Link(evidence.places[pick.row], score, bool(cited)))
    return links


def rank(evidence: Evidence, ranking: Weights) -> list[Pick]:
    picks: list[Pick] = []
    rewording = int(evidence.reworded.argmax())
    for turn in range(1, min(RANKS, len(evidence.places)) + 1):
        chosen = [pick.row for pick in picks]
        features = step_features(evidence, chosen)
        scores = prior(evidence) + sum(weight * features[name] for name, weight in ranking.items())
        scores[chosen] = -np.inf
        row = int(scores.argmax())
        if turn == RANKS and evidence.reworded[rewording] > LIKELY_REWORDING and rewording not in chosen:
            row = rewording
        # Sources that hold the same terms are interchangeable, so they do not lower each other's certainty.
        twins = (evidence.exact == evidence.exact[row]).all(axis=1)
        grounds = {
            "always": 1.0,
            "score": scores[row] / 3,
            "certainty": logsumexp(scores[twins]) - logsumexp(scores),
            "gain": np.sqrt(3 * features["gain"][row]),
            "covered": 3 * _covered(evidence.exact, chosen) @ evidence.weights,
            "after_rewording": _covered(evidence.features["reworded"], chosen),
        }
        picks.append(Pick(row, scores[row], grounds))
    return picks


def prior(evidence: Evidence) -> Floats:
    """The part of a candidate's score that is not fitted."""
    return CONFLICT * evidence.conflict + VERBATIM * evidence.features["verbatim"]


def step_features(evidence: Evidence, chosen: list[int]) -> dict[str, Floats]:
    def gain(matches: Floats) -> Floats:
        return 3 * np.maximum(matches - _covered(matches, chosen), 0) @ evidence.weights

    places = np.array(evidence.places)
    distances = np.maximum(abs(places[:, None] - places[chosen]), 1)
    together = evidence.passages[:, None] == evidence.passages[chosen]
    nearness = (together / distances).max(axis=1, initial=0)
    return evidence.features | {
        "gain": gain(evidence.exact),
        "soft_gain": gain(evidence.soft),
        "nearness": nearness,
    }


def _covered(matches: Floats, chosen: list[int]) -> Floats:
    return matches[chosen].max(axis=0, initial=0)
