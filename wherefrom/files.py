import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Write a file whole or not at all, readable by its owner alone."""
    if path.exists() and (not path.is_file() or str(path.parent) in ("/dev", "/dev/fd")):
        # A pipe or a device cannot be replaced, and /dev/stdout may stand for a log that must not be.
        with path.open("ab") as stream:
            yield stream
        return
    path = path.resolve()
    path.parent.stat()  # so that a missing folder is reported by its own name
    handle, draft = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    try:
        with os.fdopen(handle, "wb") as stream:
            yield stream
            stream.flush()
            os.fsync(handle)
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)
