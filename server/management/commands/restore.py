from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from common import commands
from server.backups import restore_backup


class Command(commands.Command):
    help = "Fill an empty installation from a backup, on SQLite or PostgreSQL."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")

    def handle(self, *, file: Path, **options: Any) -> None:
        self.say(f"Restored {restore_backup(file):,} rows. People log in with their old passwords.")
