"""Freezing texts into a study's items, whether they were sampled or read from a file."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from django.db import transaction
from django.db.models import Exists, OuterRef

from annotate.models import Arm, Item, Placement, Study
from common.db import insert_rows
from common.staging import hold
from corpus.models import Dataset
from summaries.models import Summary, SummarySentence
from wherefrom.chunks import chunks
from wherefrom.errors import Refusal

MAX_ARMS = 200


class Texts(NamedTuple):
    """All that an analyst sees of an item."""

    summary: str
    eval_1: str
    eval_2: str = ""
    eval_3: str = ""
    context_before: str = ""
    context_after: str = ""
    question: str = ""
    more_evals: tuple[str, ...] = ()

    @classmethod
    def showing(cls, summary: str, evals: Sequence[str], question: str = "") -> "Texts":
        first, second, third, *_ = *evals, "", ""
        return cls(summary, first, second, third, question=question, more_evals=tuple(evals[3:]))

    @property
    def cells(self) -> tuple[str, ...]:
        """Every text. Stored digests count the last two fields only where they are set."""
        return (*self[:6], self.question, *self.more_evals) if self.question or self.more_evals else self[:6]

    @property
    def digest(self) -> str:
        return hashlib.blake2b("\0".join(self.cells).encode(), digest_size=16).hexdigest()

    @property
    def evals(self) -> list[str]:
        return [text for text in (*self[1:4], *self.more_evals) if text]


# The texts that every table of items has a column for.
TEXT_COLUMNS = Texts._fields[:6]


class ExtraColumns(NamedTuple):
    """The columns that a table of items gains where they have a question, or more than three sources."""

    question: bool
    more_evals: int

    @classmethod
    def of(cls, study: Study) -> "ExtraColumns":
        more = study.items.exclude(more_evals=[]).values_list("more_evals", flat=True)
        return cls(study.items.exclude(question="").exists(), max(map(len, more.iterator()), default=0))

    @property
    def names(self) -> list[str]:
        return ["question"] * self.question + [f"eval_{n + 4}" for n in range(self.more_evals)]

    def cells(self, question: str, more_evals: Sequence[str]) -> list[str]:
        return [question] * self.question + [*more_evals, *[""] * (self.more_evals - len(more_evals))]


@dataclass(slots=True)
class NewItem:
    key: str
    texts: Texts
    topic: str = ""
    # The name of each arm that yields the item, and its summary sentence there.
    arms: dict[str, int | None] = field(default_factory=dict)


def statement_key(texts: Texts) -> str:
    """Pairs the versions of a sentence. The prefix keeps a spreadsheet from reading it as a number."""
    said = f"{texts.question}\0{texts.summary}" if texts.question else texts.summary
    return f"s-{hashlib.blake2b(said.encode(), digest_size=6).hexdigest()}"


def newest_item_id(study: Study) -> int:
    return study.items.order_by("-pk").values_list("pk", flat=True).first() or 0


def store_items(study: Study, items: Sequence[NewItem]) -> list[int]:
    """Store the arms, items and placements that the study lacks, and return each item's id."""
    if study.dataset:
        _hold_statements(study.dataset, {pk for item in items for pk in item.arms.values() if pk})
    arms = _arm_ids(study, list(dict.fromkeys(arm for item in items for arm in item.arms)))
    identities = [(item.key, item.texts.digest) for item in items]
    known = _item_ids(study, identities) if study.published else {}
    placed = {
        pair
        for ids in chunks(known.values(), 900)
        for pair in Placement.objects.filter(item__in=ids).values_list("arm", "item")
    }
    last = newest_item_id(study)
    new = (
        (study.pk, *identity, item.topic, *item.texts[:-1], json.dumps(item.texts.more_evals))
        for item, identity in zip(items, identities, strict=True)
        if identity not in known
    )
    insert_rows(Item, ("study", "key", "digest", "topic", *Texts._fields), new)
    stored = study.items.filter(pk__gt=last).values_list("key", "digest", "pk")
    known.update(((key, digest), pk) for key, digest, pk in stored)
    ids = [known[identity] for identity in identities]
    placements = (
        (arms[arm], pk, sentence)
        for item, pk in zip(items, ids, strict=True)
        for arm, sentence in item.arms.items()
        if (arms[arm], pk) not in placed
    )
    insert_rows(Placement, ("arm", "item", "sentence"), placements)
    return ids


@transaction.atomic
def _hold_statements(dataset: Dataset, ids: set[int]) -> None:
    """A summary may have been deleted since the items were drawn. From here on the study keeps it."""
    hold(dataset)
    for some in chunks(ids, 5000):
        own = Summary.objects.filter(pk=OuterRef("summary"))
        if SummarySentence.objects.filter(Exists(own), pk__in=some).count() < len(some):
            raise Refusal(f"Summaries of {dataset} have just been deleted or replaced. Try again.")


def _arm_ids(study: Study, names: list[str]) -> dict[str, int]:
    ids = dict(study.arms.values_list("name", "pk"))
    missing = [Arm(study=study, name=name) for name in names if name not in ids]
    if len(ids) + len(missing) > MAX_ARMS:
        raise Refusal(
            f"A study has at most {MAX_ARMS} arms. This one would have {len(ids) + len(missing):,}."
        )
    return ids | {arm.name: arm.pk for arm in Arm.objects.bulk_create(missing)}


def _item_ids(study: Study, identities: list[tuple[str, str]]) -> dict[tuple[str, str], int]:
    return {
        (key, digest): pk
        for keys in chunks({key for key, _ in identities}, 900)
        for key, digest, pk in study.items.filter(key__in=keys).values_list("key", "digest", "pk")
    }
