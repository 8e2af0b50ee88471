"""What the commands that always use the database share."""

from typing import Any

from common.file_commands import FileCommand, add_output_argument, write_output

__all__ = ["Command", "add_output_argument", "write_output"]


class Command(FileCommand):
    def execute(self, *args: Any, **options: Any) -> str | None:
        with self.database():
            return super().execute(*args, **options)
