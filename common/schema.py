"""Brings the database up to date before any command uses it."""

import sqlite3
import sys
from contextlib import closing

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone

from common.db import exclusively
from common.pooling import refuse_shared_sessions
from wherefrom.errors import Refusal


def prepare_database() -> None:
    refuse_shared_sessions()
    if not _is_behind():
        return
    # The web server and its workers start together, and only one of them may migrate.
    with exclusively("migration"):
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


def _keep_copy() -> None:
    path = settings.HOME / f"before-upgrade-{timezone.now():%Y%m%d-%H%M%S}.sqlite3"
    path.touch(mode=0o600)
    with closing(sqlite3.connect(path)) as copy:
        connection.connection.backup(copy)
    print(f"Upgrading the database. A copy of the old one is in {path}.", file=sys.stderr)
