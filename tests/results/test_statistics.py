import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from benchmarks.results import differences, rate_coverage
from wherefrom.stats import agreement, intervals

# Krippendorff (2011). Rows are raters.
RATINGS = ["123321412...", "1233224125.3", ".3332342251.", "12332441251."]
VOTES = np.array([[column.count(label) for label in "12345"] for column in zip(*RATINGS, strict=True)])


def tally(hits, size=3, start=0):
    return intervals.Tally(np.arange(len(hits)) + start, np.array(hits), np.full(len(hits), size))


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
    interval = intervals.rate_interval(tally([1] * count + [0] * (size - count), size=1), seed=0)
    assert interval[1:] == approx(ends, abs=1e-4)


def test_unpaired_difference_matches_newcombe():
    first, second = tally([1] * 56 + [0] * 14, 1), tally([1] * 48 + [0] * 32, 1, start=100)
    assert intervals.difference_interval(first, second, 0) == approx((0.2, 0.0524, 0.3339), abs=1e-4)


def test_unanimous_judgments_are_worth_one():
    unanimous = intervals.rate_interval(tally([3] * 10 + [0] * 20), 0)
    assert unanimous == approx(intervals.wilson(1 / 3, 30), abs=0.005)
    assert intervals.rate_interval(tally([0] * 30), 0) == approx(intervals.wilson(0, 30))
    assert width(intervals.rate_interval(tally([1] * 30), 0)) < 0.7 * width(unanimous)


def test_the_seed_fixes_the_interval():
    counts = tally([3, 2, 0, 0, 1, 0] * 5)
    assert intervals.rate_interval(counts, -1) == intervals.rate_interval(counts, -1)
    assert intervals.rate_interval(counts, 1) != intervals.rate_interval(counts, 2)


def test_pairing_finds_a_gap_that_separate_arms_miss():
    better, worse = [3] * 20 + [1] * 20, [3] * 15 + [2] * 5 + [0] * 10 + [1] * 10
    assert intervals.difference_interval(tally(better), tally(worse), 0).low > 0
    assert intervals.difference_interval(tally(better), tally(worse, start=100), 0).low < 0


def test_one_huge_sentence_overflows_nothing():
    huge = tally([90_000, 60_000], size=100_000)
    assert intervals.difference_interval(huge, huge, 0).value == 0


SENTENCES = st.dictionaries(
    st.integers(0, 12), st.lists(st.booleans(), min_size=1, max_size=6), min_size=1
).map(lambda d: intervals.Tally(*np.array([(key, sum(d[key]), len(d[key])) for key in sorted(d)]).T))


@given(SENTENCES, SENTENCES)
def test_every_interval_has_width_and_holds_its_estimate(first, second):
    rate, gap = intervals.rate_interval(first, 0), intervals.difference_interval(first, second, 0)
    assert 0 <= rate.low <= rate.value <= rate.high <= 1
    assert -1 <= gap.low <= gap.value <= gap.high <= 1
    assert min(width(rate), width(gap)) > 0


@pytest.mark.parametrize("rate", [0.1, 0.5])
def test_rate_intervals_cover_where_ignoring_clusters_does_not(rate):
    ours, naive = rate_coverage(30, rate, likeness=0.9, trials=400)
    assert 0.925 < ours < 0.98
    assert naive < 0.88


def test_paired_intervals_cover():
    found = differences(30, (0.75, 0.6), paired=True, trials=250)
    assert 0.92 < np.mean([interval.low <= 0.15 <= interval.high for interval in found]) < 0.985
