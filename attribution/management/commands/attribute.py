from argparse import ArgumentParser
from typing import Any

from attribution import recipes
from attribution.actions import start_attribution
from common import commands
from common.hub import name_or_folder
from common.names import find
from corpus.models import Dataset
from jobs.following import run_to_end
from summaries.models import Method


class Command(commands.Command):
    help = "Link each summary sentence to the source sentences that it came from."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("dataset", metavar="DATASET")
        parser.add_argument("--method", choices=recipes.METHODS, help="default: fused")
        parser.add_argument("--name", default="", metavar="RUN", help="default: the method")
        parser.add_argument(
            "--model", type=name_or_folder, metavar="NAME", help="on Hugging Face, or a folder"
        )
        parser.add_argument("--system", action="append", help="only this system; may be repeated")
        parser.add_argument(
            "--candidates",
            choices=recipes.CANDIDATES,
            help="what a hybrid summary may cite: its extract (default), or all sources",
        )
        parser.add_argument(
            "--exhaustive", action="store_true", help="nli: score every pair, not a shortlist"
        )
        parser.add_argument("--window", action="store_true", help="nli: read a source with its neighbours")
        parser.add_argument("--summac", action="store_true", help="also compute SummaC scores (slow)")

    def handle(self, *, dataset: str, name: str, **given: Any) -> None:
        found = find(Dataset.objects.all(), dataset)
        keys = ("method", "model", "candidates", "exhaustive", "window", "summac")
        options = {key: given[key] for key in keys if given[key]}
        known = found.systems.exclude(method=Method.PASTED)
        systems = [find(known, system) for system in given["system"] or ()]
        run_to_end(lambda: start_attribution(found, name=name, systems=systems, **options))
