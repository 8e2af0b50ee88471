"""Figures in plain words."""

from typing import Any, NamedTuple

SIMULATED = "Simulated judgments: no person gave these answers."
UNDEFINED = "–"


class Verdict(NamedTuple):
    headline: str
    details: list[str]


def percent(rate: float | None) -> str:
    return UNDEFINED if rate is None else f"{100 * rate:.1f}%"


def points(gap: float | None) -> str:
    return UNDEFINED if gap is None else f"{100 * gap:+z.1f}".replace("-", "−").replace("+0.0", "0.0")


def coefficient(value: float | None) -> str:
    return UNDEFINED if value is None else f"{value:z.3f}".replace("-", "−")


def span(rate: dict[str, Any]) -> str:
    return UNDEFINED if rate["rate"] is None else f"{100 * rate['low']:.1f}–{100 * rate['high']:.1f}%"


def measure_name(measure: str, labels: dict[str, str]) -> str:
    return labels.get(measure, "Refutation")


def difference(found: dict[str, Any], labels: dict[str, str]) -> str:
    measure = measure_name(found["measure"], labels).lower()
    arms = [(found["first"], found["first_rate"]), (found["second"], found["second_rate"])]
    low, high = found["low"], found["high"]
    if found["difference"] < 0:
        arms, low, high = arms[::-1], -high, -low
    (higher, top), (lower, bottom) = arms
    rates = f"{percent(top)} for {higher} against {percent(bottom)} for {lower}"
    gap = f"a gap of {100 * (top - bottom):.1f} points (95% interval {points(low)} to {points(high)})"
    if found["shown"]:
        return f"The study shows a difference in {measure}: {rates}, {gap}."
    sought = found["gap_to_detect"]
    target = "a gap of this size" if sought == abs(found["difference"]) else f"a {100 * sought:g}-point gap"
    return (
        f"The study does not show a difference in {measure}: {rates}, {gap}. "
        f"It would take about {found['items_needed']:,} items in each arm to detect {target}."
    )


def verdict(
    arms: dict[str, dict[str, Any]], differences: list[dict[str, Any]], labels: dict[str, str]
) -> Verdict:
    """What to say first, about the only arm or about the two best supported."""
    if not arms:
        return Verdict("No judgments yet.", [])
    best = next(iter(labels))
    measure = labels[best].lower()
    if not differences:
        [(name, arm)] = arms.items()
        support, refute = arm["support"][best], arm["refute"]
        return Verdict(
            f"The citations of {name} give {measure} {percent(support['rate'])} of the time.",
            [
                f"The 95% interval for {measure} is {span(support)}.",
                f"They refute the statement {percent(refute['rate'])} of the time ({span(refute)}).",
            ],
        )
    support, refute = differences[:2]
    first, second = support["first"], support["second"]
    against_leader = [d for d in differences if d["first"] == first and d["measure"] == best]
    if len(arms) > 2 and all(each["shown"] for each in against_leader):
        headline = f"Citations give {measure} more often for {first} than for any other arm."
    elif support["shown"]:
        headline = f"Citations give {measure} more often for {first} than for {second}."
    elif beaten := [each for each in against_leader if each["shown"]]:
        headline = f"Citations give {measure} more often for {first} than for {beaten[0]['second']}."
        return Verdict(headline, [beaten[0]["sentence"], support["sentence"]])
    elif refute["shown"]:
        more, fewer = (first, second) if refute["difference"] > 0 else (second, first)
        headline = f"Citations refute the statement more often for {more} than for {fewer}."
    else:
        headline = f"The study shows no clear difference between {first} and {second}."
    return Verdict(headline, [support["sentence"], refute["sentence"]])


def reliability(figures: dict[str, Any]) -> str:
    """Krippendorff's own thresholds for alpha."""
    if figures["undefined"]:
        return f"Undefined. {figures['undefined']}"
    if figures["alpha"] >= 0.8:
        return "High: single answers can be relied on."
    if figures["alpha"] >= 0.667:
        return "Moderate: single answers support tentative conclusions."
    if figures["ac1"] >= 0.8:
        return "People mostly give the common answer, but differ on when the rarer ones apply."
    return "Low: people often read the same item differently, so trust rates more than single answers."
