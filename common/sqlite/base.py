"""Django's SQLite backend, with a fair wait for the write lock.

SQLite's own wait backs off to one try in 100 ms, so the writer that has waited longest is the least
likely to get the next turn. Here every writer tries every millisecond or two.
"""

import sqlite3
import time
from typing import Any

from django.db.backends.sqlite3 import base

PATIENCE_SECONDS = 20


class FairCursor(base.SQLiteCursorWrapper):
    def execute(self, query: str, params: Any = None) -> Any:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while True:
            try:
                return super().execute(query, params)
            except sqlite3.OperationalError as error:
                busy = error.sqlite_errorname in ("SQLITE_BUSY", "SQLITE_BUSY_RECOVERY")
                if not busy or time.monotonic() > deadline:
                    raise
                time.sleep(0.001)


class DatabaseWrapper(base.DatabaseWrapper):
    def get_new_connection(self, conn_params: dict[str, Any]) -> sqlite3.Connection:
        connection = super().get_new_connection(conn_params)
        connection.execute("PRAGMA busy_timeout=1")
        return connection

    def create_cursor(self, name: str | None = None) -> FairCursor:
        return self.connection.cursor(factory=FairCursor)
