from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from common import commands
from common.names import find
from corpus.models import Dataset
from jobs.following import run_to_end
from summaries.actions import start_summaries
from summaries.budgets import DEFAULT_BUDGETS, RULES, UNITS
from summaries.models import MADE_HERE
from wherefrom.errors import Refusal
from wherefrom.reading.decoding import decode
from wherefrom.summarizing.prompts import MAX_PROMPT, check_prompt


class Command(commands.Command):
    help = "Summarize every topic of a dataset. Run it again to resume."

    def add_arguments(self, parser: ArgumentParser) -> None:
        rules = "; ".join(f"`{name}` for {meaning}" for name, meaning in RULES.items())
        parser.add_argument("dataset", metavar="DATASET")
        parser.add_argument("--method", required=True, choices=MADE_HERE)
        parser.add_argument("--name", default="", metavar="SYSTEM", help="default: the method")
        parser.add_argument(
            "--budget",
            metavar="CHARS",
            help=f"the longest extract: a number (default {DEFAULT_BUDGETS['characters']}); {rules}",
        )
        parser.add_argument("--unit", choices=UNITS, default="characters", help="what the budget counts")
        parser.add_argument("--model", default="", help="a name or folder; default: WHEREFROM_LLM_MODEL")
        parser.add_argument("--prompt", type=Path, metavar="FILE", help="a template that holds {text}")

    def handle(self, *, dataset: str, method: str, prompt: Path | None, **options: Any) -> None:
        found = find(Dataset.objects.all(), dataset)
        chosen = {key: options[key] for key in ("name", "budget", "unit", "model")}
        chosen["prompt"] = _read_prompt(prompt) if prompt else ""
        run_to_end(
            lambda: start_summaries(found, method, allow_folder=True, **chosen),
            here=Path(chosen["model"]).is_dir() if chosen["model"] else False,
        )


def _read_prompt(path: Path) -> str:
    if path.stat().st_size > 4 * MAX_PROMPT:
        raise Refusal(f"{path}: A prompt holds up to {MAX_PROMPT:,} characters.")
    text = decode(path.read_bytes(), str(path))
    try:
        return check_prompt(text)
    except Refusal as refusal:
        raise Refusal(f"{path}: {refusal}") from None
