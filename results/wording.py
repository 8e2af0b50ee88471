"""Figures in plain words. Each kind of number is rounded here and nowhere else."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from results.figures import Coefficients, Difference, Rate, ShownRates

SIMULATED = "Simulated judgments: no person gave these answers."
UNCITED = "Support is over all statements: one without a citation counts as No support."
WEIGHTED = "Rates are over statements, not topics: each item is weighted by its chance of being drawn."
CITED_ONLY = (
    "This study drew only statements that every arm of a system cites. Its rates hold for those alone, "
    "and cannot say which arm is better supported over all statements."
)
RUNNING = "The study is incomplete, so its intervals are wider ones that hold however often you look."
NOT_ENOUGH = "Not enough has been judged to stop early."
CUT_SHORT = "The study was closed before its planned end."
HUNTED = (
    "Items that were picked as likely refuted count here and in no rate, so do not compare arms by these."
)
UNDEFINED = "–"
MAX_STATED = 8
MAX_NAMED = 5


class Headline(NamedTuple):
    measure: str
    higher: str
    # None for every other arm.
    lower: str | None


def percent(rate: float | None) -> str:
    return UNDEFINED if rate is None else f"{100 * rate:.1f}%"


def points(gap: float | None) -> str:
    return UNDEFINED if gap is None else f"{100 * gap:+z.1f}".replace("-", "−").replace("+0.0", "0.0")


def coefficient(value: float | None) -> str:
    return UNDEFINED if value is None else f"{value:z.3f}".replace("-", "−")


def span(rate: Rate) -> str:
    return UNDEFINED if rate.rate is None else f"{percent(rate.low).rstrip('%')}–{percent(rate.high)}"


def measure_name(measure: str, labels: Mapping[str, str]) -> str:
    return labels.get(measure, "Refutation")


def listed(names: Sequence[str], conjunction: str = "and") -> str:
    if len(names) > MAX_NAMED + 1:
        names = [*names[:MAX_NAMED], f"{len(names) - MAX_NAMED:,} others"]
    return f" {conjunction} ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def difference(found: Difference, labels: Mapping[str, str]) -> str:
    measure = measure_name(found.measure, labels).lower()
    (higher, lower), (bottom, top) = found.ranked, sorted([found.first_rate, found.second_rate])
    low, high = (found.low, found.high) if found.difference >= 0 else (-found.high, -found.low)
    rates = f"{percent(top)} for {higher} against {percent(bottom)} for {lower}"
    size = points(abs(found.difference)).lstrip("+")
    gap = f"a gap of {size} points (95% interval {points(low)} to {points(high)})"
    if found.shown:
        return f"The study shows a difference in {measure}: {rates}, {gap}."
    sought = found.gap_to_detect or 0
    target = "a gap of this size" if sought == abs(found.difference) else f"a {100 * sought:g}-point gap"
    return (
        f"The study does not show a difference in {measure}: {rates}, {gap}. "
        f"It would take about {found.items_needed:,} items in each arm to detect {target}."
    )


def leading(differences: Sequence[Difference]) -> Headline | None:
    """What the headline says."""
    top = differences[0]
    leader = [each for each in differences if (each.first, each.measure) == (top.first, top.measure)]
    if len(leader) > 1 and all(each.shown for each in leader):
        return Headline(top.measure, top.first, None)
    return next((Headline(each.measure, *each.ranked) for each in _shown(differences)), None)


def headline(
    arms: Mapping[str, ShownRates], differences: Sequence[Difference], labels: Mapping[str, str]
) -> str:
    """`arms` are those that have judgments."""
    best, measure = next((label, name.lower()) for label, name in labels.items())
    if not arms:
        return "No judgments yet."
    if not differences:
        [(name, arm)] = arms.items()
        return f"The citations of {name} give {measure} {percent(arm.shares[best].rate)} of the time."
    if claim := leading(differences):
        does = "refute the statement" if claim.measure == "refute" else f"give {measure}"
        lower = "any other arm" if claim.lower is None else claim.lower
        return f"Citations {does} more often for {claim.higher} than for {lower}."
    between = (
        f"{differences[0].first} and {differences[0].second}" if len(arms) == 2 else f"its {len(arms)} arms"
    )
    return f"The study shows no clear difference between {between}."


def details(
    arms: Mapping[str, ShownRates], differences: Sequence[Difference], labels: Mapping[str, str]
) -> list[str]:
    """Every difference that the table shows, and how the two best supported arms compare."""
    if not differences:
        return [sentence for arm in arms.values() for sentence in _lone_arm(arm, labels)]
    shown, top = _shown(differences), differences[0]
    # Neither measure may crowd the other out.
    on_support, on_refute = (
        [each for each in shown if (each.measure == "refute") == kind] for kind in (False, True)
    )
    stated = (
        shown if len(shown) <= MAX_STATED else on_support[: MAX_STATED // 2] + on_refute[: MAX_STATED // 2]
    )
    sentences = [each.sentence for each in stated]
    if unstated := len(shown) - len(stated):
        sentences.append(f"The table of differences shows {unstated:,} more.")
    closest = (each for each in differences[:2] if (each.first, each.second) == (top.first, top.second))
    sentences += [each.sentence for each in closest if not each.shown]
    if top.comparisons > 1:
        sentences.append(
            f"These intervals allow for the {top.comparisons:,} comparisons among {len(arms)} arms."
        )
    return sentences


def assisted(
    arms: Mapping[str, ShownRates], differences: Sequence[Difference], labels: Mapping[str, str]
) -> str:
    """The assisted figure for the two best supported arms or, with no differences, for the one in `arms`."""
    best, measure = next((label, name.lower()) for label, name in labels.items())
    opening = "Assisted by automatic verdicts on the items that nobody judged,"
    if not differences:
        [rate] = (arm.shares[best] for arm in arms.values())
        return f"{opening} {measure} is {percent(rate.rate)} ({span(rate)})."
    top = differences[0]
    return (
        f"{opening} {measure} for {top.first} minus {top.second} is {points(top.difference)} points "
        f"({points(top.low)} to {points(top.high)})."
    )


def enough(
    arms: Mapping[str, ShownRates],
    differences: Sequence[Difference],
    labels: Mapping[str, str],
    gap: int | None,
) -> str:
    """Why no more need be judged, or "". `gap` is the one worth finding, in points."""
    best, measure = next((label, name.lower()) for label, name in labels.items())
    within, opening = (gap or 0) / 100, "Enough has been judged:"
    if len(arms) == 1:
        [rate] = (arm.shares[best] for arm in arms.values())
        if rate.low is not None and rate.high is not None and rate.high - rate.low <= 2 * within:
            return f"{opening} the rate of {measure} is known to within {gap} points."
    if not differences or not all(arm.n for arm in arms.values()):
        return ""
    leader = [each for each in differences if (each.first, each.measure) == (differences[0].first, best)]
    if all(each.shown for each in leader):
        return f"{opening} the lead of {leader[0].first} in {measure} holds despite an early stop."
    if all(each.shown or max(-each.low, each.high) < within for each in leader):
        return f"{opening} any gap in {measure} still hidden is under the {gap} points worth finding."
    return ""


def cited_shares(arms: Mapping[str, ShownRates]) -> str:
    shares = sorted((arm.cited_share, name) for name, arm in arms.items() if arm.cited_share is not None)
    return (
        f"Statements with a citation: {listed([f'{percent(share)} for {name}' for share, name in shares])}."
    )


def _shown(differences: Sequence[Difference]) -> list[Difference]:
    return sorted((each for each in differences if each.shown), key=lambda each: each.measure == "refute")


def _lone_arm(arm: ShownRates, labels: Mapping[str, str]) -> list[str]:
    best, name = next(iter(labels.items()))
    refuting = f"They refute the statement {percent(arm.refute.rate)} of the time ({span(arm.refute)})."
    return [
        f"The 95% interval for {name.lower()} is {span(arm.shares[best])}.",
        "Nobody was asked about refutation." if arm.refute.rate is None else refuting,
    ]


def reliability(figures: Coefficients) -> str:
    """Krippendorff's own thresholds for alpha."""
    if figures.alpha is None or figures.ac1 is None:
        return f"Undefined. {figures.undefined}"
    if figures.alpha >= 0.8:
        return "High: single answers can be relied on."
    if figures.alpha >= 0.667:
        return "Moderate: single answers support tentative conclusions."
    if figures.ac1 >= 0.8:
        return "People mostly give the common answer, but differ on when the rarer ones apply."
    return "Low: people often read the same item differently, so trust rates more than single answers."
