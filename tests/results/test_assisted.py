"""The statistics behind assisted estimates, running intervals and the planner."""

import numpy as np
import pytest
from pytest import approx

from benchmarks import intervals, replay
from benchmarks.replay_data import Population
from wherefrom.stats import planning
from wherefrom.stats.assisted import Scored, assisted_rate
from wherefrom.stats.estimates import Clustering, difference, item_rate


def invented(size, seed=0, noise=1.0):
    """Three votes an item, and a score that follows them."""
    rng = np.random.default_rng(seed)
    ease = rng.standard_normal(size)
    votes = (ease[:, None] + 0.8 * rng.standard_normal((size, 3)) > -0.3).astype(int)
    scores = 1 / (1 + np.exp(-2 * (ease + noise * rng.standard_normal(size))))
    return Population({"support": votes}, {"support": scores})


def assisted(scores, answers, **weights):
    hits, totals = np.zeros((2, len(scores)))
    hits[: len(answers)], totals[: len(answers)] = answers, 1
    return assisted_rate(Scored(scores, hits, totals, **weights), Clustering(np.arange(len(scores))))


@pytest.mark.parametrize("noise", [0.5, 2])
def test_assisted_rates_agree_with_ppi_python(noise):
    from ppi_py import ppi_mean_ci, ppi_mean_pointestimate

    people, judged = invented(3000, noise=noise), 600
    scores, answers = people.scores["support"], people.votes["support"][:judged, 0].astype(float)
    ours, given = assisted(scores, answers).interval, (answers, scores[:judged], scores[judged:])
    # Its weight applies to the unjudged items alone.
    weight = np.polyfit(scores[:judged], answers, 1)[0] * (1 - judged / len(scores))
    assert ours.value == approx(ppi_mean_pointestimate(*given, lam=weight).item(), abs=1e-9)
    low, high = (end.item() for end in ppi_mean_ci(*given, alpha=0.05))
    assert (ours.low, ours.high) == approx((low, high), abs=0.003)
    assert ours.high - ours.low == approx(high - low, rel=0.02)


def test_a_model_that_is_constant_or_backwards_adds_nothing():
    answers = np.array([1, 0] * 20)
    assert assisted(np.full(100, 0.9), answers) is None
    assert assisted(np.array([0.1, 0.9] * 50), answers) is None


def test_a_flawless_model_leaves_the_doubt_of_the_pool_and_of_unseen_mistakes():
    scores = np.array([1.0, 0] * 20 + [1] * 960)
    value, low, _ = assisted(scores, scores[:40]).interval
    assert value == approx(0.98)
    assert 0.8 < low < 0.95


def test_weights_apply_to_the_unjudged_items_too():
    scores = np.array([1.0, 0] * 50)
    assert assisted(scores, scores[:20], weights=1 + 2 * scores).value == approx(0.75)


def test_an_item_counts_once_however_many_judged_it():
    hits, totals = np.array([9, 0, 0, 0]), np.array([9, 1, 1, 1])
    assert item_rate(hits, totals, Clustering(np.arange(4))).value == approx(0.25)


@pytest.mark.parametrize("model", ["biased", "useless"])
def test_a_watcher_of_equal_arms_is_seldom_misled_whatever_the_model(model):
    *valid, ordinary = replay.gap_coverage(invented(2000), model, 100)
    assert min(valid) >= 0.92
    assert ordinary < 0.88


@pytest.mark.parametrize(("design", "topics"), [(planning.LEAN, 1), (planning.PAPER, 20), (planning.LEAN, 6)])
def test_a_planned_study_finds_its_gap_four_times_in_five(design, topics):
    size, rng = planning.for_gap(design, 2, topics, 0.2), np.random.default_rng(0)
    ids = np.arange(size.sentences)
    totals = design.overlap + (ids < planning.extra_items(size.sentences, design.extra))

    def arm(rate, first):
        certainty = 1 / planning.LIKENESS - 1
        ease = rng.beta(rate * certainty, (1 - rate) * certainty, size.sentences)
        return item_rate(rng.binomial(totals, ease), totals, Clustering(first + ids, ids % topics))

    found = intervals.repeated(500, lambda _: difference(arm(0.6, 0), arm(0.4, size.sentences)))
    assert 0.75 < np.mean([each.low > 0 for each in found]) < 0.9


def test_a_budget_is_kept_and_few_topics_cost_more():
    for judgments in range(3, 60):
        assert planning.for_budget(planning.LEAN, 2, 30, judgments).judgments <= judgments
    assert planning.for_budget(planning.PAPER, 2, 30, 5) is None
    assert planning.for_budget(planning.PAPER, 2, 30, 180)[:2] == (30, 180)
    few, many = (planning.for_gap(planning.LEAN, 2, topics, 0.2).sentences for topics in (6, 400))
    assert few > 1.5 * many
    assert planning.for_gap(planning.LEAN, 2, 3, 0.1) is None
