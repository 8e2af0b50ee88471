"""A comparison in words, for a terminal, the report and the admin."""

import re
import textwrap
from collections.abc import Iterator, Sequence

from wherefrom.answers.comparison import SystemComparison, SystemDifference, SystemRate, SystemScores
from wherefrom.answers.measures import MEASURES, OF_CITATIONS
from wherefrom.text.counts import counted, listing

NAMES = {
    "supported": "supported statements",
    "contradicted": "contradicted statements",
    "citation_recall": "citation recall",
    "citation_precision": "citation precision",
    "wholly_supported": "wholly supported answers",
    "refusals": "refusals",
}
GROUNDING = ("supported", "contradicted", "wholly_supported")
AUTOMATIC = "The verdicts are automatic, and can be wrong."
UNPRINTABLE = re.compile("[\0-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def percent(rate: float | None) -> str:
    if rate is None:
        return "–"
    return f"{rate:.1%}" if 0 < rate < 0.005 or 0.995 <= rate < 1 else f"{rate:.0%}"


def points(gap: float) -> str:
    return f"{100 * gap:+.1f}".replace("-", "−") if round(gap, 3) else "0"


def rate_in_words(found: SystemRate) -> str:
    return (
        "–"
        if found.rate is None
        else f"{percent(found.rate)} ({percent(found.low)} to {percent(found.high)})"
    )


def gap_in_words(gap: SystemDifference) -> str:
    return f"{points(gap.difference)} points, between {points(gap.low)} and {points(gap.high)}"


def difference_in_words(gap: SystemDifference) -> str:
    about = f"{NAMES[gap.measure]} ({gap_in_words(gap)})"
    if gap.outcome == "unclear":
        return f"{gap.system} and {gap.baseline} show no clear difference in {about}."
    return f"{gap.system} is {gap.outcome} than {gap.baseline} on {about}."


def finding(comparison: SystemComparison) -> list[str]:
    return [" ".join(paragraph) for paragraph in finding_in_parts(comparison)]


def finding_in_parts(comparison: SystemComparison) -> list[list[str]]:
    """A paragraph for each system that is not a baseline. Its first sentence can stand alone."""
    if not comparison.baselines:
        return [list(_alone(name, scores)) for name, scores in comparison.systems.items()]
    return [list(_against(comparison, *pair)) for pair in comparison.baselines.items()]


def _alone(name: str, scores: SystemScores) -> Iterator[str]:
    if scores.statements:
        yield f"The passages support {rate_in_words(scores.supported)} of the statements of {name}."
        yield f"They contradict {percent(scores.contradicted.rate)}."
    else:
        yield f"No statement of {name} was checked."
    if scores.citation_recall.rate is not None:
        yield f"{percent(scores.citation_recall.rate)} are supported by the passages that they cite."
    yield f"It refused {scores.refusals.count or 'none'} of {counted(scores.answers, 'answer')}."


def _against(comparison: SystemComparison, system: str, baseline: str) -> Iterator[str]:
    gaps = [one for one in comparison.differences if one.system == system]
    yield _headline(system, baseline, gaps)
    for outcome in ("worse", "better"):
        if shown := [f"{NAMES[one.measure]} ({gap_in_words(one)})" for one in gaps if one.outcome == outcome]:
            yield f"It is {outcome} on {listing(shown)}."
    for one in gaps:
        if one.measure == "supported" and one.outcome == "unclear":
            yield f"The gap in supported statements ({gap_in_words(one)}) could be chance."
    if gaps:
        asked = [comparison.systems[name].questions for name in (system, baseline)]
        yield _basis(gaps[0], sum(asked) - 2 * gaps[0].shared)


def _headline(system: str, baseline: str, gaps: Sequence[SystemDifference]) -> str:
    def outcomes(measures: Sequence[str]) -> set[str]:
        return {one.outcome for one in gaps if one.measure in measures and one.outcome != "unclear"}

    grounding, citing, refusing = outcomes(GROUNDING), outcomes(OF_CITATIONS), outcomes(["refusals"])
    if not any(one.measure == "supported" for one in gaps) and not refusing:
        return f"{system} and {baseline} cannot be compared: one has no statement that was checked."
    clauses = {
        "better": ("is better grounded than", "cites better than", "refuses less often than"),
        "worse": ("is less well grounded than", "cites worse than", "refuses more often than"),
    }
    said = [
        (outcome, clauses[outcome][at])
        for at, found in enumerate((grounding, citing, refusing))
        for outcome in found
        if len(found) == 1
    ]
    if not said:
        mixed = grounding or citing
        return (
            f"{system} is better than {baseline} in some ways, and worse in others."
            if mixed
            else f"These answers show no clear difference between {system} and {baseline}."
        )
    (lead, opening), *others = said
    alike, unlike = (
        [clause.removesuffix(" than") for outcome, clause in others if (outcome == lead) == same]
        for same in (True, False)
    )
    ending = f", and {listing(alike)}" * bool(alike) + f", but {listing(unlike)}" * bool(unlike)
    return f"{system} {opening} {baseline}{ending}."


def _basis(gap: SystemDifference, unshared: int) -> str:
    if gap.paired:
        left_out = f", without the {unshared:,} that only one was asked" * bool(unshared)
        return f"They are compared on the {counted(gap.shared, 'question')} that both were asked{left_out}."
    shared = f"only {counted(gap.shared, 'question')}" if gap.shared else "no question"
    return f"They share {shared}, so a difference may come from the questions."


def remarks(comparison: SystemComparison) -> list[str]:
    """What a reader of the rates should know."""
    found = list(comparison.notes)
    for name, scores in comparison.systems.items():
        if not scores.citations:
            found.append(f"{name} has no citation markers, and so no citation scores.")
        if scores.bad_citations:
            bad, every = scores.bad_citations, scores.citations
            hint = " Where passages have ids, a marker must give the id." * (2 * bad > every)
            found.append(f"{name}: {bad:,} of {counted(every, 'citation')} named no passage.{hint}")
        if scores.unchecked:
            found.append(
                f"{name}: {counted(scores.unchecked, 'statement')} went unchecked, outside all rates."
            )
    return found


def table_rows(comparison: SystemComparison) -> list[tuple[str, list[str]]]:
    """Each row's label, and a cell for each system."""
    systems = comparison.systems.values()
    rows = [
        (measure.label, [rate_in_words(scores[name]) for scores in systems])
        for name, measure in MEASURES.items()
    ]
    rows.append(("Words an answer", [f"{one.length['mean']:,.0f}" if one.length else "–" for one in systems]))
    counts = {
        "answers": "Answers",
        "statements": "Statements",
        "citations": "Citations",
        "bad_citations": "Bad citations",
        "declined": "Sentences that decline",
        "claimless": "Sentences with no claim",
    }
    return rows + [(label, [f"{getattr(one, key):,}" for one in systems]) for key, label in counts.items()]


def method(comparison: SystemComparison) -> str:
    settings = comparison.settings
    revision = f" (revision {settings['revision'][:12]})" if settings.get("revision") else ""
    judge = f" They were given by {settings['model']}{revision}." if settings.get("model") else ""
    widened = " Those of differences are widened for the number of systems." * (len(comparison.baselines) > 1)
    return f"{AUTOMATIC}{judge} Intervals are 95%, and treat the questions as a sample.{widened}"


def as_text(comparison: SystemComparison) -> str:
    rows = [["", *comparison.systems], *([label, *cells] for label, cells in table_rows(comparison))]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    table = "\n".join("   ".join(map(str.ljust, row, widths)).rstrip() for row in rows)

    def wrapped(paragraphs: Sequence[str]) -> list[str]:
        return [textwrap.fill(one, 100, break_on_hyphens=False, break_long_words=False) for one in paragraphs]

    closing = "\n".join(wrapped([*remarks(comparison), method(comparison)]))
    return UNPRINTABLE.sub(" ", "\n\n".join([*wrapped(finding(comparison)), table, closing]))
