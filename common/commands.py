"""What the commands that always use the database share."""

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
    """With no WHEREFROM_URL, the link is to where `serve` listens by default."""
    return urljoin(settings.PUBLIC_URL or "http://127.0.0.1:8000", path)
