"""What every `wherefrom` command shares."""

import sys
from argparse import ArgumentParser
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandParser
from django.db import InterfaceError, OperationalError

from common.schema import prepare_database
from common.staging import hidden_locks, sweep
from wherefrom.errors import Refusal
from wherefrom.files import replacing


class Command(BaseCommand):
    """Sets up the database on first use, and turns what the user can put right into one message."""

    # The checks import every URL and view, which would double the start-up time.
    requires_system_checks = []
    suppressed_base_arguments = {
        *("--version", "--verbosity", "--settings", "--pythonpath"),
        *("--traceback", "--no-color", "--force-color"),
    }

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        return super().create_parser(prog_name, subcommand, allow_abbrev=False, **kwargs)

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            prepare_database()
            output = super().execute(*args, **options)
            # Where no worker ever runs, nothing else would clear up after a command that was killed.
            sweep(*hidden_locks(deleted=False))
            return output
        except (OperationalError, InterfaceError) as error:
            raise Refusal(f"The database cannot be used: {' '.join(str(error).split())}") from error
        except BrokenPipeError:
            raise
        except OSError as error:
            raise Refusal(f"{error.filename}: {error.strerror}" if error.filename else str(error)) from error

    def say(self, message: str) -> None:
        """Tell the user something. Standard output is kept for data."""
        self.stderr.write(message, style_func=str)


def add_output_argument(parser: ArgumentParser) -> None:
    parser.add_argument("--output", type=Path, metavar="FILE", help="write here, not to standard output")


def write_output(pieces: Iterable[bytes], output: Path | None) -> None:
    if output:
        with replacing(output) as stream:
            stream.writelines(pieces)
    else:
        sys.stdout.buffer.writelines(pieces)
        sys.stdout.buffer.flush()
