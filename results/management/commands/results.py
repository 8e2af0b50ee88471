import json
from collections.abc import Iterator
from contextlib import nullcontext
from typing import TYPE_CHECKING, Any

from django.core.management.base import CommandParser
from django.db import transaction

from annotate.models import Study
from common import commands
from common.names import find
from results import actions

if TYPE_CHECKING:
    from results.findings import Findings


class Command(commands.Command):
    help = "Show what a study found, or save its report, tables and charts."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("studies", nargs="+", metavar="STUDY", help="several are put side by side")
        form = parser.add_mutually_exclusive_group()
        form.add_argument("--json", action="store_true", help="every figure, as JSON")
        form.add_argument(
            "--file", metavar="NAME", help="report.html, labels.csv, support.tex, support.png, …"
        )
        parser.add_argument(
            "--without",
            action="append",
            default=[],
            metavar="USER",
            help="see what would change without a person",
        )
        stored = parser.add_mutually_exclusive_group()
        stored.add_argument(
            "--exclude", metavar="USER", help="leave a person out from now on; needs --reason"
        )
        stored.add_argument("--include", metavar="USER", help="count an excluded person again")
        parser.add_argument("--reason", default="", help="why the person is excluded; the report states it")
        parser.add_argument("--group", default="", help="count only this annotator group")
        parser.add_argument("--majority", action="store_true", help="count each item's majority answer")
        parser.add_argument("--raw", action="store_true", help="in labels.csv, do not escape formulas")
        commands.add_output_argument(parser)

    def handle(self, **options: Any) -> None:
        # Imported here, so that listing the commands does not load NumPy.
        from results.findings import Scope, side_by_side
        from results.output.files import make_file

        scope = Scope(options["without"], options["group"], options["majority"])
        chosen = [find(Study.objects.all(), name) for name in options["studies"]]
        with transaction.atomic() if options["exclude"] or options["include"] else nullcontext():
            for study in chosen:
                if options["exclude"]:
                    actions.exclude(study, options["exclude"], options["reason"])
                elif options["include"]:
                    actions.withdraw_exclusion(study, options["include"])
        studies = side_by_side(chosen, scope)
        if options["file"]:
            content = make_file(options["file"], studies, raw=options["raw"]).content
        elif options["json"]:
            figures = [findings.as_json() for findings in studies]
            content = json.dumps(figures if len(figures) > 1 else figures[0], indent=1).encode() + b"\n"
        else:
            content = "\n\n".join(_paragraphs(studies)).encode() + b"\n"
        commands.write_output([content], options["output"])


def _paragraphs(studies: "list[Findings]") -> Iterator[str]:
    from results.output.files import main_tables
    from results.output.formats import as_text, one_line
    from results.output.tables import TABLES

    for findings in studies:
        counts = ", ".join(f"{name} {count:,}" for name, count in vars(findings.counts).items())
        lines = [f"{findings.study.name} (Task {findings.study.task}; {counts})", *findings.caveats]
        lines += [*findings.exclusions, *findings.finding.sentences]
        lines += [f"{each.name}: {flag}" for each in findings.annotators for flag in each.flags]
        yield "\n".join(map(one_line, lines))
    if any(len(findings.answers.with_hunted) for findings in studies):
        tables = (TABLES[name](studies) for name in (*main_tables(studies), "typology"))
        yield from (as_text(table) for table in tables if table.rows)
