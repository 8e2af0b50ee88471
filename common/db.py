"""Bulk writes that leave room for people who are judging."""

import fcntl
import time
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from django.conf import settings
from django.db import connection, models, transaction

from wherefrom.chunks import chunks


@contextmanager
def turn() -> Iterator[None]:
    """One short transaction of a long write. SQLite has one writer, so others get a turn after it."""
    with transaction.atomic():
        yield
    if connection.vendor == "sqlite" and not connection.in_atomic_block:
        time.sleep(0.005)


@contextmanager
def exclusively(name: str) -> Iterator[None]:
    """A lock among all our processes, outside any transaction. A process that dies lets go of it."""
    if connection.vendor == "postgresql":
        key = zlib.crc32(name.encode())
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_lock(%s)", [key])
            try:
                yield
            finally:
                cursor.execute("SELECT pg_advisory_unlock(%s)", [key])
    else:
        with (settings.HOME / f"{name}.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield


def dependents(row: models.Model, limit: int = 20) -> list[models.Model]:
    """Some of the rows, in whichever later app, that keep this one from being deleted."""
    links = [
        link for link in row._meta.get_fields(include_hidden=True) if isinstance(link, models.ManyToOneRel)
    ]
    keys = [link.field for link in links if link.on_delete is models.PROTECT]
    return [found for key in keys for found in key.model._base_manager.filter(**{key.name: row})[:limit]]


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
