"""The two queues that a coordinator works through: refutations to code, and disagreements to decide."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.shortcuts import get_object_or_404

from annotate.models import Item, Judgment, Study
from results.adjudication import disagreements, standing_decisions, stands
from results.findings import Findings
from results.models import Adjudication, Coding, counted_judgments


@dataclass(frozen=True)
class Queue:
    items: list[int]
    waiting: set[int]

    @property
    def done(self) -> int:
        return len(self.items) - len(self.waiting)

    def next_waiting(self, after: int | None = None) -> int | None:
        """Goes round to the start, so that skipped items come up again."""
        start = self.items.index(after) + 1 if after in self.items else 0
        return next((pk for pk in self.items[start:] + self.items[:start] if pk in self.waiting), None)


@dataclass(frozen=True)
class CaseCoding:
    codes: list[str]
    tags: list[str]
    evals: list[int]
    note: str


@dataclass(frozen=True)
class CaseAnswer:
    annotator: str
    group: str
    support: str
    refute: bool | None
    refuting: list[int]
    comment: str
    coding: CaseCoding | None
    # Codes given to an earlier revision of the answer.
    lapsed_coding: CaseCoding | None


@dataclass(frozen=True)
class CaseDecision:
    support: str
    refute: bool
    note: str
    decided_by: str


@dataclass(frozen=True)
class ReviewCase:
    """An item with its answers, codes and decision. Arms are left out, so as to sway no one."""

    id: int
    item: str
    question: str
    summary: str
    evals: list[str]
    context_before: str
    context_after: str
    answers: list[CaseAnswer]
    decision: CaseDecision | None
    # One made before an answer changed or arrived.
    lapsed_decision: CaseDecision | None


def coding_queue(findings: Findings) -> Queue:
    marked = findings.answers.refutations()
    waiting = {pk for pk, name in marked if (pk, name) not in findings.codings}
    return Queue(sorted({pk for pk, _ in marked}), waiting)


def adjudication_queue(findings: Findings) -> Queue:
    """An item that was ever decided stays listed though people now agree, to be confirmed or withdrawn."""
    decided = Adjudication.objects.filter(item__study=findings.study).order_by("item")
    items = list(
        dict.fromkeys([*disagreements(findings.answers.with_hunted), *decided.values_list("item", flat=True)])
    )
    return Queue(items, set(items) - standing_decisions(findings.study).keys())


def item_to_work_on(study: str, pk: int) -> Item:
    return get_object_or_404(get_object_or_404(Study, name=study).items, pk=pk, expected_support="")


def cases(ids: Sequence[int]) -> list[ReviewCase]:
    items = Item.objects.select_related("adjudication__decided_by").in_bulk(ids)
    judgments: dict[int, list[Judgment]] = {pk: [] for pk in ids}
    counted = counted_judgments().filter(assignment__item__in=ids)
    related = counted.select_related("assignment__annotator", "assignment__batch", "assignment__coding")
    for judgment in related.order_by("assignment__annotator__username"):
        judgments[judgment.assignment.item_id].append(judgment)
    return [_case(items[pk], judgments[pk]) for pk in ids]


def _case(item: Item, judgments: list[Judgment]) -> ReviewCase:
    decision = lapsed = None
    if stored := getattr(item, "adjudication", None):
        decision = CaseDecision(stored.support, stored.refute, stored.note, stored.decided_by.username)
        if not stands(stored, [judgment.pk for judgment in judgments]):
            decision, lapsed = None, decision
    texts = item.question, item.summary, item.evals, item.context_before, item.context_after
    return ReviewCase(item.pk, item.key, *texts, list(map(_answer, judgments)), decision, lapsed)


def _answer(judgment: Judgment) -> CaseAnswer:
    assignment, coding, lapsed = judgment.assignment, None, None
    stored: Coding | None = getattr(assignment, "coding", None)
    if stored and judgment.refute:
        coding = CaseCoding(stored.codes.split(), stored.tags.split(), _numbers(stored.evals), stored.note)
        if stored.revision != judgment.revision:
            coding, lapsed = None, coding
    given = judgment.support, judgment.refute, _numbers(judgment.refuting), judgment.comment
    return CaseAnswer(assignment.annotator.username, assignment.batch.group, *given, coding, lapsed)


def _numbers(text: str) -> list[int]:
    return list(map(int, text.split()))
