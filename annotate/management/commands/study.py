from argparse import ArgumentParser, BooleanOptionalAction
from datetime import date
from pathlib import Path
from typing import Any

from accounts.models import User
from annotate import assigning, importing, studies
from annotate.exports import item_table, judgment_table
from annotate.labels import Task
from annotate.models import Study
from annotate.models.guidelines import Flavour
from annotate.progress import progress_of
from annotate.sampling import DEFAULT_SAMPLE
from common import commands
from common.exports import CONTENT_TYPES, encode
from common.names import find
from corpus.models import Dataset
from jobs.following import run_to_end

VERBS = {
    "create": "draw a study's items from a dataset",
    "import": "make a study from a file of items, and of judgments if it has any",
    "list": "print every study and its state",
    "assign": "share items among people, and open the study",
    "status": "print each person's progress",
    "add": "add items",
    "top-up": "share out new items as the earlier assignments did",
    "move": "take back a person's unfinished items, and give them to others",
    "due": "set or clear due dates",
    "set": "change options",
    "pause": "hand out no items for now",
    "close": "count no further answers",
    "reopen": "go on with a paused, closed or archived study",
    "archive": "close, and take off the list of studies",
    "items": "write every item, judged or not",
    "history": "write every answer, with superseded, late and check-item ones",
    "delete": "delete a study that has no judgments",
}


def names(text: str) -> list[str]:
    return text.split(",")


def day(text: str) -> date | None:
    return None if text == "none" else date.fromisoformat(text)


class Command(commands.Command):
    help = "Create, import, assign and look after studies."

    def add_arguments(self, parser: ArgumentParser) -> None:
        subparsers = parser.add_subparsers(dest="verb", required=True, metavar="VERB")
        verbs = {
            verb: subparsers.add_parser(verb, help=text, description=text) for verb, text in VERBS.items()
        }
        for name in VERBS.keys() - {"import", "list"}:
            verbs[name].add_argument("name", metavar="NAME")
        _add_design_arguments(verbs)
        _add_work_arguments(verbs)
        for verb in (verbs["items"], verbs["history"]):
            verb.add_argument("--format", dest="form", choices=CONTENT_TYPES, default="csv")
            verb.add_argument("--raw", action="store_true", help="leave formula-like text unescaped")
            commands.add_output_argument(verb)
        verbs["history"].add_argument("--pseudonyms", action="store_true", help="replace annotators' names")

    def handle(self, *, verb: str, **given: Any) -> None:
        if verb in ("create", "import", "list"):
            message = getattr(self, f"do_{verb}")(**given)
        elif verb in studies.TRANSITIONS:
            message = studies.change_state(find(Study.objects.all(), given["name"]), verb)
        else:
            study = find(Study.objects.all(), given["name"])
            message = getattr(self, f"do_{verb.replace('-', '_')}")(study, **given)
        if message:
            self.say(message)

    def do_create(self, name: str, dataset: str, task: int, arms: list[str], **given: Any) -> str:
        options = _chosen(given, "sample", "seed", "cited_only")
        plan = studies.plan_study(name, find(Dataset.objects.all(), dataset), task, arms, **options)
        studies.save_plan(plan)
        return plan.message

    def do_import(self, file: Path, name: str, task: int, **given: Any) -> str:
        options = _chosen(given, "seed")
        return importing.import_study(file.read_bytes(), str(file), name=name, task=task, **options).message

    def do_list(self, **given: Any) -> None:
        for study in Study.objects.order_by("name"):
            self.stdout.write(f"{study}\tTask {study.task}\t{study.state}" + "\tsimulated" * study.simulated)

    def do_assign(self, study: Study, to: list[str], group: list[str], overlap: int, **given: Any) -> str:
        people = assigning.find_people(to, group)
        made = assigning.assign(study, people, overlap, items=given["items"], due=given["due"])
        return f"{made.message} {study} is {study.state}."

    def do_status(self, study: Study, **given: Any) -> str:
        progress = progress_of(study)
        self.stdout.write("person\tgroup\tdone\tassigned\tskipped\tdue")
        for row in progress.people:
            cells = row.person, row.group, row.tally.done, row.tally.total, row.tally.skipped, row.due or ""
            self.stdout.write("\t".join(map(str, cells)))
        tally = progress.tally
        return f"{study} is {study.state}: {tally.done:,} of {tally.total:,} assignments are done."

    def do_add(self, study: Study, file: Path | None, sample: int, **given: Any) -> str:
        if file:
            return importing.import_items(study, file.read_bytes(), str(file))
        return studies.draw_more(study, sample)

    def do_top_up(self, study: Study, due: date | None, **given: Any) -> str:
        return assigning.top_up(study, due=due).message

    def do_move(self, study: Study, person: str, to: list[str], group: list[str], **given: Any) -> str:
        leaver = find(User.objects.all(), person, "username")
        return assigning.move_work(study, leaver, assigning.find_people(to, group))

    def do_due(self, study: Study, due: date | None, to: list[str], group: list[str], **given: Any) -> str:
        return assigning.set_due(study, due, assigning.find_people(to, group))

    def do_set(self, study: Study, **given: Any) -> str:
        studies.change_options(study, **_chosen(given))
        return "Saved."

    def do_items(self, study: Study, form: str, raw: bool, output: Path | None, **given: Any) -> None:
        commands.write_output(encode(item_table(study), form, raw=raw), output)

    def do_history(self, study: Study, form: str, raw: bool, output: Path | None, **given: Any) -> None:
        table = judgment_table(study, given["pseudonyms"], history=True)
        commands.write_output(encode(table, form, raw=raw), output)

    def do_delete(self, study: Study, **given: Any) -> None:
        run_to_end(lambda: studies.delete_studies([study]), here=True)


def _chosen(given: dict[str, Any], *more: str) -> dict[str, Any]:
    wanted = *studies.OPTIONS, "flavour", "guideline_version", *more
    return {name: given[name] for name in wanted if given[name] is not None}


def _add_design_arguments(verbs: dict[str, ArgumentParser]) -> None:
    create, imported = verbs["create"], verbs["import"]
    create.add_argument("--dataset", required=True)
    create.add_argument("--arm", dest="arms", action="append", required=True, metavar="SYSTEM:RUN")
    create.add_argument(
        "--sample", type=int, metavar="N", help=f"sentences an arm (default {DEFAULT_SAMPLE})"
    )
    create.add_argument("--cited-only", action="store_true", help="show only sentences marked as cited")
    imported.add_argument("file", type=Path, metavar="FILE")
    imported.add_argument("--name", required=True)
    for verb in (create, imported):
        verb.add_argument("--task", type=int, choices=Task.values, required=True)
        verb.add_argument("--seed", type=int, metavar="N", help="fixes sample, shares and order (default 0)")
    for verb in (create, imported, verbs["set"]):
        verb.add_argument("--highlight", action=BooleanOptionalAction, help="mark shared words and numbers")
        verb.add_argument("--practice", action=BooleanOptionalAction, help="start with a practice round")
        verb.add_argument(
            "--pass-mark", type=int, metavar="PERCENT", help="of the practice round (default 80)"
        )
        verb.add_argument("--check-items", type=int, metavar="N", help="hidden attention checks a person")
        verb.add_argument("--flavour", choices=Flavour.values, help="which guidelines")
        verb.add_argument("--guideline-version", type=int, metavar="N", help="default: the newest")
    source = verbs["add"].add_mutually_exclusive_group(required=True)
    source.add_argument("--sample", type=int, metavar="N", help="draw N more sentences an arm")
    source.add_argument("--from", dest="file", type=Path, metavar="FILE", help="read items from a file")


def _add_work_arguments(verbs: dict[str, ArgumentParser]) -> None:
    assign = verbs["assign"]
    for verb in (assign, verbs["move"], verbs["due"]):
        verb.add_argument("--to", type=names, action="extend", default=[], metavar="USER,USER")
        verb.add_argument("--group", type=names, action="extend", default=[], help="everyone in these groups")
    assign.add_argument(
        "--overlap",
        type=int,
        default=assigning.DEFAULT_OVERLAP,
        metavar="N",
        help="people an item (default 3)",
    )
    assign.add_argument("--items", type=int, metavar="N", help="assign only this many items")
    for verb in (assign, verbs["top-up"]):
        verb.add_argument("--due", type=day, metavar="YYYY-MM-DD")
    verbs["due"].add_argument("due", type=day, metavar="YYYY-MM-DD|none")
    verbs["move"].add_argument("--from", dest="person", required=True, metavar="USER")
