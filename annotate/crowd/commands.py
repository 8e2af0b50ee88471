"""The verbs of `wherefrom study` for a crowd and its check items."""

from argparse import ArgumentParser
from dataclasses import fields
from pathlib import Path
from typing import Any

from django.conf import settings

from annotate.actions import checks, crowds
from annotate.checks import own_checks
from annotate.crowd.options import CrowdOptions
from annotate.crowd.roster import roster_of, roster_table
from annotate.labels import REFUTE_CELLS
from annotate.models import Study
from annotate.options import CheckOptions
from common import commands
from common.commands import full_link
from common.exports import CONTENT_TYPES, encode
from common.options import add_options
from wherefrom.reading.decoding import decode

VERBS = {
    "crowd": "open the study to a crowd and print its link, or change the crowd",
    "participants": "write the crowd's list for approval and payment",
    "participant": "exclude a participant, take back their items, or print a link with which they resume",
    "check": "make a check item from one of the study's items",
    "checks": "print the study's own check items, or remove one",
}


class CrowdVerbs(commands.Command):
    def do_crowd(
        self, study: Study, revoke: bool, new_link: bool, consent_file: Path | None, **given: Any
    ) -> str:
        changes = {
            each.name: given[each.name] for each in fields(CrowdOptions) if given[each.name] is not None
        }
        if consent_file:
            changes["consent"] = decode(consent_file.read_bytes(), str(consent_file))
        if changes or not (revoke or crowds.crowd_of(study)):
            crowds.open_crowd(study, **changes)
        if revoke:
            return crowds.revoke_link(study)
        if new_link:
            self.say(crowds.renew_link(study))
        crowd = crowds.find_crowd(study)
        self.say(f"{crowds.describe(crowd)} The platform adds each id as ?{crowd.id_parameter}=.")
        return "" if crowd.is_revoked else self._print_link(crowd.get_absolute_url())

    def do_participants(self, study: Study, form: str, raw: bool, output: Path | None, **given: Any) -> None:
        commands.write_output(
            encode(roster_table(roster_of(crowds.find_crowd(study))), form, raw=raw), output
        )

    def do_participant(
        self, study: Study, id: str, exclude: str | None, take_back: bool, **given: Any
    ) -> str:
        participant = crowds.find_participant(study, id)
        if exclude is not None:
            return crowds.dismiss(participant, exclude)
        return (
            crowds.take_back(participant) if take_back else self._print_link(crowds.resume_link(participant))
        )

    def do_check(self, study: Study, **given: Any) -> str:
        return checks.add_check(study, CheckOptions.of(given))

    def do_checks(self, study: Study, remove: str | None, **given: Any) -> str:
        if remove is not None:
            return checks.remove_check(study, remove)
        for item in own_checks(study):
            summary = " ".join(item.summary.split())
            self.stdout.write(
                "\t".join([item.key, item.expected_support, REFUTE_CELLS[item.expected_refute], summary])
            )
        return ""

    def _print_link(self, path: str) -> str:
        self.stdout.write(full_link(path))
        return (
            "" if settings.PUBLIC_URL else "Set WHEREFROM_URL to get a link that works from other machines."
        )


def add_arguments(verbs: dict[str, ArgumentParser]) -> None:
    crowd = verbs["crowd"]
    add_options(crowd, CrowdOptions)
    crowd.add_argument("--consent-file", type=Path, metavar="FILE", help="read the consent text from a file")
    link = crowd.add_mutually_exclusive_group()
    link.add_argument("--revoke", action="store_true", help="admit nobody new")
    link.add_argument("--new-link", action="store_true", help="replace the link")
    listing = verbs["participants"]
    listing.add_argument("--format", dest="form", choices=CONTENT_TYPES, default="csv")
    listing.add_argument("--raw", action="store_true", help="leave formula-like text unescaped")
    commands.add_output_argument(listing)
    verbs["participant"].add_argument(
        "id", metavar="ID", help="their id on the platform, or their name in results"
    )
    action = verbs["participant"].add_mutually_exclusive_group(required=True)
    action.add_argument("--exclude", metavar="REASON", help="and have their items judged again")
    action.add_argument(
        "--take-back", action="store_true", help="return their unfinished items to the pool now"
    )
    action.add_argument("--resume-link", action="store_true", help="print a link for another browser")
    add_options(verbs["check"], CheckOptions)
    verbs["checks"].add_argument("--remove", metavar="ITEM", help="leave it out of new batches")
