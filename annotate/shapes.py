"""Whether an analyst could tell arms apart by the shape of their items, without reading a word."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

from django.db.models import Count, Q

from annotate.items import NewItem
from annotate.models import Placement, Study
from annotate.teams import short_list

# Two arms that mix the same numbers of sources differ once a number's share of their items is this far apart.
TELLING_GAP = 0.25


class Shape(NamedTuple):
    sources: int
    has_context: bool


def warn_of_new(items: Sequence[NewItem]) -> str:
    shapes: dict[str, Counter[Shape]] = defaultdict(Counter)
    for item in items:
        shape = Shape(len(item.texts.evals), bool(item.texts.context_before or item.texts.context_after))
        for arm in item.arms:
            shapes[arm][shape] += 1
    return _warning(shapes)


def shape_warning(study: Study) -> str:
    """A sentence for the study's page and its report, or "" where the arms look alike."""
    if len(arms := dict(study.arms.values_list("pk", "name"))) < 2:
        return ""
    rows = Placement.objects.filter(arm__in=arms).annotate(
        second=~Q(item__eval_2=""),
        third=~Q(item__eval_3=""),
        context=~Q(item__context_before="", item__context_after=""),
    )
    rows, long = rows.filter(item__more_evals=[]), rows.exclude(item__more_evals=[])
    counts = rows.values_list("arm", "second", "third", "context").annotate(n=Count("*")).order_by()
    shapes: dict[str, Counter[Shape]] = defaultdict(Counter)
    for arm, second, third, context, count in counts:
        shapes[arms[arm]][Shape(1 + second + third, context)] += count
    for arm, context, more in long.values_list("arm", "context", "item__more_evals").iterator():
        shapes[arms[arm]][Shape(3 + len(more), context)] += 1
    return _warning(shapes)


def _warning(shapes: Mapping[str, Counter[Shape]]) -> str:
    sources = {arm: _shares((s.sources, n) for s, n in shapes[arm].items()) for arm in sorted(shapes)}
    context = {arm: _shares((s.has_context, n) for s, n in shapes[arm].items()) for arm in sorted(shapes)}
    if any(a.keys() != b.keys() or _gap(a, b) >= TELLING_GAP for a, b in _pairs(sources)):
        shown = (f"{arm} shows {_sources(shares)}" for arm, shares in sources.items())
        return f"Analysts could tell the arms apart by the number of sources: {short_list(shown)}."
    # A document of one sentence leaves a few items of any arm without context.
    if any(_gap(a, b) >= 2 * TELLING_GAP for a, b in _pairs(context)):
        shown = (f"{arm} in {shares.get(True, 0):.0%} of its items" for arm, shares in context.items())
        return f"Analysts could tell the arms apart by whether they show context: {short_list(shown)}."
    return ""


def _pairs(arms: Mapping[str, dict[int, float]]) -> Iterable[tuple[dict[int, float], dict[int, float]]]:
    """Arms of one shape are compared once, or 200 of them would make 19,900 pairs."""
    return combinations({frozenset(shares.items()): shares for shares in arms.values()}.values(), 2)


def _shares(counts: Iterable[tuple[int, int]]) -> dict[int, float]:
    totals: Counter[int] = Counter()
    for value, count in counts:
        totals[value] += count
    return {value: count / totals.total() for value, count in totals.items()}


def _gap(first: dict[int, float], second: dict[int, float]) -> float:
    return max(abs(first.get(value, 0) - second.get(value, 0)) for value in first | second)


def _sources(shares: dict[int, float]) -> str:
    if len(shares) == 1:
        return f"always {min(shares)}"
    return f"{min(shares)} to {max(shares)} ({sum(n * share for n, share in shares.items()):.1f} on average)"
