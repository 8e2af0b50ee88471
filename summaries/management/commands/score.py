import json
from argparse import ArgumentParser
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from common import commands
from common.exports import encode
from common.names import find
from corpus.models import Dataset
from jobs.following import run_to_end
from summaries.references import reference_system
from summaries.scoring.table import METRICS, ContentTable, content_table, in_points, score_rows
from summaries.scoring.tasks import update_scores
from wherefrom.errors import Refusal


class Command(commands.Command):
    help = "Give each system's ROUGE and SMART against the human summaries."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("dataset", metavar="DATASET")
        parser.add_argument("--reference", default="", metavar="SYSTEM", help="default: human")
        forms = parser.add_mutually_exclusive_group()
        for form in ("json", "csv"):
            forms.add_argument(
                f"--{form}", dest="form", action="store_const", const=form, help="as fractions"
            )
        commands.add_output_argument(parser)

    def handle(self, *, dataset: str, reference: str, form: str, output: Path | None, **options: Any) -> None:
        system = reference_system(find(Dataset.objects.all(), dataset), reference)
        run_to_end(lambda: update_scores(system) or [])
        table = content_table(system)
        if not table["systems"]:
            raise Refusal(f"No other system shares a topic with “{system}”. Run `wherefrom summarize` first.")
        if form == "csv":
            pieces: Iterable[bytes] = encode(score_rows(table))
        else:
            text = json.dumps(table, indent=2, ensure_ascii=False) if form == "json" else _as_text(table)
            pieces = [f"{text}\n".encode()]
        commands.write_output(pieces, output)


def _as_text(table: ContentTable) -> str:
    rows = [["System", "Topics", *METRICS]]
    for row in table["systems"] + table["differences"]:
        name = f"{row['system']} - {row['minus']}" if "minus" in row else row["system"]
        means, intervals, _ = zip(*in_points(row), strict=True)
        rows += [[name, str(row["topics"]), *means], ["", "", *intervals]]
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    lines = ["  ".join([name.ljust(first), *map(str.rjust, cells, widths)]) for name, *cells in rows]
    heading = (
        f"F1 out of 100 against “{table['reference']}”, with 95% intervals. Differences are paired by topic."
    )
    return "\n".join([heading, "", *filter(str.strip, lines)])
