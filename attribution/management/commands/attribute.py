from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from attribution.actions import start_attribution
from attribution.importing import import_citations
from attribution.runs import describe_size
from common import commands
from common.names import find
from corpus.models import Dataset
from jobs.following import run_to_end
from wherefrom.errors import Refusal
from wherefrom.evidence import recipes
from wherefrom.models.hub import name_or_folder

OPTIONS = ("method", "model", "systems", "candidates", "exhaustive", "window", "summac")


class Command(commands.Command):
    help = "Link each summary sentence to the source sentences that it came from."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("dataset", metavar="DATASET")
        parser.add_argument("--name", default="", metavar="RUN", help="default: the method")
        add = parser.add_argument_group("with a method").add_argument
        add("--method", choices=recipes.METHODS, help="default: fused")
        add("--model", metavar="NAME", help="a name on Hugging Face, or a folder")
        add("--system", dest="systems", action="append", metavar="SYSTEM", help="default: every system")
        add("--candidates", choices=recipes.CANDIDATES, help="what a hybrid may cite (default: extract)")
        add("--exhaustive", action="store_true", help="nli: score every pair, not a shortlist")
        add("--window", action="store_true", help="nli: read each source with its two neighbours")
        add("--summac", action="store_true", help="also compute SummaC scores (slow without a GPU)")
        add = parser.add_argument_group("with citations made elsewhere").add_argument
        add("--from", dest="file", type=Path, help="a table laid out like `export citations`")
        add("--only-run", default="", metavar="RUN", help="which run to take, if the file holds several")

    def handle(self, *, name: str, file: Path | None, only_run: str, **given: Any) -> None:
        dataset = find(Dataset.objects.all(), given["dataset"])
        options = {key: given[key] for key in OPTIONS if given[key]}
        if file:
            if options or not name:
                raise Refusal("--from needs --name for the new run, and takes no method or method's options.")
            with file.open("rb") as stream:
                self.say(describe_size(import_citations(dataset, stream, file.name, name, only_run)))
            return
        if only_run:
            raise Refusal("--only-run goes with --from.")
        if model := options.get("model"):
            options["model"] = model = name_or_folder(model)
        # Workers on other machines may not see a folder of this one.
        here = Path(model or "").is_absolute()
        run_to_end(lambda: start_attribution(dataset, name=name, **options), here=here)
