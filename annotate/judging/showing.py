"""All that an analyst's browser is told about an item. Nothing else of an item may leave here."""

from typing import TypedDict

from django.template.loader import render_to_string
from django.utils.safestring import SafeString, mark_safe

from annotate.guidelines.examples import Example
from annotate.judging.highlights import highlight
from annotate.judging.work import Numbering, current_judgment
from annotate.models import Assignment, Item, Judgment, Study

# Longer items are set in smaller type, so that they still fit a laptop's screen.
SIZES = ((1900, "longest"), (1400, "longer"), (950, "long"), (0, ""))


class ShownAnswer(TypedDict):
    support: str
    refute: str
    refuting: list[str]
    comment: str
    submission: str


class ShownItem(TypedDict):
    token: str
    number: int
    html: SafeString
    evals: int
    # Those of its fourth source and after, which have no key.
    later_ranks: list[str]
    skipped: bool
    answer: ShownAnswer | None


def passage(item: Item | Example, *, highlighted: bool = False) -> SafeString:
    texts = [item.summary, *item.evals]
    question = item.question if isinstance(item, Item) else ""
    length = sum(map(len, [question, *texts, item.context_before, item.context_after]))
    summary, *evals = highlight(item.summary, item.evals) if highlighted else texts
    context = {
        "question": question,
        "summary": summary,
        "evals": evals,
        "before": item.context_before,
        "after": item.context_after,
        "size": next(size for least, size in SIZES if length >= least),
    }
    return mark_safe(render_to_string("judging/passage.html", context))


def shown(assignment: Assignment, study: Study, numbering: Numbering) -> ShownItem:
    judgment = current_judgment(assignment)
    return {
        "token": assignment.token,
        "number": numbering.of(assignment.position),
        "html": passage(assignment.item, highlighted=study.highlight),
        "evals": len(assignment.item.evals),
        "later_ranks": [str(rank) for rank, _ in enumerate(assignment.item.more_evals, 4)],
        "skipped": assignment.state == Assignment.State.SKIPPED,
        "answer": answer_of(judgment) if judgment else None,
    }


def answer_of(judgment: Judgment) -> ShownAnswer:
    return {
        "support": judgment.support,
        "refute": "yes" if judgment.refute else "no",
        "refuting": judgment.refuting.split(),
        "comment": judgment.comment,
        "submission": judgment.submission,
    }
