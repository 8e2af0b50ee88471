from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from common import commands
from common.options import add_options
from corpus.importing.commands import add_preview_argument, import_here
from corpus.importing.documents import DOCUMENTS, DocumentOptions


class Command(commands.Command):
    help = "Add a file, folder or zip file of documents, summaries or answers to a dataset."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", type=Path, metavar="PATH")
        add_options(parser, DocumentOptions)
        add_preview_argument(parser)

    def handle(self, *, path: Path, preview: bool, **given: Any) -> None:
        # A worker that finishes the import starts in another folder.
        if given["passages"] and Path(given["passages"]).is_file():
            given["passages"] = str(Path(given["passages"]).absolute())
        import_here(DOCUMENTS, path, DocumentOptions.given(given), preview=preview)
