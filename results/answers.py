"""A study's counted judgments as arrays, which every figure is computed from."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from django.db.models import QuerySet

from accounts.models import Role
from annotate.judging.answers import MAX_SECONDS
from annotate.labels import SUPPORT_LABELS, Pick
from annotate.models import Judgment, Placement, Pool, Study
from results.completion import Completion, completion_of
from results.predictions import Predictions
from wherefrom.errors import Refusal
from wherefrom.stats import estimates

NO_GROUP = "(no group)"
NOT_ASKED = -1
# Its multiples spread evenly between whole numbers, which gives each id a lot.
GOLDEN = (5**0.5 - 1) / 2
ROW = np.dtype(
    [("item", int), ("person", int), ("group", int), ("support", int), ("refute", int), ("seconds", float)]
)


class CitedStatements(NamedTuple):
    share: estimates.Estimate
    # Whether the arm's items stand for all of them.
    whole: bool


@dataclass(frozen=True)
class Answers:
    """Rows refer to items, people, groups and labels by their places in the lists here."""

    rows: np.ndarray
    # Answers to items that were picked as likely refuted. They are coded and adjudicated, and enter no rate.
    hunted: np.ndarray
    # Answers to check items, which count for nothing but a person's attention.
    checks: np.ndarray
    passed: np.ndarray
    labels: list[str]
    people: list[str]
    coordinators: set[str]
    groups: list[str]
    item_ids: np.ndarray
    # For each item, a number that all versions of its summary sentence share.
    sentences: np.ndarray
    # The same for its topic. None if no item names one.
    topics: np.ndarray | None
    arms: dict[str, np.ndarray]
    # For the arms that were drawn from a dataset.
    cited: dict[str, CitedStatements]
    # 1 over the chance of being drawn, for each item of the arms whose items had unequal chances.
    weights: dict[str, np.ndarray]
    predictions: Predictions
    completion: Completion

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def support(self) -> np.ndarray:
        """Votes by item and support label."""
        return crosstab(self.rows["item"], self.rows["support"], len(self.item_ids), len(self.labels))

    @cached_property
    def refute(self) -> np.ndarray:
        """Votes by item, for no and for yes."""
        items, answers = self.rows["item"], self.rows["refute"] - NOT_ASKED
        return crosstab(items, answers, len(self.item_ids), 3)[:, 1:]

    @cached_property
    def sizes(self) -> np.ndarray:
        """How many judgments each item has."""
        return np.bincount(self.rows["item"], minlength=len(self.item_ids))

    @cached_property
    def covers_all_statements(self) -> bool:
        return all(cited.whole for cited in self.cited.values())

    @cached_property
    def strata(self) -> np.ndarray:
        """For each item, a number that the items of the very same arms share."""
        strata = np.zeros(len(self.item_ids), int)
        for items in self.arms.values():
            strata[items] = strata.max(initial=0) + 1 + np.unique(strata[items], return_inverse=True)[1]
        return strata

    @cached_property
    def with_hunted(self) -> "Answers":
        if not len(self.hunted):
            return self
        return replace(self, rows=np.concatenate([self.rows, self.hunted]), hunted=self.hunted[:0])

    def refutations(self) -> list[tuple[int, str]]:
        """The item's id and the annotator's name for each refute=yes."""
        rows = self.with_hunted.rows
        marked = rows[rows["refute"] == 1]
        names = (self.people[person] for person in marked["person"].tolist())
        return list(zip(self.item_ids[marked["item"]].tolist(), names, strict=True))

    def without(self, names: Collection[str]) -> "Answers":
        if strangers := set(names) - set(self.people):
            raise Refusal(f"{min(strangers)!r} has no work in this study.")
        return self._keeping("person", [person not in names for person in self.people])

    def of_group(self, name: str) -> "Answers":
        if name not in self.groups:
            raise Refusal(f"No group in this study is named {name!r}. It has: {', '.join(self.groups[:10])}.")
        return self._keeping("group", [group == name for group in self.groups])

    def _keeping(self, column: str, kept: list[bool]) -> "Answers":
        rows, hunted, checks = (
            np.array(kept, bool)[each[column]] for each in (self.rows, self.hunted, self.checks)
        )
        return replace(
            self,
            rows=self.rows.compress(rows),
            hunted=self.hunted[hunted],
            checks=self.checks[checks],
            passed=self.passed[checks],
        )


def crosstab(rows: np.ndarray, columns: np.ndarray, height: int, width: int) -> np.ndarray:
    return np.bincount(rows * width + columns, minlength=height * width).reshape(height, width)


def majority(votes: np.ndarray) -> np.ndarray:
    """One vote an item, for the label that more than half chose. An item with no such label has none."""
    return (2 * votes > votes.sum(axis=1, keepdims=True)).astype(int)


def load_answers(study: Study, excluded: Collection[str] = ()) -> Answers:
    """The study does not wait for the `excluded`. Their answers are still here, for `without` to take out."""
    completion = completion_of(study, excluded)
    # Judgments are read first, so the items and batches that they name are there in a running study too.
    current = Judgment.objects.filter(assignment__study=study, status=Judgment.Status.CURRENT)
    item, batch, support, refute, seconds = _columns(
        current, "assignment__item", "assignment__batch", "support", "refute", "seconds"
    )
    placed_arm, placed_item = _columns(Placement.objects.filter(arm__study=study), "arm", "item")
    ids, keys, topics, expected, expected_refute = _columns(
        study.items.order_by("pk"), "pk", "key", "topic", "expected_support", "expected_refute"
    )
    batch_ids, names, roles, groups, picks = _columns(
        study.batches.order_by("pk"), "pk", "annotator__username", "annotator__role", "group", "pick"
    )
    pools = list(Pool.objects.filter(arm__study=study).select_related("arm").order_by("arm", "topic"))
    groups = [group or NO_GROUP for group in groups]
    labels, people, group_names = list(SUPPORT_LABELS[study.task]), sorted(set(names)), sorted(set(groups))

    item_ids, batches = np.array(ids, int), np.searchsorted(batch_ids, batch)
    rows = np.empty(len(item), ROW)
    rows["item"] = np.searchsorted(item_ids, item)
    rows["person"] = _places(names, people)[batches]
    rows["group"] = _places(groups, group_names)[batches]
    rows["support"] = _places(support, labels)
    rows["refute"] = np.nan_to_num(np.array(refute, float), nan=NOT_ASKED)
    # An imported time that cannot be true counts as unknown, as a live one does.
    times = np.array(seconds, float)
    rows["seconds"] = np.where(times <= MAX_SECONDS, times, np.nan)

    is_check = np.array(list(map(bool, expected)), bool)[rows["item"]]
    checks = rows[is_check]
    passed = [
        labels[label] == expected[place] and expected_refute[place] in (None, refuted)
        for place, label, refuted in checks[["item", "support", "refute"]].tolist()
    ]
    placed, owners = np.searchsorted(item_ids, placed_item), np.array(placed_arm, int)
    # An item without a topic is as good as the only sentence of one.
    subjects = [topic or (key,) for key, topic in zip(keys, topics, strict=True)] if any(topics) else []
    known = list(dict.fromkeys([*subjects, *(pool.topic for pool in pools)]))
    # An item that was hunted and later drawn was judged early, so it joins at a random point of the study.
    is_due = item_ids[rows["item"]] * GOLDEN % 1 < completion.share
    pick = np.array(picks, str)
    is_hunted = (pick == Pick.LIKELY_REFUTED.value)[batches] | (pick == Pick.BOTH.value)[batches] & ~is_due
    arms = {name: placed[owners == pk] for pk, name in study.arms.order_by("pk").values_list("pk", "name")}
    return Answers(
        rows=rows[~is_check & ~is_hunted],
        hunted=rows[~is_check & is_hunted],
        checks=checks,
        passed=np.array(passed, bool),
        labels=labels,
        people=people,
        coordinators={name for name, role in zip(names, roles, strict=True) if role == Role.COORDINATOR},
        groups=group_names,
        item_ids=item_ids,
        sentences=_places(keys, list(dict.fromkeys(keys))),
        topics=_places(subjects, known) if subjects else None,
        cited=_cited(pools, _places([pool.topic for pool in pools], known)),
        arms=arms,
        weights=_weights(pools, arms, topics),
        predictions=Predictions(study, item_ids),
        completion=completion,
    )


def _weights(pools: list[Pool], arms: dict[str, np.ndarray], topics: list[str]) -> dict[str, np.ndarray]:
    chances: dict[str, dict[str, float]] = defaultdict(dict)
    for pool in pools:
        chances[pool.arm.name][pool.topic] = pool.chance
    weights = {
        arm: np.array([1 / (its.get(topics[item]) or 1) for item in arms[arm].tolist()])
        for arm, its in chances.items()
    }
    return {arm: its for arm, its in weights.items() if len(set(its.tolist())) > 1}


def _cited(pools: list[Pool], topics: np.ndarray) -> dict[str, CitedStatements]:
    by_arm = defaultdict(list)
    for pool, topic in zip(pools, topics.tolist(), strict=True):
        by_arm[pool.arm.name].append((topic, pool.cited, pool.statements - pool.cited, pool.whole))
    found, numbered = {}, 0
    for arm, rows in by_arm.items():
        # A row for each statement, under a number that no item has.
        table = np.array(rows, int)
        counts = table[:, 1:3].ravel()
        cited = np.repeat(np.tile([1, 0], len(table)), counts)
        numbered -= len(cited)
        clustering = estimates.Clustering(
            numbered + np.arange(len(cited)), table[:, 0].repeat(2).repeat(counts)
        )
        found[arm] = CitedStatements(
            estimates.rate(cited, np.ones_like(cited), clustering), bool(table[:, 3].all())
        )
    return found


def _places(values: Sequence[Hashable], known: Sequence[Hashable]) -> np.ndarray:
    place = {value: number for number, value in enumerate(known)}
    return np.fromiter(map(place.__getitem__, values), int, len(values))


def _columns(rows: QuerySet[Any], *fields: str) -> list[list[Any]]:
    fetched = list(rows.values_list(*fields))
    return [[row[place] for row in fetched] for place in range(len(fields))]
