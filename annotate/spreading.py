"""Who gets which item, and in what order. Plain functions that know nothing of the database."""

import hashlib
import heapq
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from random import Random
from typing import NamedTuple

ORDER_ATTEMPTS = 30
# After this many other items, nobody remembers their answer to a sentence.
FAR_ENOUGH = 25


class Need(NamedTuple):
    item: int
    # The arms that the item stands in. Each person gets an even share of each stratum.
    stratum: Hashable
    # How many more people must judge it.
    copies: int
    # Those who have it already.
    holders: Collection[int]
    # Those who have it for another team, and so cannot get it.
    barred: Collection[int] = ()


def spread(needs: Iterable[Need], people: Sequence[int], random: Random) -> dict[int, list[int]]:
    """Give each item to the people who have least of its stratum, and then least in all."""
    strata: dict[Hashable, list[Need]] = defaultdict(list)
    shares: dict[Hashable, Counter[int]] = defaultdict(Counter)
    loads: Counter[int] = Counter()
    for need in needs:
        if need.holders:
            shares[need.stratum].update(need.holders)
            loads.update(need.holders)
        if need.copies > 0:
            strata[need.stratum].append(need)
    given: dict[int, list[int]] = defaultdict(list)
    for stratum, members in strata.items():
        random.shuffle(members)
        # Chance breaks ties, so that everyone shares items with everyone else.
        queue = sorted((shares[stratum][person], loads[person], random.random(), person) for person in people)
        for need in members:
            back, copies = [], need.copies
            while copies and queue:
                share, load, chance, person = heapq.heappop(queue)
                if person not in need.holders and person not in need.barred:
                    given[person].append(need.item)
                    loads[person] += 1
                    share, load, chance, copies = share + 1, load + 1, random.random(), copies - 1
                back.append((share, load, chance, person))
            for entry in back:
                heapq.heappush(queue, entry)
    return given


def level_order(strata: Mapping[int, Hashable], keys: Mapping[int, str], seed: int) -> list[int]:
    """Items in an order whose every beginning is level across strata, and keeps a sentence's versions.

    It depends on the seed alone, so teams that each take the first N items take the same ones.
    """
    level: Counter[Hashable] = Counter()
    ranks = {}
    for item in sorted(strata, key=lambda item: lot(seed, keys[item])):
        level[strata[item]] += 1
        ranks[item] = level[strata[item]]
    return sorted(ranks, key=ranks.__getitem__)


def chances_in_turn(sizes: Mapping[str, int], drawn: int) -> dict[str, float]:
    """Each topic's chance for any one statement, when topics give one each, in a random order, by turns."""
    chances, undealt = {}, float(drawn)
    # A topic that runs out leaves the rest of its share to the larger ones.
    for place, topic in enumerate(sorted(sizes, key=sizes.__getitem__)):
        share = min(undealt / (len(sizes) - place), sizes[topic])
        chances[topic], undealt = share / sizes[topic], undealt - share
    return chances


def lot(seed: int, name: str) -> bytes:
    """A random place for a name, which stays the same whatever other names take part."""
    return hashlib.blake2b(f"{seed} {name}".encode(), digest_size=8).digest()


def keep_apart(keys: Mapping[int, str], random: Random, before: Sequence[str] = ()) -> list[int]:
    """Shuffle items so that those with one key lie far apart, also from the keys that came `before`."""
    versions: dict[str, list[int]] = defaultdict(list)
    for item, key in keys.items():
        versions[key].append(item)
    most = max(map(len, versions.values()), default=1)
    wanted = min(FAR_ENOUGH, max(2, len(keys) // (2 * most)))
    best, best_gap = [], -1
    for _ in range(ORDER_ATTEMPTS):
        order = _interleave(versions.values(), random)
        if (gap := _smallest_gap([*before, *(keys[item] for item in order)], len(before))) > best_gap:
            best, best_gap = order, gap
        if gap >= wanted:
            break
    return best


def _interleave(groups: Iterable[list[int]], random: Random) -> list[int]:
    """The n versions of a sentence come at steps of 1/n of the whole, from a random start."""
    places = []
    for group in groups:
        random.shuffle(group)
        start = random.random()
        places += [((start + step) / len(group), item) for step, item in enumerate(group)]
    return [item for _, item in sorted(places)]


def _smallest_gap(keys: Sequence[str], start: int) -> int:
    last: dict[str, int] = {}
    gap = FAR_ENOUGH
    for place, key in enumerate(keys):
        if key in last and place >= start:
            gap = min(gap, place - last[key])
        last[key] = place
    return gap
