from argparse import ArgumentParser
from typing import Any

from common import commands
from wherefrom.evidence import recipes
from wherefrom.evidence.verdicts.choices import verdict_settings
from wherefrom.models import hub, llm_settings

PURPOSES = (*recipes.METHODS, "summaries", "verdicts")


class Command(commands.Command):
    help = "Download models ahead of time, so that everything works offline."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "wanted",
            nargs="*",
            metavar="MODEL",
            help=f"a name on Hugging Face, or what it is for: {', '.join(PURPOSES)} (default: all five)",
        )

    def handle(self, *, wanted: list[str], **options: Any) -> None:
        for name in dict.fromkeys(name for purpose in wanted or PURPOSES for name in _models(purpose)):
            self.say(f"Fetching {name}")
            self.stdout.write(f"{name}\t{hub.locate(name).folder}")


def _models(purpose: str) -> list[str]:
    if purpose in recipes.METHODS:
        return list(recipes.model_names(recipes.RunOptions(method=purpose).settings()).values())
    if purpose == "verdicts":
        return [verdict_settings()["model"], recipes.RETRIEVER]
    if purpose == "summaries":
        backend, model = llm_settings.configured()
        return [model] if backend == llm_settings.LOCAL else []
    return [hub.check_hub_name(purpose)]
