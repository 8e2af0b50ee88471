from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from attribution.actions import start_attribution
from attribution.importing import import_citations
from attribution.runs import describe_size
from common import commands
from common.names import find
from common.options import add_options
from corpus.models import Dataset
from jobs.following import run_to_end
from wherefrom.errors import Refusal
from wherefrom.evidence.recipes import RunOptions
from wherefrom.models.hub import name_or_folder


class Command(commands.Command):
    help = "Link each summary sentence to the source sentences that it came from."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("dataset", metavar="DATASET")
        add_options(parser, RunOptions)
        add = parser.add_argument_group("with citations made elsewhere").add_argument
        add("--from", dest="file", type=Path, help="a table laid out like `export citations`")
        add("--only-run", default="", metavar="RUN", help="which run to take, if the file holds several")

    def handle(self, *, file: Path | None, only_run: str, **given: Any) -> None:
        dataset = find(Dataset.objects.all(), given["dataset"])
        options = RunOptions.given(given)
        name = options.pop("name", "")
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
