"""Bulk writes that leave room for people who are judging."""

import fcntl
import time
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

from django.conf import settings
from django.db import connection, models, transaction
from django.db.models.functions import Length

from wherefrom.chunks import chunks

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


@contextmanager
def turn() -> Iterator[None]:
    """One short transaction of a long write. SQLite has one writer, so others get a turn after it."""
    with transaction.atomic():
        yield
    if connection.vendor == "sqlite" and not connection.in_atomic_block:
        time.sleep(0.005)


@contextmanager
def exclusively(name: str, *, wait: bool = True) -> Iterator[bool]:
    """A lock among all our processes, outside any transaction. A process that dies lets go of it.

    Yields whether it was had, which it always is after waiting.
    """
    if connection.vendor == "postgresql":
        key = zlib.crc32(name.encode())
        with connection.cursor() as cursor:
            cursor.execute(f"SELECT pg_{'' if wait else 'try_'}advisory_lock(%s)", [key])
            held = wait or cursor.fetchone()[0]
            try:
                yield held
            finally:
                if held:
                    cursor.execute("SELECT pg_advisory_unlock(%s)", [key])
    else:
        with (settings.HOME / f"{name}.lock").open("w") as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
                held = True
            except BlockingIOError:
                held = False
            yield held


def lock_table(model: type[models.Model]) -> None:
    """Keep writers out until this transaction ends. On SQLite every transaction does."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(f"LOCK TABLE {connection.ops.quote_name(model._meta.db_table)} IN EXCLUSIVE MODE")


def keys_to(model: type[models.Model], on_delete: Any) -> list[models.ForeignKey[Any]]:
    """The foreign keys, in whichever app, that point at a model with this rule."""
    links = model._meta.get_fields(include_hidden=True)
    return [
        link.field for link in links if isinstance(link, models.ManyToOneRel) and link.on_delete is on_delete
    ]


def dependents(row: models.Model) -> list[models.Model]:
    """Some of what keeps a row from being deleted. A row that is part of another names it as its `whole`."""
    keys = keys_to(type(row), models.PROTECT)
    found = (each for key in keys for each in key.model._base_manager.filter(**{key.name: row})[:50])
    return list(dict.fromkeys(getattr(each, "whole", each) for each in found))


def purge(rows: models.QuerySet[Any]) -> None:
    """Delete rows and all that cascades from them, in short turns and without loading them as `delete` would.

    The database refuses to orphan a protected row.
    """
    meta = rows.model._meta
    # Deleting a long text takes as long as writing it.
    size = Length("text") if any(field.name == "text" for field in meta.fields) else models.Value(0)
    while found := list(rows.order_by().values_list("pk", size)[:ROWS_A_TURN]):
        for batch in batches(found, lambda row: row[1]):
            ids = [pk for pk, _ in batch]
            # Later apps first, so that their lists lose these rows soonest.
            for key in reversed(keys_to(rows.model, models.CASCADE)):
                purge(models.QuerySet(key.model).filter(**{f"{key.name}__in": ids}))
            with turn(), connection.cursor() as cursor:
                table = connection.ops.quote_name(meta.db_table)
                cursor.execute(f"DELETE FROM {table} WHERE id IN ({', '.join(['%s'] * len(ids))})", ids)


def insert_rows(model: type[models.Model], fields: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Insert without building model objects, several times faster than `bulk_create`.

    Values go to the driver as they are: text, numbers, booleans, bytes and None. The fields that are not
    named get their defaults. Outside a transaction, each short turn commits on its own.
    """
    quote = connection.ops.quote_name
    by_name = {name: f for f in model._meta.concrete_fields for name in (f.name, f.attname)}
    named = [by_name[name] for name in fields]
    rest = [f for f in model._meta.concrete_fields if not f.primary_key and f not in named]
    if defaults := [field.get_db_prep_save(field.get_default(), connection) for field in rest]:
        rows = ((*row, *defaults) for row in rows)
    columns = [quote(str(field.column)) for field in named + rest]
    target = f"{quote(model._meta.db_table)} ({', '.join(columns)})"
    texts = [
        place for place, field in enumerate(named) if isinstance(field, models.TextField | models.BinaryField)
    ]
    turns = (
        batches(rows, lambda row: sum(len(row[at] or "") for at in texts))
        if texts
        else chunks(rows, ROWS_A_TURN)
    )
    for chunk in turns:
        with turn(), connection.cursor() as cursor, connection.wrap_database_errors:
            if connection.vendor == "postgresql":
                with cursor.copy(f"COPY {target} FROM STDIN") as copy:
                    for row in chunk:
                        copy.write_row(row)
            else:
                cursor.executemany(f"INSERT INTO {target} VALUES ({', '.join(['%s'] * len(columns))})", chunk)
