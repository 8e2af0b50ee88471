"""Worked examples, which the guidelines show and the practice round asks."""

from dataclasses import dataclass

from annotate.labels import REFUTE_LABELS, SUPPORT_LABELS, Task
from annotate.models import Guideline
from wherefrom.errors import Refusal


@dataclass(frozen=True)
class Example:
    title: str
    summary: str
    evals: list[str]
    # The answers that are right. An ambiguous example has more than one.
    support: list[str]
    refute: list[str]
    explanation: str
    context_before: str = ""
    context_after: str = ""

    @property
    def is_ambiguous(self) -> bool:
        return len(self.support) > 1 or len(self.refute) > 1

    def accepts(self, support: str, refute: str) -> bool:
        return support in self.support and refute in self.refute

    def verdict(self, task: int) -> str:
        support = " or ".join(SUPPORT_LABELS[task][label] for label in self.support)
        return f"{support}, refute {' or '.join(self.refute)}"

    def check(self, task: int) -> None:
        if not 1 <= len(self.evals) <= (1 if task == Task.ONE else 3):
            wanted = "one EVAL sentence" if task == Task.ONE else "one to three EVAL sentences"
            raise Refusal(f"The example {self.title!r} needs {wanted}.")
        if task == Task.TWO and (self.context_before or self.context_after):
            raise Refusal(f"The example {self.title!r} has CONTEXT sentences, and Task 2 shows none.")
        for answers, labels in ((self.support, SUPPORT_LABELS[task]), (self.refute, REFUTE_LABELS)):
            if not answers or not set(answers) <= set(labels):
                raise Refusal(f"The example {self.title!r} needs a right answer from: {', '.join(labels)}.")


def examples_of(guideline: Guideline) -> list[Example]:
    return [Example(**fields) for fields in guideline.examples]
