from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from common import commands
from common.options import add_options
from jobs.following import run_to_end
from summaries.importing.task import start_import
from wherefrom.reading.options import Options


class Command(commands.Command):
    help = "Add a file, folder or zip file of documents to a dataset."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", type=Path, metavar="PATH")
        parser.add_argument("--dataset", required=True, metavar="NAME")
        add_options(parser, Options)

    def handle(self, *, path: Path, dataset: str, **chosen: Any) -> None:
        run_to_end(lambda: start_import(path, dataset, Options.of(chosen)), here=True)
