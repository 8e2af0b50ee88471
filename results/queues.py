"""The two queues that a coordinator works through: refutations to code, and disagreements to decide."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.shortcuts import get_object_or_404

from annotate.models import Item, Judgment, Study
from results.adjudication import disagreements
from results.answers import load_answers
from results.models import Adjudication, counted_judgments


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


def coding_queue(study: Study) -> Queue:
    marked = counted_judgments(study).filter(refute=True)
    rows = list(marked.values_list("assignment__item", "assignment__coding__codes"))
    return Queue(sorted({pk for pk, _ in rows}), {pk for pk, codes in rows if not codes})


def adjudication_queue(study: Study) -> Queue:
    items = disagreements(load_answers(study))
    decided = Adjudication.objects.filter(item__study=study).values_list("item", flat=True)
    return Queue(items, set(items) - set(decided))


def item_to_work_on(study: str, pk: int) -> Item:
    return get_object_or_404(get_object_or_404(Study, name=study).items, pk=pk, expected_support="")


def cases(ids: Sequence[int]) -> list[dict[str, Any]]:
    """Items with everyone's answers, codes and the decision. Arms are left out, so as to sway no one."""
    items = Item.objects.select_related("adjudication__decided_by").in_bulk(ids)
    answers: dict[int, list[dict[str, Any]]] = {pk: [] for pk in ids}
    current = Judgment.objects.filter(assignment__item__in=ids, status=Judgment.Status.CURRENT)
    related = current.select_related("assignment__annotator", "assignment__batch", "assignment__coding")
    for judgment in related.order_by("assignment__annotator__username"):
        answers[judgment.assignment.item_id].append(_answer(judgment))
    return [_case(items[pk], answers[pk]) for pk in ids]


def _case(item: Item, answers: list[dict[str, Any]]) -> dict[str, Any]:
    decision = getattr(item, "adjudication", None)
    return {
        "id": item.pk,
        "item": item.key,
        "summary": item.summary,
        "evals": item.evals,
        "context_before": item.context_before,
        "context_after": item.context_after,
        "answers": answers,
        "decision": decision
        and {
            "support": decision.support,
            "refute": decision.refute,
            "note": decision.note,
            "decided_by": decision.decided_by.username,
        },
    }


def _answer(judgment: Judgment) -> dict[str, Any]:
    coding = getattr(judgment.assignment, "coding", None) if judgment.refute else None
    return {
        "annotator": judgment.assignment.annotator.username,
        "group": judgment.assignment.batch.group,
        "support": judgment.support,
        "refute": judgment.refute,
        "refuting": list(map(int, judgment.refuting.split())),
        "comment": judgment.comment,
        "coding": coding
        and {
            "codes": coding.codes.split(),
            "tags": coding.tags.split(),
            "evals": list(map(int, coding.evals.split())),
            "note": coding.note,
        },
    }
