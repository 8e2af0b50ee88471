from collections import Counter
from itertools import combinations, pairwise
from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st

from annotate.spreading import Need, keep_apart, level_order, spread


def unevenness(counts):
    return max(counts) - min(counts)


@settings(max_examples=300)
@given(st.lists(st.integers(1, 25), min_size=1, max_size=5), st.integers(1, 9), st.data(), st.integers())
def test_overlap_is_exact_and_shares_are_even_in_all_and_in_each_arm(sizes, head_count, data, seed):
    overlap, people = data.draw(st.integers(1, head_count)), list(range(head_count))
    arm_of = dict(enumerate(arm for arm, size in enumerate(sizes) for _ in range(size)))
    shares = spread([Need(item, arm, overlap, ()) for item, arm in arm_of.items()], people, Random(seed))
    assert Counter(item for share in shares.values() for item in set(share)) == dict.fromkeys(arm_of, overlap)
    assert unevenness([len(shares[person]) for person in people]) <= 1
    for arm in range(len(sizes)):
        assert unevenness([sum(arm_of[item] == arm for item in shares[person]) for person in people]) <= 1


@given(st.lists(st.sets(st.integers(0, 4)), max_size=30), st.integers(1, 5))
def test_earlier_holders_count_and_get_nothing_twice(holders, overlap):
    needs = [Need(item, 0, overlap - len(held), held) for item, held in enumerate(holders)]
    shares = spread(needs, range(5), Random(0))
    for item, held in enumerate(holders):
        new = [person for person, share in shares.items() for other in share if other == item]
        assert len(held | set(new)) == len(held) + len(new) == max(overlap, len(held))


def test_every_pair_of_people_shares_items():
    shares = spread([Need(item, 0, 2, ()) for item in range(120)], range(6), Random(0))
    assert all(set(first) & set(second) for first, second in combinations(shares.values(), 2))


@given(st.lists(st.integers(1, 3), min_size=8, max_size=60), st.integers())
def test_versions_of_a_sentence_never_follow_each_other(versions, seed):
    keys = dict(enumerate(f"s{n}" for n, count in enumerate(versions) for _ in range(count)))
    order = keep_apart(keys, Random(seed), before=["s0"])
    assert sorted(order) == list(keys)
    assert all(first != second for first, second in pairwise(["s0", *(keys[item] for item in order)]))


def test_a_place_in_the_order_says_nothing_of_the_arm():
    # Items 0 to 29 and 30 to 59 are versions of the same sentences, and 60 to 89 stand alone.
    keys = {item: f"s{item % 30 if item < 60 else item}" for item in range(90)}
    orders = [[item // 30 for item in keep_apart(keys, Random(seed))] for seed in range(300)]
    for place in zip(*orders, strict=True):
        assert all(65 < count < 135 for count in Counter(place).values())
    repeats = [first == second for order in orders for first, second in pairwise(order)]
    assert 0.3 < sum(repeats) / len(repeats) < 0.35


def test_the_first_items_are_level_across_arms_and_keep_their_pairs():
    strata, keys = {item: item // 20 for item in range(40)}, {item: f"s{item % 20}" for item in range(40)}
    first = level_order(strata, keys, seed=1)[:10]
    assert Counter(strata[item] for item in first) == {0: 5, 1: 5}
    assert set(Counter(keys[item] for item in first).values()) == {2}
