"""Sentence vectors on disk, so that each distinct sentence is embedded once for each model.

They lie outside the main database, where they would hold up judging and swell every backup.
"""

import hashlib
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Protocol

import numpy as np

from wherefrom.chunks import chunks
from wherefrom.models.arrays import Floats


class Store(Protocol):
    """Keeps one model's vectors by text."""

    def get(self, texts: Sequence[str]) -> Mapping[str, Floats]: ...

    def put(self, vectors: Mapping[str, Floats]) -> None: ...


class NoStore:
    def get(self, texts: Sequence[str]) -> Mapping[str, Floats]:
        return {}

    def put(self, vectors: Mapping[str, Floats]) -> None:
        pass


class MemoryStore:
    """Remembers what passes through it to and from another store."""

    def __init__(self, behind: Store) -> None:
        self.behind = behind
        self.known: dict[str, Floats] = {}

    def get(self, texts: Sequence[str]) -> Mapping[str, Floats]:
        if unknown := [text for text in texts if text not in self.known]:
            self.known.update(self.behind.get(unknown))
        return {text: self.known[text] for text in texts if text in self.known}

    def put(self, vectors: Mapping[str, Floats]) -> None:
        self.behind.put(vectors)
        self.known.update(vectors)


class DiskStore:
    def __init__(self, folder: Path, model: str) -> None:
        folder.mkdir(mode=0o700, exist_ok=True)
        self.path = folder / f"{_digest(model).hex()}.sqlite3"

    def get(self, texts: Sequence[str]) -> Mapping[str, Floats]:
        by_key = {_digest(text): text for text in texts}
        found = {}
        with self._open() as database:
            for keys in chunks(by_key, 500):
                query = f"SELECT key, vector FROM vectors WHERE key IN ({','.join('?' * len(keys))})"
                for key, vector in database.execute(query, keys):
                    found[by_key[key]] = np.frombuffer(vector, np.float32)
        return found

    def put(self, vectors: Mapping[str, Floats]) -> None:
        rows = [(_digest(text), vector.tobytes()) for text, vector in vectors.items()]
        with self._open() as database:
            database.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", rows)

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        with closing(sqlite3.connect(self.path, timeout=60)) as database, database:
            database.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB)")
            yield database


def _digest(text: str) -> bytes:
    return hashlib.blake2b(text.encode(), digest_size=16).digest()
