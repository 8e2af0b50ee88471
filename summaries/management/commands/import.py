from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from common import commands
from jobs.following import run_to_end
from summaries.importing.task import start_import
from wherefrom.reading.options import HELP, LENGTH_LIMITS, options_from


class Command(commands.Command):
    help = "Add a file, folder or zip file of documents to a dataset."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", type=Path, metavar="PATH")
        parser.add_argument("--dataset", required=True, metavar="NAME", help=HELP["dataset"])
        parser.add_argument("--topic", metavar="NAME", help=HELP["topic"])
        parser.add_argument(
            "--column", dest="columns", action="append", metavar="COLUMN=HEADER", help=HELP["columns"]
        )
        parser.add_argument("--snippets", action="store_true", help=HELP["snippets"])
        for name in LENGTH_LIMITS:
            parser.add_argument(f"--{name.replace('_', '-')}", type=int, metavar="CHARS", help=HELP[name])

    def handle(self, *, path: Path, dataset: str, **chosen: Any) -> None:
        run_to_end(lambda: start_import(path, dataset, options_from(chosen)), here=True)
