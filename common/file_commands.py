"""What every `wherefrom` command shares, in a module that needs no settings, database or data folder."""

import os
import sys
from argparse import ArgumentParser
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import django
from django.apps import apps
from django.core.management.base import BaseCommand, CommandParser
from django.db import InterfaceError, OperationalError

from wherefrom.errors import Refusal
from wherefrom.files import replacing


class FileCommand(BaseCommand):
    """A command that can work on files alone, if `server.cli.ON_FILES` names it.

    Its module imports no models at the top. A form that needs them does so within `with self.database():`.
    """

    # The checks import every URL and view, which would double the start-up time.
    requires_system_checks = []
    suppressed_base_arguments = {
        *("--version", "--verbosity", "--settings", "--pythonpath"),
        *("--traceback", "--no-color", "--force-color"),
    }

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        return super().create_parser(prog_name, subcommand, allow_abbrev=False, **kwargs)

    def execute(self, *args: Any, **options: Any) -> str | None:
        with _refusing_file_errors():
            return super().execute(*args, **options)

    @contextmanager
    def database(self) -> Iterator[None]:
        """Loads the apps, and sets up the database on first use."""
        if not apps.ready:
            os.environ["DJANGO_SETTINGS_MODULE"] = "server.settings"
            django.setup()
        from common.schema import prepare_database
        from common.staging import hidden_locks, sweep

        try:
            with _refusing_file_errors():
                prepare_database()
                yield
                # Where no worker ever runs, nothing else would clear up after a command that was killed.
                sweep(*hidden_locks(deleted=False))
        except (OperationalError, InterfaceError) as error:
            raise Refusal(f"The database cannot be used: {' '.join(str(error).split())}") from error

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


@contextmanager
def _refusing_file_errors() -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise Refusal(f"{error.filename}: {error.strerror}" if error.filename else str(error)) from error
