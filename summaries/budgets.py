"""How long an extract may be: a fixed number, or one of the paper's two rules."""

import statistics

from django.db.models import Q

from corpus.models import Dataset
from summaries.models import Method, Summary
from summaries.references import reference_system
from wherefrom.errors import Refusal

DEFAULT_BUDGETS = {"characters": 1200, "words": 200}
UNITS = tuple(DEFAULT_BUDGETS)
MAX_BUDGET = 100_000
RULES = {
    "abstractive": "the 75th percentile of the abstractive summaries' lengths",
    "reference": "the median of the reference summaries' lengths",
}


def check_budget(budget: int | str) -> int | str:
    """A number, which may come as text, or the name of a rule."""
    if budget in RULES:
        return budget
    digits = str(budget).strip()
    if digits.isdecimal() and len(digits) < 10 and 1 <= int(digits) <= MAX_BUDGET:
        return int(digits)
    raise Refusal(f"A budget is a whole number from 1 to {MAX_BUDGET:,}, “abstractive” or “reference”.")


def apply_rule(dataset: Dataset, rule: str, unit: str) -> int:
    from wherefrom.text.words import length

    if rule == "reference":
        source, quartile = Q(system=reference_system(dataset)), 2
    else:
        source, quartile = Q(system__method=Method.ABSTRACTIVE) | Q(system__name=Method.ABSTRACTIVE), 3
    texts = Summary.objects.filter(source, system__dataset=dataset).values_list("text", flat=True)
    lengths = [length(text, unit) for text in texts.iterator()]
    if not lengths:
        raise Refusal(
            f"The budget is to be {RULES[rule]}, but {dataset} has none. Add them, or give a number."
        )
    cuts = statistics.quantiles(lengths, method="inclusive") if len(lengths) > 1 else lengths * 3
    return min(max(int(cuts[quartile - 1]), 1), MAX_BUDGET)
