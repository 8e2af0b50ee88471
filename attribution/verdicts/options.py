"""The options for a dataset's verdicts. The command reads them before the apps are loaded."""

from dataclasses import dataclass

from wherefrom.evidence.verdicts.choices import VerdictOptions
from wherefrom.options import option
from wherefrom.text.names import NAME_LENGTH


@dataclass(frozen=True, kw_only=True)
class DatasetVerdictOptions(VerdictOptions):
    systems: tuple[str, ...] = option(
        (),
        "By default, every system's summaries are checked.",
        label="Only these systems, one a line",
        most=100,
        flag="--system",
        metavar="SYSTEM",
        lines=2,
    )
    run: str = option(
        "",
        "The run that gets the summaries that it lacks. Of an uploaded run, only its summaries are checked.",
        label="Only this run",
        most=NAME_LENGTH,
        metavar="RUN",
    )
