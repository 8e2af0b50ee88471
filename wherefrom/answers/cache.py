"""Verdicts on disk, under a digest of the judge, the statement and the passages."""

import hashlib
import json
import sqlite3
from collections.abc import Callable, Mapping
from dataclasses import asdict
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from threading import Lock

from wherefrom.answers.scores import ruling_from_json
from wherefrom.evidence.verdicts.records import Ruling

TURNS = 251


class VerdictCache:
    """Each verdict is stored as soon as it is known, so an interrupted run resumes. Threads may share it."""

    def __init__(self, folder: Path, settings: Mapping[str, str]) -> None:
        self._judge = digest(_release(), sorted(settings.items()))
        self._database = sqlite3.connect(
            folder / "verdicts.sqlite3", timeout=60, isolation_level=None, check_same_thread=False
        )
        self._using = Lock()
        # Two threads that want one verdict take turns, and the second finds it.
        self._turns = [Lock() for _ in range(TURNS)]
        try:
            self._database.executescript(
                "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
                "CREATE TABLE IF NOT EXISTS rulings (key TEXT PRIMARY KEY, ruling TEXT)"
            )
        except sqlite3.Error:
            self._database.close()
            raise

    def ruling(self, about: object, decide: Callable[[], Ruling]) -> Ruling:
        key = digest(self._judge, about)
        with self._turns[int(key, 16) % TURNS]:
            with self._using:
                row = self._database.execute("SELECT ruling FROM rulings WHERE key = ?", [key]).fetchone()
            if row:
                return ruling_from_json(json.loads(row[0]))
            ruling = decide()
            # An endpoint that gave no verdict may give one next time.
            if ruling.verdict != "not_checked":
                with self._using:
                    self._database.execute(
                        "INSERT OR IGNORE INTO rulings VALUES (?, ?)", [key, json.dumps(asdict(ruling))]
                    )
            return ruling

    def close(self) -> None:
        with self._using:
            self._database.close()


def digest(*parts: object) -> str:
    return hashlib.blake2b(json.dumps(parts).encode(), digest_size=16).hexdigest()


def _release() -> str:
    try:
        return version("wherefrom")
    except PackageNotFoundError:
        return ""
