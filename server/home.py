"""The data folder and the secret that lives in it."""

import os
import secrets
import tempfile
from pathlib import Path

from platformdirs import user_data_path

from wherefrom.errors import Refusal


def open_home() -> tuple[Path, str]:
    """Return the folder and its secret key, making both on first use."""
    home = Path(os.environ.get("WHEREFROM_HOME") or user_data_path("wherefrom")).expanduser().resolve()
    secret = home / "secret-key"
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not secret.exists():
            _write_once(secret, secrets.token_urlsafe(48))
        # SQLite gives its journal the database's mode, so both stay private in a folder that others can read.
        if not os.environ.get("DATABASE_URL") and not (home / "wherefrom.sqlite3").exists():
            (home / "wherefrom.sqlite3").touch(mode=0o600)
        return home, secret.read_text().strip()
    except OSError as error:
        raise Refusal(f"Cannot use the data folder {home}: {error.strerror}. Set WHEREFROM_HOME.") from error


def _write_once(path: Path, text: str) -> None:
    """Processes that start together must agree on one secret, and never see half of it."""
    with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft:
        draft.write(text)
        draft.flush()
        os.fsync(draft.fileno())
        try:
            os.link(draft.name, path)
        except FileExistsError:
            return
