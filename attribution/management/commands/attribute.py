from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from attribution.actions import start_attribution
from attribution.importing import CITATIONS, CitationOptions
from common import commands
from common.names import find
from common.options import add_options
from corpus.importing.commands import add_preview_argument, import_here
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
        parser.add_argument("--from", dest="file", type=Path, help="import a table like `export citations`")
        add_options(parser, CitationOptions, "only_run")
        add_preview_argument(parser)

    def handle(self, *, file: Path | None, only_run: str, preview: bool, **given: Any) -> None:
        dataset = find(Dataset.objects.all(), given["dataset"])
        options = RunOptions.given(given)
        name = options.pop("name", "")
        if file:
            if options or not name:
                raise Refusal("--from needs --name for the new run, and takes no method or method's options.")
            chosen = {"dataset": dataset.name, "name": name, "only_run": only_run}
            import_here(CITATIONS, file, chosen, preview=preview)
            return
        if only_run or preview:
            raise Refusal("--only-run and --preview go with --from.")
        if model := options.get("model"):
            options["model"] = model = name_or_folder(model)
        # Workers on other machines may not see a folder of this one.
        here = Path(model or "").is_absolute()
        run_to_end(lambda: start_attribution(dataset, name=name, **options), here=here)
