"""What the commands that always use the database share."""

import os
from typing import Any
from urllib.parse import urljoin

from django.conf import settings

from common.file_commands import FileCommand, add_output_argument, write_output

__all__ = ["Command", "add_output_argument", "full_link", "write_output"]


class Command(FileCommand):
    def execute(self, *args: Any, **options: Any) -> str | None:
        with self.database():
            return super().execute(*args, **options)


def full_link(path: str) -> str:
    """With no WHEREFROM_URL, the link is to where `serve` listens by default, or Compose publishes it."""
    port = os.environ.get("WHEREFROM_PORT") or 8000
    return urljoin(settings.PUBLIC_URL or f"http://127.0.0.1:{port}", path)
