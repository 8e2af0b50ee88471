"""A study's counted judgments as arrays, which every figure is computed from."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from django.db import connection
from django.db.models import QuerySet

from annotate.labels import SUPPORT_LABELS
from annotate.models import Judgment, Placement, Study
from wherefrom.errors import Refusal

NO_GROUP = "(no group)"
ROW = np.dtype(
    [("item", int), ("person", int), ("group", int), ("support", int), ("refute", int), ("seconds", float)]
)


@dataclass(frozen=True)
class Answers:
    """Rows refer to items, people, groups and labels by their places in the lists here."""

    rows: np.ndarray
    # Answers to check items, which count for nothing but a person's attention.
    checks: np.ndarray
    passed: np.ndarray
    labels: list[str]
    people: list[str]
    groups: list[str]
    item_ids: np.ndarray
    # For each item, a number that all versions of its summary sentence share.
    sentences: np.ndarray
    arms: dict[str, np.ndarray]

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def support(self) -> np.ndarray:
        """Votes by item and support label."""
        return crosstab(self.rows["item"], self.rows["support"], len(self.item_ids), len(self.labels))

    @cached_property
    def refute(self) -> np.ndarray:
        """Votes by item, for no and for yes."""
        return crosstab(self.rows["item"], self.rows["refute"], len(self.item_ids), 2)

    def refutations(self) -> list[tuple[int, str]]:
        """The item's id and the annotator's name for each refute=yes."""
        marked = self.rows[self.rows["refute"] == 1]
        names = (self.people[person] for person in marked["person"].tolist())
        return list(zip(self.item_ids[marked["item"]].tolist(), names, strict=True))

    def without(self, names: Collection[str]) -> "Answers":
        if strangers := set(names) - set(self.people):
            raise Refusal(f"{min(strangers)!r} has no work in this study.")
        left_out = [self.people.index(name) for name in names]
        return self._keeping("person", np.setdiff1d(np.arange(len(self.people)), left_out))

    def of_group(self, name: str) -> "Answers":
        if name not in self.groups:
            raise Refusal(f"No group in this study is named {name!r}. It has: {', '.join(self.groups[:10])}.")
        return self._keeping("group", [self.groups.index(name)])

    def _keeping(self, column: str, values: Any) -> "Answers":
        rows, checks = np.isin(self.rows[column], values), np.isin(self.checks[column], values)
        return replace(self, rows=self.rows[rows], checks=self.checks[checks], passed=self.passed[checks])


def crosstab(rows: np.ndarray, columns: np.ndarray, height: int, width: int) -> np.ndarray:
    return np.bincount(rows * width + columns, minlength=height * width).reshape(height, width)


def majority(votes: np.ndarray) -> np.ndarray:
    """One vote an item, for the label that more than half chose. An item with no such label has none."""
    return (2 * votes > votes.sum(axis=1, keepdims=True)).astype(int)


def load_answers(study: Study) -> Answers:
    # Judgments are read first, so the items and batches that they name are there in a running study too.
    current = Judgment.objects.filter(assignment__study=study, status=Judgment.Status.CURRENT)
    item, batch, support, refute, seconds = _columns(
        current, "assignment__item", "assignment__batch", "support", "refute", "seconds"
    )
    placed_arm, placed_item = _columns(Placement.objects.filter(arm__study=study), "arm", "item")
    ids, keys, expected, expected_refute = _columns(
        study.items.order_by("pk"), "pk", "key", "expected_support", "expected_refute"
    )
    batch_ids, names, groups = _columns(study.batches.order_by("pk"), "pk", "annotator__username", "group")
    groups = [group or NO_GROUP for group in groups]
    labels, people, group_names = list(SUPPORT_LABELS[study.task]), sorted(set(names)), sorted(set(groups))

    item_ids, batches = np.array(ids, int), np.searchsorted(batch_ids, batch)
    rows = np.empty(len(item), ROW)
    rows["item"] = np.searchsorted(item_ids, item)
    rows["person"] = _places(names, people)[batches]
    rows["group"] = _places(groups, group_names)[batches]
    rows["support"], rows["refute"] = _places(support, labels), list(map(bool, refute))
    rows["seconds"] = np.array(seconds, float)

    is_check = np.array(list(map(bool, expected)), bool)[rows["item"]]
    checks = rows[is_check]
    passed = [
        labels[label] == expected[place] and expected_refute[place] in (None, refuted)
        for place, label, refuted in checks[["item", "support", "refute"]].tolist()
    ]
    placed, owners = np.searchsorted(item_ids, placed_item), np.array(placed_arm, int)
    return Answers(
        rows=rows[~is_check],
        checks=checks,
        passed=np.array(passed, bool),
        labels=labels,
        people=people,
        groups=group_names,
        item_ids=item_ids,
        sentences=_places(keys, list(dict.fromkeys(keys))),
        arms={name: placed[owners == pk] for pk, name in study.arms.order_by("pk").values_list("pk", "name")},
    )


def _places(values: list[str], known: list[str]) -> np.ndarray:
    place = {value: number for number, value in enumerate(known)}
    return np.fromiter(map(place.__getitem__, values), int, len(values))


def _columns(rows: QuerySet[Any], *fields: str) -> list[list[Any]]:
    """The driver's own values, since the ORM's conversion of each row would take as long as the query."""
    with connection.cursor() as cursor:
        cursor.execute(*rows.values_list(*fields).query.sql_with_params())
        fetched = cursor.fetchall()
    return [[row[place] for row in fetched] for place in range(len(fields))]
