from argparse import ArgumentParser
from datetime import date
from pathlib import Path
from typing import Any

from accounts.models import User
from annotate.actions import assigning, studies
from annotate.coverage import coverage_of
from annotate.crowd import commands as crowd
from annotate.exports import item_table, judgment_table
from annotate.importing import ITEMS, JUDGMENTS
from annotate.models import Study
from annotate.options import JudgingOptions, SampleOptions, StudyOptions, TeamOptions
from annotate.progress import progress_of
from annotate.teams import find_people, lineups_of
from common import commands
from common.exports import CONTENT_TYPES, encode
from common.names import find
from common.options import add_options
from corpus.importing.commands import add_preview_argument, import_here
from corpus.models import Dataset
from jobs.following import run_to_end
from wherefrom.errors import Refusal

VERBS = {
    "create": "draw a study's items from a dataset",
    "import": "make a study from a file of items, and of judgments if it has any",
    "list": "print every study and its state",
    "assign": "share items among people, and open the study",
    **crowd.VERBS,
    "status": "print each person's progress, and the items by their judgments",
    "teams": "print the teams",
    "team": "change or remove a team",
    "add": "add items",
    "top-up": "bring every team's items up to its overlap",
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


class Command(crowd.CrowdVerbs):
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
        crowd.add_arguments(verbs)
        for verb in (verbs["items"], verbs["history"]):
            verb.add_argument("--format", dest="form", choices=CONTENT_TYPES, default="csv")
            verb.add_argument("--raw", action="store_true", help="leave formula-like text unescaped")
            commands.add_output_argument(verb)
        verbs["history"].add_argument("--pseudonyms", action="store_true", help="replace annotators' names")

    def handle(self, *, verb: str, **given: Any) -> None:
        if verb in ("create", "import", "list"):
            message = getattr(self, f"do_{verb}")(**given)
        elif verb in studies.TRANSITIONS:
            message = studies.change_state(
                find(Study.objects.all(), given["name"]), verb, dry_run=given["dry_run"]
            )
        else:
            study = find(Study.objects.all(), given["name"])
            message = getattr(self, f"do_{verb.replace('-', '_')}")(study, **given)
        if message:
            self.say(message)

    def do_create(self, dataset: str, **given: Any) -> str:
        options = StudyOptions.given(given) | SampleOptions.given(given) | {"name": given["name"]}
        plan = studies.plan_study(dataset=find(Dataset.objects.all(), dataset), **options)
        studies.save_plan(plan)
        return plan.message

    def do_import(self, file: Path, preview: bool, **given: Any) -> None:
        options = StudyOptions.given(given) | {"name": given["name"]}
        import_here(JUDGMENTS, file, options, preview=preview)

    def do_list(self, **given: Any) -> None:
        for study in Study.objects.order_by("name"):
            self.stdout.write(f"{study}\tTask {study.task}\t{study.state}" + "\tsimulated" * study.simulated)

    def do_assign(self, study: Study, to: list[str], group: list[str], **given: Any) -> str:
        options = TeamOptions.given(given) | {"due": given["due"], "dry_run": given["dry_run"]}
        return (
            f"{assigning.assign(study, find_people(to, group), **options).message} {study} is {study.state}."
        )

    def do_status(self, study: Study, **given: Any) -> str:
        progress = progress_of(study)
        self.stdout.write("person\tgroup\tdone\tassigned\tskipped\tdue")
        for row in progress.people:
            cells = row.person, row.group, row.tally.done, row.tally.total, row.tally.skipped, row.due or ""
            self.stdout.write("\t".join(map(str, cells)))
        tally = progress.tally
        self.say(f"{study} is {study.state}: {tally.done:,} of {tally.total:,} assignments are done.")
        return "\n".join(map(str, coverage_of(study).levels))

    def do_teams(self, study: Study, **given: Any) -> None:
        self.stdout.write("team\toverlap\titems\tmembers\tstand-ins\tformer\textra")
        for lineup in lineups_of(study):
            team, parts = lineup.team, (lineup.members, lineup.stand_ins, lineup.former)
            cells = team, team.overlap, team.item_limit or "all", *(",".join(map(str, p)) for p in parts)
            self.stdout.write("\t".join(map(str, (*cells, f"{team.extra}%"))))

    def do_team(self, study: Study, team: str, remove: bool, dry_run: bool, **given: Any) -> str:
        if remove:
            return assigning.remove_team(study, team, dry_run=dry_run)
        changes = TeamOptions.given(given)
        changes |= {part: find_people(given[part]) for part in ("members", "stand_ins") if given[part]}
        if given["all_items"]:
            changes["items"] = None
        if given["rename"]:
            changes["name"] = given["rename"]
        if not changes:
            raise Refusal(
                "Say what to change, such as --members or --overlap. `study teams` prints the teams."
            )
        return assigning.change_team(study, team, dry_run=dry_run, **changes).message

    def do_add(self, study: Study, file: Path | None, sample: int, preview: bool, **given: Any) -> str:
        if file:
            import_here(ITEMS, file, {"study": study.pk}, preview=preview)
            return ""
        if preview:
            raise Refusal("--preview goes with --from.")
        return studies.draw_more(study, sample)

    def do_top_up(self, study: Study, due: date | None, **given: Any) -> str:
        return assigning.top_up(study, due=due, dry_run=given["dry_run"]).message

    def do_move(self, study: Study, person: str, to: list[str], group: list[str], **given: Any) -> str:
        leaver = find(User.objects.all(), person, "username")
        return assigning.move_work(study, leaver, find_people(to, group), dry_run=given["dry_run"])

    def do_due(self, study: Study, due: date | None, to: list[str], group: list[str], **given: Any) -> str:
        return assigning.set_due(study, due, find_people(to, group))

    def do_set(self, study: Study, **given: Any) -> str:
        studies.change_options(study, **JudgingOptions.given(given))
        return "Saved."

    def do_items(self, study: Study, form: str, raw: bool, output: Path | None, **given: Any) -> None:
        commands.write_output(encode(item_table(study), form, raw=raw), output)

    def do_history(self, study: Study, form: str, raw: bool, output: Path | None, **given: Any) -> None:
        table = judgment_table(study, given["pseudonyms"], history=True)
        commands.write_output(encode(table, form, raw=raw), output)

    def do_delete(self, study: Study, **given: Any) -> None:
        run_to_end(lambda: studies.delete_studies([study]), here=True)


def _add_design_arguments(verbs: dict[str, ArgumentParser]) -> None:
    create, imported = verbs["create"], verbs["import"]
    create.add_argument("--dataset", required=True)
    add_options(create, SampleOptions)
    imported.add_argument("file", type=Path, metavar="FILE")
    add_options(imported, StudyOptions, "name")
    for verb in (create, imported):
        add_options(verb, StudyOptions, "task", "seed")
    for verb in (create, imported, verbs["set"]):
        add_options(verb, JudgingOptions)
    source = verbs["add"].add_mutually_exclusive_group(required=True)
    source.add_argument("--sample", type=int, metavar="N", help="draw N more sentences an arm")
    source.add_argument("--from", dest="file", type=Path, metavar="FILE", help="read items from a file")
    for verb in (imported, verbs["add"]):
        add_preview_argument(verb)


def _add_work_arguments(verbs: dict[str, ArgumentParser]) -> None:
    assign = verbs["assign"]
    for verb in (assign, verbs["move"], verbs["due"]):
        verb.add_argument("--to", type=names, action="extend", default=[], metavar="USER,USER")
        verb.add_argument("--group", type=names, action="extend", default=[], help="everyone in these groups")
    add_options(assign, TeamOptions)
    team = verbs["team"]
    team.add_argument("team", metavar="TEAM")
    team.add_argument("--members", type=names, metavar="USER,USER", help="all of them")
    team.add_argument("--stand-ins", type=names, metavar="USER,USER", help='all of them, or "" for none')
    add_options(team, TeamOptions, "overlap", "extra", "items")
    team.add_argument("--all-items", action="store_true", help="undo --items")
    team.add_argument("--rename", metavar="NAME")
    team.add_argument("--remove", action="store_true", help="give it no new items; its work stays")
    for name in ("assign", "team", "top-up", "move", *studies.TRANSITIONS):
        verbs[name].add_argument("--dry-run", action="store_true", help="only say what it would do")
    for verb in (assign, verbs["top-up"]):
        verb.add_argument("--due", type=day, metavar="YYYY-MM-DD")
    verbs["due"].add_argument("due", type=day, metavar="YYYY-MM-DD|none")
    verbs["move"].add_argument("--from", dest="person", required=True, metavar="USER")
