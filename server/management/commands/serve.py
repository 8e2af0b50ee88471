from argparse import ArgumentParser
from typing import Any

from accounts.models import Role, User
from common import commands
from server.serving import listen, serve


class Command(commands.Command):
    help = "Serve the site, with workers of its own unless REDIS_URL is set."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="default: this machine only")
        parser.add_argument("--port", type=int, default=8000)

    def handle(self, *, host: str, port: int, **options: Any) -> None:
        listener = listen(host, port)
        if not User.objects.filter(role=Role.COORDINATOR).exists():
            self.say("There is no coordinator yet. Add one with: wherefrom user add NAME --role coordinator")
        serve(listener, lambda url: self.say(f"Wherefrom is at {url}"))
