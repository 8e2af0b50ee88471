from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from common import commands
from server.backups import write_backup


class Command(commands.Command):
    help = "Write everything to one consistent file, while people work."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")

    def handle(self, *, file: Path, **options: Any) -> None:
        self.say(f"Wrote {write_backup(file):,} rows to {file}.")
