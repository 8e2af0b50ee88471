import secrets
import sys
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.urls import reverse

from accounts import actions
from accounts.models import Role, User
from common import commands
from common.names import find


class Command(commands.Command):
    help = "Add a person, reset their password, invite them or make their API token."

    def add_arguments(self, parser: ArgumentParser) -> None:
        verbs = parser.add_subparsers(dest="verb", required=True)
        add = verbs.add_parser("add", help="add a person and print their password, or else their invitation")
        add.add_argument("--role", choices=Role.values, required=True)
        add.add_argument("--group", default="", help="annotator group, such as experts")
        password = verbs.add_parser("password", help="set a new password and print it")
        token = verbs.add_parser("token", help="print a new API token, ending the earlier one")
        invite = verbs.add_parser("invite", help="print a single-use link with which they set up their login")
        for verb in (add, password, token, invite):
            verb.add_argument("name")
        for verb in (add, password):
            verb.add_argument("--password-stdin", action="store_true", help="read the password instead")

    def handle(self, *, verb: str, name: str, **options: Any) -> None:
        if verb == "token":
            self.stdout.write(actions.issue_token(find(User.objects.colleagues(), name, "username")))
            return
        if verb == "invite":
            self.invite(find(User.objects.colleagues(), name, "username"))
            return
        given = options["password_stdin"]
        if verb == "add" and not (settings.PASSWORDS or given):
            self.invite(actions.add_user(name, options["role"], options["group"]))
            return
        password = sys.stdin.readline().rstrip("\r\n") if given else secrets.token_urlsafe(12)
        if verb == "add":
            actions.add_user(name, options["role"], options["group"], password)
        else:
            actions.set_password(find(User.objects.colleagues(), name, "username"), password)
        self.say(f"{name} can log in with {'that' if given else 'this'} password.")
        if not given:
            self.stdout.write(password)

    def invite(self, user: User) -> None:
        path = reverse("invitation", args=[actions.invite(user)])
        self.say(f"Send this link to {user}. It works once, for {actions.INVITATION_LIFE.days} days.")
        self.stdout.write(commands.full_link(path))
