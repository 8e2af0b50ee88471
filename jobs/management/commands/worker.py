import logging
import os
import signal
import socket
import sys
import threading
import time
from argparse import SUPPRESS, ArgumentParser
from collections.abc import Sequence
from typing import Any

from django.conf import settings
from django.utils.module_loading import import_string

from common import commands
from jobs.models import QUEUES, Worker
from jobs.worker import WorkerProcess
from wherefrom.errors import Refusal


class Command(commands.Command):
    help = "Run background jobs, through Celery if REDIS_URL is set."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--queue", choices=QUEUES, help="serve only this queue (default: both)")
        parser.add_argument(
            "--check", action="store_true", help="only fail if no worker is alive on this host"
        )
        parser.add_argument("--parent", type=int, help=SUPPRESS)

    def handle(self, *, queue: str | None, check: bool, parent: int | None, **options: Any) -> None:
        if check:
            _check()
            return
        queues = [queue] if queue else QUEUES
        logging.getLogger("jobs").setLevel(logging.INFO)
        if parent:
            os.nice(5)  # Judging comes first on a shared machine.
            threading.Thread(target=_die_with, args=[parent], daemon=True).start()
        if settings.REDIS_URL:
            quiet = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
            import_string(settings.CELERY_APP).worker_main(["worker", "--queues", ",".join(queues), *quiet])
        else:
            _poll(queues)


def _check() -> None:
    if (
        not Worker.objects.alive()
        .filter(name__startswith=f"{socket.gethostname()}:")
        .exclude(queues="")
        .exists()
    ):
        raise Refusal("No worker is alive on this host.")


def _poll(queues: Sequence[str]) -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    worker_process = WorkerProcess()
    worker_process.arrive(queues)
    try:
        while True:
            worker_process.drain()
            time.sleep(0.2)
    finally:
        worker_process.leave()


def _die_with(parent: int) -> None:
    """A killed server must leave no worker behind."""
    while os.getppid() == parent:
        time.sleep(0.5)
    os.kill(os.getpid(), signal.SIGTERM)
