"""Our locks and long reads belong to a database session, so a pooler must not pass it among its clients."""

from contextlib import closing

from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.backends.base.base import BaseDatabaseWrapper

from wherefrom.errors import Refusal

ROUNDS = 5


def refuse_shared_sessions() -> None:
    # A pooler makes up the process id that it greets a client with.
    if connection.vendor != "postgresql" or _session(connection) == connection.connection.info.backend_pid:
        return
    with closing(connections.create_connection(DEFAULT_DB_ALIAS)) as other:
        # Twice each, or a pool that hands out two sessions by turns would seem to keep them apart.
        seen = {tuple(map(_session, (connection, connection, other, other))) for _ in range(ROUNDS)}
    (ours, ours_again, theirs, theirs_again), *changed = seen
    if changed or not ours == ours_again != theirs == theirs_again:
        raise Refusal(
            "DATABASE_URL leads to a pooler in transaction or statement mode, where Wherefrom would hang. "
            "Set pool_mode=session for this database in PgBouncer, or connect straight to PostgreSQL."
        )


def _session(database: BaseDatabaseWrapper) -> int:
    with database.cursor() as cursor:
        cursor.execute("SELECT pg_backend_pid()")
        return cursor.fetchone()[0]
