"""Budgeted maximum coverage: pick sentences whose distinct terms weigh the most."""

import heapq
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

# The knapsack chooses among what the greedy method would pick with this many budgets.
POOL_BUDGETS = 5


@dataclass(frozen=True)
class TermCover:
    terms: Sequence[Sequence[int]]  # each sentence's distinct terms, as indexes into `weights`
    costs: Sequence[int]
    weights: Sequence[float]

    def solve(self, budget: int) -> list[int]:
        """The best of OCCAMS's four candidates, in sentence order. Ties go to earlier sentences."""
        alone = {at: self._alone(at) for at, cost in enumerate(self.costs) if cost <= budget}
        if not alone:
            return []
        queue = sorted((-weight / self.costs[at], at) for at, weight in alone.items())
        candidates = []
        for seed in ([], [max(alone, key=alone.__getitem__)]):
            pool = self._greedy(queue, POOL_BUDGETS * budget, seed)
            packed = self._knapsack(pool, [alone[sentence] for sentence in pool], budget)
            candidates += [self._greedy(queue, budget, start) for start in (seed, packed)]
        return sorted(max(candidates, key=self.weight))

    def rank(self) -> list[int]:
        """Every sentence, in the order that the greedy method takes. Those that add nothing come last."""
        queue = sorted((-self._alone(at) / cost, at) for at, cost in enumerate(self.costs))
        taken = self._greedy(queue, sum(self.costs), [])
        return list(dict.fromkeys([*taken, *(sentence for _, sentence in queue)]))

    def weight(self, sentences: Sequence[int]) -> float:
        covered = set().union(*(self.terms[sentence] for sentence in sentences))
        return sum(map(self.weights.__getitem__, covered))

    def _alone(self, sentence: int) -> float:
        return sum(map(self.weights.__getitem__, self.terms[sentence]))

    def _greedy(self, queue: list[tuple[float, int]], budget: int, seed: list[int]) -> list[int]:
        """Add to `seed` the fitting sentence with the most new weight for its cost, repeatedly."""
        queue, chosen, uncovered = list(queue), [], list(self.weights)

        def take(sentence: int) -> int:
            chosen.append(sentence)
            for term in self.terms[sentence]:
                uncovered[term] = 0.0
            return self.costs[sentence]

        budget -= sum(take(sentence) for sentence in seed)
        while queue:
            _, sentence = heapq.heappop(queue)
            if self.costs[sentence] > budget:
                # Nor will any other that is too long fit later. Sifting them is quicker than popping each.
                queue = [entry for entry in queue if self.costs[entry[1]] <= budget]
                heapq.heapify(queue)
                continue
            gain = sum(map(uncovered.__getitem__, self.terms[sentence]))
            if gain <= 0:
                continue
            # Gains only shrink, so one that still leads after being brought up to date is the best.
            entry = (-gain / self.costs[sentence], sentence)
            if queue and entry > queue[0]:
                heapq.heappush(queue, entry)
            else:
                budget -= take(sentence)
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
