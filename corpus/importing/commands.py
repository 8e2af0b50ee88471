"""Importing from a command, whose files only this machine may have."""

from argparse import ArgumentParser
from pathlib import Path

from corpus.importing.kinds import Chosen, ImportKind
from corpus.importing.tasks import start_import
from jobs.following import run_to_end


def add_preview_argument(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--preview", action="store_true", help="say what would be imported, and store nothing"
    )


def import_here(kind: ImportKind, path: Path, chosen: Chosen, *, preview: bool = False) -> None:
    [job] = run_to_end(lambda: start_import(kind, path, chosen, preview=preview), here=True)
    if preview:
        for file in job.result["files"]:
            columns = ", ".join(f"{column}={header}" for column, header in file["columns"].items())
            print(f"{file['name']}: {file['becomes']}{columns and f' ({columns})'}")
        if more := job.result["more_files"]:
            print(f"And {more:,} more.")
