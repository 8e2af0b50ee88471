"""The paper's two rules for how long an extract may be."""

import statistics

from django.db.models import Q

from corpus.models import Dataset
from summaries.models import Method, Summary
from summaries.references import reference_system
from wherefrom.errors import Refusal
from wherefrom.summarizing.options import MAX_BUDGET, RULES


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
