"""Choose sources one at a time, each for what it adds, and cite them until one adds too little."""

from collections.abc import Mapping, Sequence
from itertools import repeat
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logsumexp, softmax

from wherefrom.evidence.base import RANKS, Citable, Link
from wherefrom.evidence.candidates import Candidates, Evidence, Finder
from wherefrom.evidence.embedding import Vectors
from wherefrom.evidence.shortlist import best
from wherefrom.models.arrays import Floats
from wherefrom.models.neural import Reranker
from wherefrom.progress import Progress, share, unobserved

Weights = Mapping[str, float]

# The three sets of weights come from `python -m benchmarks.attribution_fit`.
SCREENING: Weights = {
    "rough": 0.94,
    "bm25": 1.38,
    "soft_cover": 1.02,
    "overlap": 0.13,
    "unique": 1.08,
    "context_cover": 0.61,
    "numbers": 1.24,
    "depth": -0.56,
    "gain": 0.61,
    "soft_gain": 0.79,
    "nearness": 1.41,
}
RANKING: Weights = {
    "relevance": 0.98,
    "reworded": 2.09,
    "bm25": 0.79,
    "soft_cover": 1.21,
    "overlap": -0.86,
    "unique": 1.04,
    "context_cover": 0.47,
    "numbers": 1.2,
    "depth": -0.31,
    "gain": 0.58,
    "soft_gain": 1.27,
    "nearness": 0.97,
}
CITING: Weights = {
    "always": -0.17,
    "third": -0.22,
    "score": 1.78,
    "certainty": 0.14,
    "gain": 0.44,
    "covered": -0.67,
    "after_rewording": -2.02,
}
# Not fitted: an earlier or later figure is what analysts most often mark as a refutation.
CONFLICT = -12
# A source that conflicts this much is cited only if it ranks first all the same.
CLEAR_CONFLICT = 0.2
# Not fitted: an extract's sentence came from the source that it copies.
VERBATIM = 5
# A candidate that looks this much like a rewording always gets a rank.
LIKELY_REWORDING = 0.06
# The reranker reads at most this many candidates, and none whose chance of a rank is below the second number.
MOST_READ, LEAST_CHANCE = 6, 0.02
# How much each rank counts in that chance. Later ranks are cited less often.
RANK_SHARES = 1, 0.7, 0.35


class RankedRow(NamedTuple):
    row: int
    score: float
    # What the decision to cite it rests on.
    features: dict[str, float]


def attribute(
    statements: Sequence[str],
    pool: Citable,
    vectors: Vectors,
    reranker: Reranker,
    progress: Progress = unobserved,
    *,
    thorough: bool = False,
) -> list[list[Link]]:
    """`thorough` embeds the pool for every statement, and not only a part of it for one in doubt."""
    finder, links = Finder(pool, vectors, reranker), []
    start = 0.5 * thorough
    cosines = finder.all_cosines(statements, share(progress, 0, start)) if thorough else repeat(None)
    for done, (statement, cosine) in enumerate(zip(statements, cosines, strict=False)):
        progress(start + (1 - start) * done / len(statements))
        candidates = Candidates(statement, finder)
        links.append(choose(candidates.read(screen(candidates.glance()), cosine)))
    return links


def screen(glanced: Evidence, screening: Weights = SCREENING) -> list[int]:
    """The places worth reading: those that would get a rank at a glance, and their close rivals."""
    chosen: list[int] = []
    chances: Floats = np.zeros(len(glanced.places), np.float32)
    for weight in RANK_SHARES[: len(glanced.places)]:
        scores = _scores(glanced, step_features(glanced, chosen), chosen, screening)
        chances = np.maximum(chances, weight * softmax(scores))
        chosen.append(int(scores.argmax()))
    chances[chosen] = 1
    rows = sorted(row for row in best(chances, MOST_READ) if chances[row] > LEAST_CHANCE)
    return [glanced.places[row] for row in rows]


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


def rank(evidence: Evidence, ranking: Weights) -> list[RankedRow]:
    picks: list[RankedRow] = []
    rewording = int(evidence.reworded.argmax())
    for turn in range(1, min(RANKS, len(evidence.places)) + 1):
        chosen = [pick.row for pick in picks]
        features = step_features(evidence, chosen)
        scores = _scores(evidence, features, chosen, ranking)
        row = int(scores.argmax())
        if turn == RANKS and evidence.reworded[rewording] > LIKELY_REWORDING and rewording not in chosen:
            row = rewording
        # Sources that hold the same terms are interchangeable, so they do not lower each other's certainty.
        twins = (evidence.exact == evidence.exact[row]).all(axis=1)
        grounds = {
            "always": 1.0,
            "third": float(turn == 3),
            "score": scores[row] / 3,
            "certainty": logsumexp(scores[twins]) - logsumexp(scores),
            "gain": np.sqrt(3 * features["gain"][row]),
            "covered": 3 * _covered(evidence.exact, chosen) @ evidence.weights,
            "after_rewording": _covered(evidence.features["reworded"], chosen),
        }
        picks.append(RankedRow(row, scores[row], grounds))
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


def _scores(evidence: Evidence, features: dict[str, Floats], chosen: list[int], weights: Weights) -> Floats:
    scores = prior(evidence) + sum(weight * features[name] for name, weight in weights.items())
    scores[chosen] = -np.inf
    return scores


def _covered(matches: Floats, chosen: list[int]) -> Floats:
    return matches[chosen].max(axis=0, initial=0)
