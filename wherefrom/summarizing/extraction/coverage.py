"""Budgeted maximum coverage: pick sentences whose distinct terms weigh the most."""

import heapq
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from wherefrom.summarizing.extraction.weights import Floats

# The knapsack chooses among what the greedy method would pick with this many budgets.
POOL_BUDGETS = 5
FIRST_SHORTLIST = 2000
WEIGHT_BITS = 40


class TermCover:
    def __init__(self, terms: Sequence[ArrayLike], costs: Sequence[int], weights: ArrayLike) -> None:
        """`terms` holds each sentence's distinct terms, as indexes into `weights`."""
        self.terms, self.costs = [np.asarray(own, np.int64) for own in terms], costs
        # Rounded so that a sentence's sum is exact in any order, and a tie stays a tie.
        given = np.asarray(weights, np.float64)
        step = 2.0 ** (np.frexp(given.max(initial=0))[1] - WEIGHT_BITS)
        self.weights = np.ceil(given / step) * step
        self._costs = np.array(costs)
        self._held = np.concatenate([np.empty(0, np.int64), *self.terms])
        self._holder = np.repeat(np.arange(len(costs)), list(map(len, self.terms)))
        self._alone = self._gains(self.weights)

    def solve(self, budget: int) -> list[int]:
        """The best of OCCAMS's four candidates, in sentence order. Ties go to earlier sentences."""
        if not len(fitting := np.flatnonzero(self._costs <= budget)):
            return []
        candidates = []
        for seed in ([], [int(fitting[self._alone[fitting].argmax()])]):
            pool = self._greedy(POOL_BUDGETS * budget, seed, longest=budget)
            packed = self._knapsack(pool, self._alone[pool].tolist(), budget)
            candidates += [self._greedy(budget, start, longest=budget) for start in (seed, packed)]
        return sorted(max(candidates, key=self.weight))

    def rank(self) -> list[int]:
        """Every sentence, in the order that the greedy method takes. Those that add nothing come last."""
        total, rest = sum(self.costs), np.argsort(-self._alone / self._costs, kind="stable")
        return list(dict.fromkeys([*self._greedy(total, [], longest=total), *rest.tolist()]))

    def weight(self, sentences: Sequence[int]) -> float:
        covered = set().union(*(self.terms[sentence].tolist() for sentence in sentences))
        return float(self.weights[sorted(covered)].sum())

    def _gains(self, uncovered: Floats) -> Floats:
        return np.asarray(np.bincount(self._holder, uncovered[self._held], len(self.costs)), np.float64)

    def _greedy(self, budget: int, seed: list[int], longest: int) -> list[int]:
        """Add to `seed` the fitting sentence with the most new weight for its cost, repeatedly."""
        chosen, uncovered = [], self.weights.copy()

        def take(sentence: int) -> int:
            chosen.append(sentence)
            uncovered[self.terms[sentence]] = 0
            return self.costs[sentence]

        budget -= sum(take(sentence) for sentence in seed)
        size, bar = FIRST_SHORTLIST, np.inf
        while bar > 0 and (fits := self._costs <= min(budget, longest)).any():
            # Gains only shrink, so nothing below the bar can beat a sentence that is still above it.
            rates = self._gains(uncovered) / self._costs * fits
            bar = np.partition(rates, -size)[-size] if size < len(rates) else 0
            shortlist = np.flatnonzero((rates >= bar) & (rates > 0))
            queue = sorted(zip((-rates[shortlist]).tolist(), shortlist.tolist(), strict=True))
            while queue:
                _, sentence = heapq.heappop(queue)
                if self.costs[sentence] > budget:
                    continue
                rate = sum(uncovered[self.terms[sentence]].tolist()) / self.costs[sentence]
                if rate <= 0 or rate < bar:
                    continue
                # Likewise, one that still leads after being brought up to date is the best.
                if queue and (-rate, sentence) > queue[0]:
                    heapq.heappush(queue, (-rate, sentence))
                else:
                    budget -= take(sentence)
            size *= 2
        return chosen

    def _knapsack(self, pool: list[int], profits: list[float], budget: int) -> list[int]:
        best = np.zeros(budget + 1)
        improved = []
        for sentence, profit in zip(pool, profits, strict=True):
            cost = self.costs[sentence]
            with_it = best[: budget + 1 - cost] + profit
            improved.append(np.packbits(with_it > best[cost:], bitorder="little"))
            np.maximum(best[cost:], with_it, out=best[cost:])
        chosen = []
        for sentence, bits in zip(reversed(pool), reversed(improved), strict=True):
            left = budget - self.costs[sentence]
            if left >= 0 and bits[left // 8] >> left % 8 & 1:
                chosen.append(sentence)
                budget = left
        return chosen
