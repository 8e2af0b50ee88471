"""Brings the database up to date before any command uses it."""

import fcntl
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone

from common.errors import Refusal

MIGRATION_LOCK = 0x57686572  # any number that all our processes share


def prepare_database() -> None:
    if not _is_behind():
        return
    with _alone():
        if not _is_behind():
            return
        if connection.vendor == "sqlite" and connection.introspection.table_names():
            _keep_copy()
        call_command("migrate", verbosity=0, skip_checks=True)


def _is_behind() -> bool:
    executor = MigrationExecutor(connection)
    loader = executor.loader
    unknown = set(loader.applied_migrations) - set(loader.disk_migrations)
    if any(app in settings.PROJECT_APPS for app, _ in unknown):
        raise Refusal("This database was written by a newer Wherefrom. Upgrade this installation.")
    return bool(executor.migration_plan(loader.graph.leaf_nodes()))


@contextmanager
def _alone() -> Iterator[None]:
    """The web server and its workers start together, and only one of them may migrate."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
            try:
                yield
            finally:
                cursor.execute("SELECT pg_advisory_unlock(%s)", [MIGRATION_LOCK])
    else:
        with (settings.HOME / "migration.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield


def _keep_copy() -> None:
    path = settings.HOME / f"before-upgrade-{timezone.now():%Y%m%d-%H%M%S}.sqlite3"
    path.touch(mode=0o600)
    with closing(sqlite3.connect(path)) as copy:
        connection.connection.backup(copy)
    print(f"Upgrading the database. A copy of the old one is in {path}.", file=sys.stderr)
