"""The planner: what each design would cost for a study's arms, and what it could find."""

from collections import Counter
from typing import NamedTuple

from annotate.labels import Task
from annotate.sampling import Sample
from wherefrom.stats import planning
from wherefrom.stats.planning import LEAN, PAPER, Design, Size

# A guess, for planning. The results show each person's real pace.
SECONDS_AN_ITEM = {Task.ONE: 30, Task.TWO: 60}
DESIGNS = {LEAN: "One judge, and a second for a fifth", PAPER: "Three judges, as in the paper"}


class Offer(NamedTuple):
    design: Design
    size: Size
    hours: float
    # Why it finds less than was asked for.
    note: str

    @property
    def name(self) -> str:
        return DESIGNS[self.design]

    @property
    def is_lean(self) -> bool:
        return self.design == LEAN


def offers(sample: Sample, task: int, gap: int | None, budget: int | None) -> list[Offer]:
    """Each design at the size that finds `gap` points within `budget` judgments, or else at the sample's."""
    statements: Counter[str] = Counter()
    for pool in sample.pools:
        statements[pool.arm.name] += pool.statements
    arms, topics, most = len(statements), len({pool.topic for pool in sample.pools}), min(statements.values())
    found = []
    for design in DESIGNS:
        limits = [(most, "The dataset has too few sentences or topics for more.")]
        if gap and (needed := planning.for_gap(design, arms, topics, gap / 100)):
            limits.append((needed.sentences, ""))
        if budget:
            if not (affordable := planning.for_budget(design, arms, topics, budget)):
                continue
            limits.append((affordable.sentences, "That is all that you can afford." if gap else ""))
        sentences, note = min(limits) if gap or budget else (sample.drawn, "")
        size = planning.size_of(design, arms, topics, sentences)
        found.append(Offer(design, size, size.judgments * SECONDS_AN_ITEM[Task(task)] / 3600, note))
    return found
