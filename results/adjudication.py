"""Disagreements, the coordinator's decisions on them, and one label for each item."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

import numpy as np

from annotate.items import ExtraColumns
from annotate.models import Study
from common.exports import Table
from results.answers import Answers, majority
from results.findings import Findings
from results.models import Adjudication, counted_judgments

TEXTS = ["summary", "eval_1", "eval_2", "eval_3"]


def stands(decision: Adjudication, judgments: Iterable[int]) -> bool:
    """Whether a decision weighed every one of the judgments that now count on its item."""
    return set(judgments) <= set(decision.seen)


def standing_decisions(study: Study) -> dict[int, Adjudication]:
    decided, judgments = Adjudication.objects.filter(item__study=study), defaultdict(list)
    counted = counted_judgments().filter(assignment__item__in=decided.values("item"))
    for item, pk in counted.values_list("assignment__item", "pk"):
        judgments[item].append(pk)
    return {each.item_id: each for each in decided if stands(each, judgments[each.item_id])}


def disagreements(answers: Answers) -> list[int]:
    """The ids of items with differing answers, by the mean distance between two of an item's answers.

    The ends of the support scale are 1 apart, and Unclear is 0.5 from the rest. Differing on refute adds 1.
    """
    scale = np.linspace(0, 1, len(answers.labels) - 1)
    distances = np.pad(abs(np.subtract.outer(scale, scale)), (0, 1), constant_values=0.5)
    distances[-1, -1] = 0
    sizes = answers.sizes
    apart = (answers.support @ distances * answers.support).sum(axis=1) + 2 * answers.refute.prod(axis=1)
    severity = apart / np.maximum(sizes * (sizes - 1), 1)
    return answers.item_ids[np.argsort(-severity, kind="stable")[: np.count_nonzero(severity)]].tolist()


def label_table(findings: Findings) -> Table:
    extra = ExtraColumns.of(findings.study)
    columns = ["item", "arm", *TEXTS, "support", "refute", "basis", "judgments", "note", *extra.names]
    caveats = [" ".join(findings.caveats)] if findings.caveats else []
    rows = ([*row, *caveats] for row in _label_rows(findings.study, findings.answers.with_hunted, extra))
    return Table(columns + ["caveats"] * len(caveats), rows)


def _label_rows(study: Study, answers: Answers, extra: ExtraColumns) -> Iterator[list[str | int]]:
    arms: dict[int, list[str]] = {}
    for arm, items in answers.arms.items():
        for pk in answers.item_ids[items].tolist():
            arms.setdefault(pk, []).append(arm)
    decided, voted = (
        standing_decisions(study),
        dict(zip(answers.item_ids.tolist(), _voted(answers), strict=True)),
    )
    rows = study.items.order_by("pk").values_list("pk", "key", *TEXTS, "question", "more_evals")
    for pk, key, *texts, question, more in rows.iterator():
        if pk not in arms:
            continue
        (support, refute, basis, size), note = voted[pk], ""
        if decision := decided.get(pk):
            support, basis, note = decision.support, "adjudicated", decision.note
            refute = "yes" if decision.refute else "no"
        yield [
            key,
            "; ".join(arms[pk]),
            *texts,
            support,
            refute,
            basis,
            size,
            note,
            *extra.cells(question, more),
        ]


def _voted(answers: Answers) -> Iterator[tuple[str, str, str, int]]:
    sizes = answers.sizes
    support, refute = (
        np.where(won.any(axis=1), np.array(labels)[won.argmax(axis=1)], "")
        for won, labels in (
            (majority(answers.support), answers.labels),
            (majority(answers.refute), ["no", "yes"]),
        )
    )
    asked = answers.refute.sum(axis=1)
    bases = {
        "unjudged": sizes == 0,
        "single": sizes == 1,
        "unanimous": (answers.support.max(axis=1) == sizes) & (answers.refute.max(axis=1) == asked),
        "majority": (support != "") & ((refute != "") | (asked == 0)),
    }
    basis = np.select(list(bases.values()), list(bases), "unresolved")
    return zip(support.tolist(), refute.tolist(), basis.tolist(), sizes.tolist(), strict=True)
