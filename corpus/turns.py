"""Writing an import's rows in transactions so short that nobody who is judging notices them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TypeVar

from common.db import insert_rows
from corpus.models import Import, Importable

T = TypeVar("T")

CHARACTERS_A_TURN = 1_000_000
ROWS_A_TURN = 5000


def batches(values: Iterable[T], characters: Callable[[T], int]) -> Iterator[list[T]]:
    """As many texts as one short transaction can write."""
    batch, total = [], 0
    for value in values:
        batch.append(value)
        total += characters(value)
        if total >= CHARACTERS_A_TURN or len(batch) >= ROWS_A_TURN:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch


def add_rows(
    draft: Import, model: type[Importable], fields: Sequence[str], rows: Sequence[Sequence[Any]]
) -> list[int]:
    """Insert hidden rows and return their ids. A draft has one writer, so its newest rows are these."""
    insert_rows(model, ("imported", *fields), ((draft.pk, *row) for row in rows))
    newest = model.with_hidden.filter(imported=draft).order_by("-pk").values_list("pk", flat=True)
    return list(newest[: len(rows)])[::-1]
