"""A whole installation, driven from outside through the `wherefrom` command."""

import contextlib
import csv
import io
import os
import signal
import subprocess
import sys
from pathlib import Path

from tests.support.services import free_port, is_listening, wait_for

PASSWORD = "a long test password"
ROOT = Path(__file__).resolve().parents[2]


class Site:
    def __init__(self, home, **environment):
        self.home = Path(home)
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = self.home.with_suffix(".log")
        self.processes = []
        own = {"WHEREFROM_HOME": str(home), "DATABASE_URL": "", "REDIS_URL": "", "PYTHONPATH": str(ROOT)}
        self.environment = {**os.environ, **own, **environment}
        self.environment.pop("DJANGO_ALLOW_ASYNC_UNSAFE", None)

    def run(self, *arguments, check=True, input=None):
        command = [sys.executable, "-m", "wherefrom", *map(str, arguments)]
        done = subprocess.run(command, env=self.environment, input=input, capture_output=True, text=True)
        assert not check or done.returncode == 0, done.stderr
        return done

    def python(self, code):
        """Run code with the site's models at hand, and return what it prints."""
        setup = "from common.schema import prepare_database; prepare_database()\n"
        return self.run("shell", "--no-imports", "-c", setup + code).stdout.strip()

    def add_user(self, name, role="analyst", group=""):
        self.run("user", "add", name, "--role", role, "--group", group, "--password-stdin", input=PASSWORD)

    def export(self, kind, name):
        text = self.run("export", kind, name, "--raw").stdout
        return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"))))

    def start(self, *arguments, **options):
        with self.log.open("ab") as log:
            command = [sys.executable, "-m", "wherefrom", *map(str, arguments)]
            streams = {"stdout": log, "stderr": log}
            process = subprocess.Popen(
                command, env=self.environment, start_new_session=True, **streams | options
            )
        self.processes.append(process)
        return process

    def serve(self, **options):
        server = self.start("serve", "--port", self.port, **options)
        wait_for(lambda: server.poll() is not None or is_listening(self.port), what="the server")
        assert server.poll() is None, self.log.read_text()
        return server

    def serve_and_work(self):
        """The server, which on SQLite runs the workers itself, and otherwise a worker too."""
        return [self.serve(), *([self.start("worker")] if self.environment["REDIS_URL"] else [])]

    def kill(self, process):
        """kill -9 a process that this site started, and its children."""
        self.processes.remove(process)
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()

    def close(self):
        for process in list(self.processes):
            self.kill(process)
