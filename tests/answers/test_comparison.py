import random

import pytest

from wherefrom import Refusal
from wherefrom.answers.comparison import CountedAnswer, compare_scores
from wherefrom.answers.scores import AnswerCounts

NOTHING = AnswerCounts(*[0] * len(AnswerCounts._fields))


def system(supported, first=0, size=10, cites=True):
    """An answer for each number of supported statements. None is a refusal."""

    def counts(good):
        if good is None:
            return NOTHING
        cited = {"backed": good, "earned": good, "citations": size, "markers": size} if cites else {}
        return NOTHING._replace(statements=size, sentences=size, supported=good, words=50, **cited)

    return [CountedAnswer(f"q{at}", counts(good), at) for at, good in enumerate(supported, first)]


def gap(comparison, measure="supported"):
    return next(one for one in comparison.differences if one.measure == measure)


VARIED = [2, 9, 5, 8, 3, 7, 9, 1, 6, 4] * 4


def test_pairing_shows_a_drop_that_other_questions_would_hide():
    worse = [good - 1 for good in VARIED]
    paired = compare_scores({"old": system(VARIED), "new": system(worse)})
    apart = compare_scores({"old": system(VARIED), "new": system(worse, first=100)})
    assert gap(paired).difference == gap(apart).difference == pytest.approx(-0.1)
    assert (gap(paired).outcome, gap(apart).outcome) == ("worse", "unclear")
    assert paired.finding[0].startswith("new is less well grounded than old, and cites worse.")
    assert "share no question" in apart.finding[0]
    assert paired.failures(fail_if_worse=True)
    assert not apart.failures(fail_if_worse=True)


def test_more_statements_about_the_same_questions_add_no_certainty():
    def width(size):
        found = compare_scores({"rag": system([0, size] * 10, size=size)}).systems["rag"].supported
        return found.high - found.low

    assert width(100) == pytest.approx(width(1), rel=0.05)


def test_leaving_out_hard_questions_gains_nothing():
    comparison = compare_scores({"old": system([9] * 20 + [0] * 20), "new": system([9] * 20)})
    assert (gap(comparison).difference, gap(comparison).shared) == (0, 20)
    assert "without the 20 that only one was asked" in comparison.finding[0]


def test_refusing_does_not_win():
    comparison = compare_scores({"old": system([10, 2] * 20), "new": system([10, None] * 20)})
    assert comparison.finding[0].startswith("new is better grounded than old")
    assert "but refuses more often." in comparison.finding[0]
    [failure] = comparison.failures(fail_if_worse=True)
    assert "refusals" in failure
    assert compare_scores({"old": system(VARIED), "new": system([None] * 40)}).failures(fail_if_worse=True)


def test_a_system_that_stops_citing_fails_and_one_that_never_cited_does_not():
    stopped = compare_scores({"old": system(VARIED), "new": system(VARIED, cites=False)})
    assert stopped.systems["new"].citation_recall.rate is None
    assert "citation recall" in stopped.failures(fail_if_worse=True)[0]
    never = compare_scores({"old": system(VARIED, cites=False), "new": system(VARIED, cites=False)})
    assert not never.failures(fail_if_worse=True)
    assert len(never.failures(fail_under={"citation_recall": 0.1})) == 2


def test_the_order_of_the_lines_does_not_matter():
    old, new = system(VARIED), system(VARIED[::-1])
    shuffled = {"old": random.Random(0).sample(old, 40), "new": new[::-1]}
    assert compare_scores(shuffled).as_json() == compare_scores({"old": old, "new": new}).as_json()


def test_limits():
    comparison = compare_scores({"rag": system([8, 8, 8, None])})
    assert not comparison.failures(fail_under={"supported": 0.8}, fail_over={"refusals": 0.25})
    assert comparison.failures(fail_under={"supported": 0.81}) == [
        "rag: supported is 0.800 (24 of 30), which is under 0.81."
    ]
    assert comparison.failures(fail_over={"refusals": 0.2})


@pytest.mark.parametrize(
    ("gate", "message"),
    [
        ({"fail_under": {"suported": 0.8}}, "Choose from"),
        ({"fail_under": {"supported": 80}}, "from 0 to 1"),
        ({"fail_under": {"refusals": 0.1}}, "Use --fail-over"),
        ({"fail_if_worse": True}, "needs a baseline"),
    ],
)
def test_a_gate_that_means_nothing_is_refused(gate, message):
    with pytest.raises(Refusal, match=message):
        compare_scores({"rag": system(VARIED)}).failures(**gate)
