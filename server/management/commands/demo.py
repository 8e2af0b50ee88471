import subprocess
import sys
from argparse import ArgumentParser
from typing import Any

from django.conf import settings

from common import commands
from server.demo import loading
from server.serving import listen, serve
from wherefrom.cli import own_command

HOST = "127.0.0.1"


class Command(commands.Command):
    help = "Load an invented sample with two studies to judge, and serve it on this machine."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--load-only", action="store_true", help="load the sample and stop")

    def handle(self, *, port: int, load_only: bool, **options: Any) -> None:
        if load_only:
            loading.load_demo(self.say)
            return
        if not loading.LOADED.exists():
            listen(HOST, port).close()  # A taken port is reported before the wait.
            # In a process of its own, so that the web server never holds the models.
            if status := subprocess.call(own_command("demo", "--load-only")):
                sys.exit(status)
        logins = [f"  {name:<13}{password}" for name, password in loading.logins().items()]

        def announce(url: str) -> None:
            home = f"The data is kept in WHEREFROM_HOME={settings.HOME}"
            print("", f"Wherefrom is at {url}", "", *logins, "", home, "Ctrl-C stops the server.", sep="\n")
            sys.stdout.flush()

        serve(listen(HOST, port), announce)
