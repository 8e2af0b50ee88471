import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from benchmarks.intervals import (
    Simulation,
    all_statements_coverage,
    false_findings,
    gaps,
    held,
    rate_coverage,
)
from wherefrom.stats import agreement, estimates
from wherefrom.stats.estimates import Clustering, complement, difference, product

# Krippendorff (2011). Rows are raters.
RATINGS = ["123321412...", "1233224125.3", ".3332342251.", "12332441251."]
VOTES = np.array([[column.count(label) for label in "12345"] for column in zip(*RATINGS, strict=True)])


def tally(hits, size=3, start=0, topics=None, weights=None):
    clustering = Clustering(np.arange(len(hits)) + start, topics)
    return estimates.rate(np.array(hits), np.full(len(hits), size), clustering, weights)


def width(interval):
    return interval.high - interval.low


def test_coefficients_match_the_published_example_with_missing_answers():
    assert agreement.krippendorff_alpha(VOTES) == approx(0.743421, abs=1e-6)
    assert agreement.krippendorff_alpha(VOTES, ordinal=True) == approx(0.815388, abs=1e-6)
    assert agreement.observed_agreement(VOTES) == approx(0.818182, abs=1e-6)
    assert agreement.fleiss_kappa(VOTES) == approx(0.761169, abs=1e-6)
    assert agreement.gwet_ac1(VOTES) == approx(0.775444, abs=1e-6)


def test_ac1_counts_a_label_that_nobody_chose():
    assert agreement.gwet_ac1(np.pad(VOTES, ((0, 0), (0, 1)))) == approx(0.78553, abs=1e-5)


def test_fleiss_with_fourteen_raters():
    rows = ["0000e", "02642", "00356", "03920", "22811", "77000", "32630", "25322", "65210", "02237"]
    votes = np.array([[int(digit, 16) for digit in row] for row in rows])
    assert agreement.fleiss_kappa(votes) == approx(0.209931, abs=1e-6)


@pytest.mark.parametrize(("table", "kappa"), [([20, 5, 10, 15], 0.4), ([118, 5, 2, 0], -0.023392)])
def test_cohen_uses_only_the_items_that_both_judged(table, kappa):
    both = np.repeat([[0, 0, -1], [0, 1, -1], [1, 0, -1], [1, 1, -1]], table, axis=0)
    [pair] = agreement.cohen_kappas(np.vstack([both, [[1, -1, -1], [-1, -1, 0]]]))
    assert (pair.first, pair.second, pair.items, pair.kappa) == (0, 1, sum(table), approx(kappa, abs=1e-6))


def test_ac1_stays_high_where_an_answer_is_rare():
    votes = np.repeat([[2, 0], [1, 1]], [118, 7], axis=0)
    assert agreement.gwet_ac1(votes) == approx(0.94078, abs=1e-5)


@pytest.mark.parametrize(
    ("votes", "reason"), [([[3, 0], [2, 0]], "same answer"), ([[1, 0], [0, 1]], "two people")]
)
def test_undefined_agreement_says_why(votes, reason):
    votes = np.array(votes)
    assert reason in agreement.why_undefined(votes)
    assert agreement.krippendorff_alpha(votes) is agreement.fleiss_kappa(votes) is None
    assert agreement.gwet_ac1(votes) is None


@pytest.mark.parametrize(
    ("count", "size", "ends"),
    [
        (81, 263, (0.2553, 0.3662)),
        (15, 148, (0.0624, 0.1605)),
        (0, 20, (0, 0.1611)),
        (1, 29, (0.0061, 0.1718)),
    ],
)
def test_one_judgment_a_sentence_gives_newcombes_wilson_intervals(count, size, ends):
    interval = tally([1] * count + [0] * (size - count), size=1).interval
    assert interval[1:] == approx(ends, abs=1e-4)


def test_unpaired_difference_matches_newcombe():
    first, second = tally([1] * 56 + [0] * 14, 1), tally([1] * 48 + [0] * 32, 1, start=100)
    assert difference(first, second).interval == approx((0.2, 0.0524, 0.3339), abs=1e-4)


def test_unanimous_judgments_are_worth_one():
    unanimous = tally([3] * 10 + [0] * 20).interval
    assert unanimous == approx(estimates.wilson(1 / 3, 30))
    assert tally([0] * 30).interval == approx(estimates.wilson(0, 30))
    assert width(tally([1] * 30).interval) < 0.7 * width(unanimous)


def test_unanimous_topics_are_worth_one_and_a_lone_topic_changes_nothing():
    hits = [3] * 20 + [0] * 40
    assert tally(hits, topics=np.arange(60) // 10).interval == approx(estimates.wilson(1 / 3, 6))
    assert tally(hits, topics=np.zeros(60)).interval == tally(hits).interval


def test_weights_move_the_rate_and_cost_precision():
    hits = [1, 0] * 20
    assert tally(hits, 1, weights=np.full(40, 7.0)).interval == approx(tally(hits, 1).interval)
    assert tally(hits, 1, weights=np.array([3.0, 1.0] * 20)).interval == approx(estimates.wilson(0.75, 32))


def test_pairing_finds_a_gap_that_separate_arms_miss():
    better, worse = [3] * 20 + [1] * 20, [3] * 15 + [2] * 5 + [0] * 10 + [1] * 10
    assert difference(tally(better), tally(worse)).interval.leaves_out_zero
    assert not difference(tally(better), tally(worse, start=100)).interval.leaves_out_zero


def test_one_huge_sentence_overflows_nothing():
    huge = tally([90_000, 60_000], size=100_000)
    assert difference(huge, huge).interval.value == 0


@st.composite
def rates(draw):
    answers = draw(
        st.dictionaries(st.integers(0, 12), st.lists(st.booleans(), min_size=1, max_size=6), min_size=1)
    )
    sentences, hits, totals = np.array([(key, sum(given), len(given)) for key, given in answers.items()]).T
    return estimates.rate(hits, totals, Clustering(sentences, sentences // draw(st.integers(1, 13))))


@given(rates(), rates())
def test_every_interval_has_width_and_holds_its_estimate(first, second):
    gap = difference(first, second)
    for estimate in (first, complement(first), gap):
        value, low, high = estimate.interval
        assert estimate.lowest <= low <= value <= high <= 1
        assert 0 < high - low <= width(estimate.among(6))
    value, low, high = product(first, second).interval
    assert 0 <= low <= value <= high <= 1


@pytest.mark.parametrize("truth", [0.1, 0.5])
def test_rate_intervals_cover_where_ignoring_topics_does_not(truth):
    design = Simulation(100, 10, by_topic=0.3)
    assert 0.93 <= rate_coverage(design, truth, 600) < 0.995
    assert rate_coverage(design, truth, 200, blind=True) < 0.85


def test_derived_intervals_cover():
    assert 0.93 <= held(gaps(Simulation(60, 10, 0.3), (0.75, 0.6), True, 400), 0.15) < 0.99
    assert 0.93 <= all_statements_coverage(Simulation(100, 10, 0.3), 0.7, 0.8, 400) < 0.99


def test_equal_arms_are_seldom_found_to_differ():
    allowed, plain = false_findings(Simulation(40), 4, 120)
    assert allowed <= 0.06 and plain > 0.2
