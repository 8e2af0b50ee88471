"""Bulk writes that leave room for people who are judging."""

import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import Any, TypeVar

from django.db import connection, models, transaction

T = TypeVar("T")


def chunks(values: Iterable[T], size: int) -> Iterator[list[T]]:
    remaining = iter(values)
    while chunk := list(islice(remaining, size)):
        yield chunk


@contextmanager
def turn() -> Iterator[None]:
    """One short transaction of a long write. SQLite has one writer, so others get a turn after it."""
    with transaction.atomic():
        yield
    if connection.vendor == "sqlite" and not connection.in_atomic_block:
        time.sleep(0.005)


def insert_rows(model: type[models.Model], fields: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Insert without building model objects, several times faster than `bulk_create`.

    Values go to the driver as they are: text, numbers, booleans, bytes and None. Python-side defaults do not
    apply. Outside a transaction, each 5,000 rows commit on their own.
    """
    quote = connection.ops.quote_name
    by_name = {name: f for f in model._meta.concrete_fields for name in (f.name, f.attname)}
    target = f"{quote(model._meta.db_table)} ({', '.join(quote(str(by_name[f].column)) for f in fields)})"
    for chunk in chunks(rows, 5000):
        with turn(), connection.cursor() as cursor, connection.wrap_database_errors:
            if connection.vendor == "postgresql":
                with cursor.copy(f"COPY {target} FROM STDIN") as copy:
                    for row in chunk:
                        copy.write_row(row)
            else:
                cursor.executemany(f"INSERT INTO {target} VALUES ({', '.join(['%s'] * len(fields))})", chunk)
