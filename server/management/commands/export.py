from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotate.exports import judgment_table
from annotate.models import Study
from attribution.exports import citation_table
from attribution.verdicts.exports import verdict_table
from common import commands
from common.exports import CONTENT_TYPES, encode
from common.names import find
from corpus.exports import sentence_table
from corpus.models import Dataset
from summaries.exports import summary_table

DATASET_TABLES = {
    "sentences": sentence_table,
    "summaries": summary_table,
    "citations": citation_table,
    "verdicts": verdict_table,
}


class Command(commands.Command):
    help = "Write a dataset's sentences, summaries, citations or automatic verdicts, or a study's judgments."

    def add_arguments(self, parser: ArgumentParser) -> None:
        kinds = parser.add_subparsers(dest="kind", required=True)
        for kind in [*DATASET_TABLES, "judgments"]:
            export = kinds.add_parser(kind)
            export.add_argument("name", metavar="STUDY" if kind == "judgments" else "DATASET")
            export.add_argument("--format", dest="form", choices=CONTENT_TYPES, default="csv")
            export.add_argument("--raw", action="store_true", help="leave formula-like text unescaped")
            commands.add_output_argument(export)
            if kind == "judgments":
                export.add_argument("--pseudonyms", action="store_true", help="replace annotators' names")

    def handle(
        self, *, kind: str, name: str, form: str, raw: bool, output: Path | None, **options: Any
    ) -> None:
        if kind == "judgments":
            table = judgment_table(find(Study.objects.all(), name), pseudonyms=options["pseudonyms"])
        else:
            table = DATASET_TABLES[kind](find(Dataset.objects.all(), name))
        commands.write_output(encode(table, form, raw=raw), output)
