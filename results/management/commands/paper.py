import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from common import commands
from common.deletion import delete_rows
from common.names import find
from common.options import add_options
from corpus.models import Dataset
from jobs.following import run_to_end
from results.comparisons import actions
from results.comparisons.design import PaperOptions, start_design
from results.comparisons.models import StudyComparison
from results.comparisons.reducing import ReductionOptions, start_reduction
from wherefrom.text.counts import listing

VERBS = {
    "setup": "make the summaries, runs and studies of the paper's design on a dataset",
    "add": "put studies into a comparison, which is made if it is new",
    "remove": "take studies out of a comparison",
    "list": "print every comparison and its studies",
    "show": "print a comparison's tables, or save its report, a table or a chart",
    "delete": "delete a comparison, and keep its studies",
    "reduction": "score summaries by SummaC while removing source sentences, most neutral first",
}


class Command(commands.Command):
    help = "Set up the paper's design, and make its tables and charts over several datasets."

    def add_arguments(self, parser: ArgumentParser) -> None:
        subparsers = parser.add_subparsers(dest="verb", required=True, metavar="VERB")
        verbs = {
            verb: subparsers.add_parser(verb, help=text, description=text) for verb, text in VERBS.items()
        }
        for verb, record in (("setup", PaperOptions), ("reduction", ReductionOptions)):
            verbs[verb].add_argument("dataset", metavar="DATASET")
            add_options(verbs[verb], record)
        for verb in ("add", "remove", "show", "delete"):
            verbs[verb].add_argument("name", metavar="COMPARISON")
        verbs["add"].add_argument(
            "studies",
            nargs="+",
            metavar="STUDY[:LABEL]",
            help="the label is what the tables call its dataset",
        )
        verbs["remove"].add_argument("studies", nargs="+", metavar="STUDY")
        verbs["show"].add_argument(
            "--majority", action="store_true", help="count each item's majority answer"
        )
        examples = {
            "show": "report.html, tables.tex, content.csv, …",
            "reduction": "reduction.svg, reduction.csv, …",
        }
        for verb, example in examples.items():
            form = verbs[verb].add_mutually_exclusive_group()
            form.add_argument("--json", dest="as_json", action="store_true", help="every figure, as JSON")
            form.add_argument("--file", metavar="NAME", help=example)
            commands.add_output_argument(verbs[verb])

    def handle(self, *, verb: str, **given: Any) -> None:
        getattr(self, f"do_{verb}")(**given)

    def do_setup(self, *, dataset: str, **given: Any) -> None:
        found, options = find(Dataset.objects.all(), dataset), PaperOptions.of(given)
        here = _is_folder(options.embedding_model) or _is_folder(options.nli_model)
        run_to_end(lambda: start_design(found, options, allow_folder=True), here=here)

    def do_add(self, *, name: str, studies: list[str], **given: Any) -> None:
        self.say(_described(actions.add_studies(name, actions.find_studies(studies))))

    def do_remove(self, *, name: str, studies: list[str], **given: Any) -> None:
        comparison = find(StudyComparison.objects.all(), name)
        actions.remove_studies(comparison, [each.study for each in actions.find_studies(studies)])
        self.say(_described(comparison))

    def do_list(self, **given: Any) -> None:
        for comparison in StudyComparison.objects.order_by("pk"):
            self.stdout.write(_described(comparison))

    def do_delete(self, *, name: str, **given: Any) -> None:
        delete_rows([find(StudyComparison.objects.all(), name)])
        self.say(f"Deleted the comparison {name}. Its studies stay.")

    def do_show(
        self, *, name: str, majority: bool, file: str, as_json: bool, output: Path | None, **given: Any
    ) -> None:
        # Imported here, so that listing the commands does not load NumPy.
        from results.comparisons import exports
        from results.comparisons.gathering import Gathered
        from results.comparisons.layouts import filled_layouts
        from results.output.formats import as_text, one_line

        comparison = find(StudyComparison.objects.all(), name)
        run_to_end(lambda: Gathered(comparison).content.jobs)
        gathered = Gathered(comparison, by_majority=majority)
        if file:
            content = exports.comparison_file(file, gathered).content
        elif as_json:
            content = _json(exports.comparison_figures(gathered)._asdict())
        else:
            notes = map(one_line, [_described(comparison), *gathered.caveats, *gathered.content.caveats])
            tables = (as_text(layout.table) for layout in filled_layouts(gathered).values())
            content = "\n\n".join(["\n".join(notes), *tables]).encode() + b"\n"
        commands.write_output([content], output)

    def do_reduction(
        self, *, dataset: str, file: str, as_json: bool, output: Path | None, **given: Any
    ) -> None:
        from results.comparisons import exports, layouts
        from results.comparisons.curves import system_curves
        from results.output.formats import as_records, as_text

        found, options = find(Dataset.objects.all(), dataset), ReductionOptions.of(given)
        if file:
            exports.check_file(file, exports.REDUCTION_FILES)
        [job] = run_to_end(
            lambda: start_reduction(found, options, allow_folder=True), here=_is_folder(options.model)
        )
        model = job.params["model"]
        if file:
            content = exports.reduction_file(file, found, model).content
        else:
            layout = layouts.reduction(system_curves(found, model=model))
            content = (
                _json({"systems": as_records(layout.data)})
                if as_json
                else f"{as_text(layout.table)}\n".encode()
            )
        commands.write_output([content], output)


def _is_folder(model: str) -> bool:
    """Workers on other machines may not see a folder of this one."""
    return bool(model) and Path(model).expanduser().is_dir()


def _described(comparison: StudyComparison) -> str:
    return f"{comparison}: {listing([str(member) for member in comparison.members()]) or 'no studies'}"


def _json(value: object) -> bytes:
    return json.dumps(value, indent=1).encode() + b"\n"
