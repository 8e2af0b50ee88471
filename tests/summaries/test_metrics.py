import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wherefrom.stats.means import estimate
from wherefrom.summarizing.metrics import rouge, smart
from wherefrom.summarizing.metrics.content import PreparedSummary, best_scores
from wherefrom.text.words import stems

REFERENCE = ["The dam failed on Monday.", "Two towns were flooded."]
CANDIDATE = ["On Monday the dam broke.", "Water flooded two towns.", "Nobody died."]


def near(expected):
    return pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(
    ("measure", "expected"),
    [
        (smart.smart_1, (0.55, 0.646667, 0.594429)),
        (smart.smart_2, (0.414, 0.41625, 0.415122)),
        (smart.smart_l, (0.4925, 0.646667, 0.559151)),
    ],
)
def test_smart_gives_its_authors_figures(measure, expected):
    overlap = measure(np.array([[0.81, 0.06, 0.43, 0.64], [0, 0.32, 0.27, 0.57], [0.49, 0.29, 0.24, 0.56]]))
    assert (*overlap, overlap.f1) == near(expected)


def test_smart_2_and_l_notice_order():
    swapped = np.array([[0.0, 1.0], [1.0, 0.0]])
    assert [measure(swapped).f1 for measure in (smart.smart_1, smart.smart_2, smart.smart_l)] == [1, 0.5, 0.5]


def test_sentences_are_matched_by_chrf():
    matches = smart.match(PreparedSummary(REFERENCE).profiles, PreparedSummary(CANDIDATE).profiles)
    assert matches == near(np.array([[0.392250, 0.095635, 0.088208], [0.092105, 0.527796, 0.094313]]))


def test_all_six_scores_of_a_pair():
    # Of 9 and 11 words, 7 are shared, and 4 in order; of 8 and 10 pairs, 3 are shared.
    expected = [14 / 20, 6 / 18, 8 / 20, 0.389762, 0.270404, 0.389762]
    assert best_scores([PreparedSummary(REFERENCE)], PreparedSummary(CANDIDATE)) == near(expected)


def test_the_best_reference_counts_and_a_blank_summary_scores_nothing():
    assert best_scores(
        [PreparedSummary(CANDIDATE), PreparedSummary(REFERENCE)], PreparedSummary(REFERENCE)
    ) == near([1, 1, 1, 1, 2 / 3, 1])
    assert best_scores([PreparedSummary(REFERENCE)], PreparedSummary([" "])) == [0] * 6


def test_rouge_stems_and_clips_repeats():
    assert rouge.rouge_n(stems("Towns flooded"), stems("flooding, floods, flood town"), 1) == (0.5, 1)


@given(st.text("abc", max_size=12), st.text("abc", max_size=12))
def test_rouge_l_agrees_with_the_plain_table(first, second):
    table = np.zeros((len(first) + 1, len(second) + 1))
    for i, j in np.ndindex(len(first), len(second)):
        table[i + 1, j + 1] = max(table[i, j] + (first[i] == second[j]), table[i, j + 1], table[i + 1, j])
    assert rouge.rouge_l(first, second).recall * len(first) == near(table[-1, -1])


def test_intervals_follow_students_t():
    margin = 4.302653 * 0.1 / 3**0.5
    assert estimate([0.4, 0.5, 0.6]) == near({"mean": 0.5, "low": 0.5 - margin, "high": 0.5 + margin})
    assert estimate([0.4]) == {"mean": 0.4, "low": None, "high": None}
