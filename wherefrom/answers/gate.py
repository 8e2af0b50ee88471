"""Whether a comparison passes."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from wherefrom.answers.comparison import SystemComparison
from wherefrom.answers.measures import MEASURES
from wherefrom.answers.wording import difference_in_words
from wherefrom.errors import Refusal

NO_BASELINE = "--fail-if-worse needs a baseline and a system to set against it. Name two files."


@dataclass(frozen=True)
class AnswerGate:
    """The least and the greatest rate of each measure, and whether a clear change for the worse fails."""

    under: Mapping[str, float]
    over: Mapping[str, float]
    if_worse: bool

    def __post_init__(self) -> None:
        for option, limits, wanted in (("--fail-under", self.under, True), ("--fail-over", self.over, False)):
            fitting = [name for name, measure in MEASURES.items() if measure.more_is_better == wanted]
            for name, limit in limits.items():
                if name in MEASURES and name not in fitting:
                    other = "--fail-over" if wanted else "--fail-under"
                    raise Refusal(f"{option} would reward a worse rate of {name}. Use {other}.")
                if name not in fitting:
                    raise Refusal(f"{option} does not know “{name}”. Choose from: {', '.join(fitting)}.")
                if not (isinstance(limit, int | float) and 0 <= limit <= 1):
                    raise Refusal(f"{option} takes a rate from 0 to 1, as in {name}=0.8.")

    @property
    def is_set(self) -> bool:
        return bool(self.under or self.over or self.if_worse)

    def failures(self, comparison: SystemComparison) -> list[str]:
        if self.if_worse and not comparison.baselines:
            raise Refusal(NO_BASELINE)
        for name in comparison.systems if self.if_worse else comparison.gated if self.is_set else ():
            # A judge that read little would otherwise let anything pass.
            if (scores := comparison.systems[name]).unchecked > scores.statements:
                cause = " ".join(comparison.notes)
                raise Refusal(f"The gate cannot decide: most statements of {name} went unchecked. {cause}")
        worse = [
            difference_in_words(one)
            for one in comparison.differences
            if self.if_worse and one.outcome == "worse" and MEASURES[one.measure].gates
        ]
        return [*self._beyond_limits(comparison), *worse]

    def _beyond_limits(self, comparison: SystemComparison) -> Iterator[str]:
        for system in comparison.gated:
            for name, limit in {**self.under, **self.over}.items():
                found = comparison.systems[system][name]
                if found.rate is None:
                    if name in self.under:
                        yield f"{system} has no {name} rate, so it does not reach {limit:g}."
                elif (
                    found.count / found.total < limit
                    if name in self.under
                    else found.count / found.total > limit
                ):
                    side = "under" if name in self.under else "over"
                    share = f"{found.rate:.3f} ({found.count:,} of {found.total:,})"
                    yield f"{system}: {name} is {share}, which is {side} {limit:g}."
