from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from common import commands
from corpus.readers.records import Options
from jobs.following import run_to_end
from summaries.importing.task import start_import


class Command(commands.Command):
    help = "Add a file, folder or zip file of documents to a dataset."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", type=Path, metavar="PATH")
        parser.add_argument("--dataset", required=True, metavar="NAME", help="made if it does not exist")

    def handle(self, *, path: Path, dataset: str, **options: Any) -> None:
        run_to_end(lambda: start_import(path, dataset, Options()), here=True)
