from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from common import commands
from common.names import find
from common.options import add_options
from corpus.models import Dataset
from jobs.following import run_to_end
from summaries.actions import SystemOptions, start_summaries
from wherefrom.errors import Refusal
from wherefrom.reading.decoding import decode
from wherefrom.summarizing.prompts import MAX_PROMPT, check_prompt


class Command(commands.Command):
    help = "Summarize every topic of a dataset. Run it again to resume."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("dataset", metavar="DATASET")
        add_options(parser, SystemOptions, "method", "name", "budget", "unit", "model")
        parser.add_argument("--prompt", type=Path, metavar="FILE", help="A template that holds {text}.")

    def handle(self, *, dataset: str, prompt: Path | None, **given: Any) -> None:
        found = find(Dataset.objects.all(), dataset)
        options = SystemOptions.of(given | {"prompt": prompt and _read_prompt(prompt)})
        here = bool(options.model) and Path(options.model).is_dir()
        run_to_end(lambda: start_summaries(found, options, allow_folder=True), here=here)


def _read_prompt(path: Path) -> str:
    if path.stat().st_size > 4 * MAX_PROMPT:
        raise Refusal(f"{path}: A prompt holds up to {MAX_PROMPT:,} characters.")
    text = decode(path.read_bytes(), str(path))
    try:
        return check_prompt(text)
    except Refusal as refusal:
        raise Refusal(f"{path}: {refusal}") from None
