"""From each answer's counts to the systems' rates and their differences. Light enough for the web process."""

import heapq
import math
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from statistics import fmean
from typing import Any, Literal, NamedTuple

import numpy as np

from wherefrom.answers.measures import MEASURES, OF_CITATIONS
from wherefrom.answers.scores import AnswerCounts, ScoredAnswer
from wherefrom.stats import estimates, means

EXAMPLES = 10


class CountedAnswer(NamedTuple):
    """Answers with the same `question` are paired. `number` is the caller's way to find the answer again."""

    question: str
    counts: AnswerCounts
    number: int


@dataclass(frozen=True)
class SystemRate:
    """`count` out of `total`, with its 95% interval. None where there is nothing to measure."""

    rate: float | None = None
    low: float | None = None
    high: float | None = None
    count: int = 0
    total: int = 0


@dataclass(frozen=True)
class SystemScores:
    supported: SystemRate
    contradicted: SystemRate
    citation_recall: SystemRate
    citation_precision: SystemRate
    wholly_supported: SystemRate
    refusals: SystemRate
    # Words in an answer, refusals left out.
    length: means.MeanInterval | None
    answers: int
    questions: int
    statements: int
    partly_supported: int
    citations: int
    bad_citations: int
    # The sentences that are no statements.
    declined: int
    unchecked: int
    claimless: int

    def __getitem__(self, measure: str) -> SystemRate:
        if measure not in MEASURES:
            raise KeyError(measure)
        return getattr(self, measure)


@dataclass(frozen=True)
class SystemDifference:
    """`system` minus `baseline`. If `paired`, on the `shared` questions alone."""

    system: str
    baseline: str
    measure: str
    difference: float
    low: float
    high: float
    outcome: Literal["better", "worse", "unclear"]
    paired: bool
    shared: int


class Setback(NamedTuple):
    """The baseline's answer to a question, and a worse one."""

    baseline: str
    before: ScoredAnswer
    after: ScoredAnswer


@dataclass(frozen=True)
class SystemComparison:
    """What `wherefrom.compare` returns. Every verdict in it is automatic."""

    systems: dict[str, SystemScores]
    differences: list[SystemDifference]
    # For each system that is not a baseline, the one that it is set against.
    baselines: dict[str, str]
    # The systems that a least or greatest rate is asked of.
    gated: list[str]
    settings: dict[str, str]
    notes: list[str]
    worst: dict[str, list[ScoredAnswer]] = field(repr=False)
    setbacks: dict[str, list[Setback]] = field(repr=False)

    @property
    def finding(self) -> list[str]:
        """The result in words, a paragraph for each system."""
        from wherefrom.answers.wording import finding

        return finding(self)

    def failures(
        self,
        *,
        fail_under: Mapping[str, float] | None = None,
        fail_over: Mapping[str, float] | None = None,
        fail_if_worse: bool = False,
    ) -> list[str]:
        """Why the gate fails, in sentences. Empty if it passes."""
        from wherefrom.answers.gate import AnswerGate

        return AnswerGate(fail_under or {}, fail_over or {}, fail_if_worse).failures(self)

    def as_json(self) -> dict[str, Any]:
        from wherefrom.answers.wording import difference_in_words, remarks

        return {
            "automatic": True,
            "settings": self.settings,
            "finding": self.finding,
            "systems": {name: asdict(scores) for name, scores in self.systems.items()},
            "differences": [asdict(one) | {"words": difference_in_words(one)} for one in self.differences],
            "notes": remarks(self),
        }

    def as_html(self) -> str:
        """The report, as one file."""
        from wherefrom.answers.report import report

        return report(self)

    def __str__(self) -> str:
        from wherefrom.answers.wording import as_text

        return as_text(self)


def compare_scores(
    systems: Mapping[str, Sequence[CountedAnswer]],
    *,
    look_up: Callable[[int], ScoredAnswer] | None = None,
    baselines: Mapping[str, str] | None = None,
    gated: Collection[str] | None = None,
    settings: Mapping[str, str] | None = None,
    notes: Iterable[str] = (),
) -> SystemComparison:
    """The first system is every other's baseline, unless `baselines` says otherwise.

    `look_up` is asked for the few answers that the report shows. Without it, the report shows none.
    """
    if baselines is None:
        baselines = dict.fromkeys(list(systems)[1:], next(iter(systems), ""))
    questions = sorted({answer.question for answers in systems.values() for answer in answers})
    ids = {question: number for number, question in enumerate(questions)}
    differences = [
        found
        for system, baseline in baselines.items()
        for found in _differences(system, baseline, systems, ids, len(baselines))
    ]
    worst, setbacks = {}, {}
    if look_up:
        worst = {name: [look_up(one.number) for one in _worst(answers)] for name, answers in systems.items()}
        for system, baseline in baselines.items():
            pairs = _setbacks(systems[baseline], systems[system])
            setbacks[system] = [Setback(baseline, look_up(old), look_up(new)) for old, new in pairs]
    return SystemComparison(
        {name: _scores(answers, ids) for name, answers in systems.items()},
        differences,
        dict(baselines),
        list(systems if gated is None else gated),
        dict(settings or {}),
        list(notes),
        worst,
        setbacks,
    )


def _scores(answers: Sequence[CountedAnswer], ids: Mapping[str, int]) -> SystemScores:
    whole = AnswerCounts(*(sum(one.counts[at] for one in answers) for at in range(len(AnswerCounts._fields))))
    rates = dict.fromkeys(MEASURES, SystemRate())
    for name, measure in MEASURES.items():
        if (whole.markers or name not in OF_CITATIONS) and (found := _estimate(name, answers, ids)):
            count, total = map(sum, zip(*(measure.share(one.counts) for one in answers), strict=True))
            rate, low, high = map(float, found.interval)
            rates[name] = SystemRate(rate, low, high, count, total)
    lengths: dict[str, list[int]] = {}
    for one in answers:
        if not one.counts.is_refusal:
            lengths.setdefault(one.question, []).append(one.counts.words)
    return SystemScores(
        **rates,
        length=means.estimate(sorted(map(fmean, lengths.values())), highest=math.inf) if lengths else None,
        answers=len(answers),
        questions=len({one.question for one in answers}),
        statements=whole.statements,
        partly_supported=whole.partly_supported,
        citations=whole.markers,
        bad_citations=whole.bad,
        declined=whole.declined,
        unchecked=whole.unchecked,
        claimless=whole.sentences - whole.statements - whole.declined - whole.unchecked,
    )


def _estimate(
    measure: str, answers: Iterable[CountedAnswer], ids: Mapping[str, int]
) -> estimates.Estimate | None:
    """Questions are the sample, since the statements of one answer stand or fall together."""
    rows = sorted((ids[one.question], *MEASURES[measure].share(one.counts)) for one in answers)
    if not (rows := [row for row in rows if row[2]]):
        return None
    questions, hits, totals = np.array(rows).T
    return estimates.rate(hits, totals, estimates.Clustering(questions, questions))


def _differences(
    system: str,
    baseline: str,
    systems: Mapping[str, Sequence[CountedAnswer]],
    ids: Mapping[str, int],
    comparisons: int,
) -> Iterable[SystemDifference]:
    new, old = systems[system], systems[baseline]
    asked = [{one.question for one in answers} for answers in (new, old)]
    shared = asked[0] & asked[1]
    # Otherwise a system would gain by leaving out hard questions, and lose by being asked more of them.
    if paired := bool(shared) and 2 * len(shared) >= min(map(len, asked)):
        new, old = ([one for one in answers if one.question in shared] for answers in (new, old))
    for name, measure in MEASURES.items():
        # A system that stops citing has lost its recall, and does not escape the comparison.
        if name in OF_CITATIONS and not any(one.counts.markers for one in old):
            continue
        first, second = _estimate(name, new, ids), _estimate(name, old, ids)
        if first and second:
            gap = estimates.difference(first, second).among(comparisons)
            is_better = (gap.value > 0) == measure.more_is_better
            outcome: Any = "unclear" if not gap.leaves_out_zero else "better" if is_better else "worse"
            value, low, high = map(float, gap)
            yield SystemDifference(system, baseline, name, value, low, high, outcome, paired, len(shared))


def _faults(counts: AnswerCounts) -> int:
    """A contradiction weighs most, and a statement with some support least."""
    return 2 * (counts.statements - counts.supported + counts.contradicted) - counts.partly_supported


def _worst(answers: Sequence[CountedAnswer]) -> list[CountedAnswer]:
    def badness(one: CountedAnswer) -> tuple[float, int]:
        counts = one.counts
        miscited = counts.statements - counts.backed if counts.markers else 0
        return _faults(counts) / (counts.statements + 1), miscited

    return heapq.nlargest(EXAMPLES, (one for one in answers if any(badness(one))), key=badness)


def _setbacks(old: Sequence[CountedAnswer], new: Sequence[CountedAnswer]) -> list[tuple[int, int]]:
    """The numbers of the answers that lost most, each after that of the baseline's."""
    before = {one.question: one for one in reversed(old)}
    losses = [
        (loss, before[one.question].number, one.number)
        for one in new
        if one.question in before and (loss := _loss(before[one.question].counts, one.counts)) > 0
    ]
    return [(old, new) for _, old, new in heapq.nlargest(EXAMPLES, losses, key=lambda found: found[0])]


def _loss(old: AnswerCounts, new: AnswerCounts) -> float:
    def merit(counts: AnswerCounts) -> float:
        backed = counts.backed / 2 if old.markers else 0
        return (counts.supported - counts.contradicted + backed) / max(counts.statements, 1)

    if new.unchecked and not new.statements:
        return 0
    stopped_earning = old.earned / max(old.citations, 1) - new.earned / max(new.citations, 1)
    return merit(old) - merit(new) + stopped_earning / 4
