"""The web server: gunicorn, which also keeps the job workers alive when there is no Redis."""

import os
import socket
import subprocess
from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.db import connections
from django.urls import get_resolver
from gunicorn.app.base import BaseApplication
from gunicorn.arbiter import Arbiter

from jobs.models import QUEUES
from wherefrom.cli import own_command
from wherefrom.errors import Refusal


class Application(BaseApplication):
    def __init__(self, options: dict[str, Any]) -> None:
        self.options = options
        super().__init__()

    def load_config(self) -> None:
        for name, value in self.options.items():
            self.cfg.set(name, value)

    def load(self) -> Any:
        from server.wsgi import application

        # Loaded before the fork, so that no request pays for it.
        get_resolver().reverse_dict  # noqa: B018
        connections.close_all()
        return application


class Supervisor(Arbiter):
    """Each queue has its own worker, so that an upload never waits behind a model."""

    def __init__(self, application: Application) -> None:
        self.job_workers: dict[str, subprocess.Popen[bytes]] = {}
        super().__init__(application)

    def manage_workers(self) -> None:
        super().manage_workers()
        for queue in () if settings.REDIS_URL else QUEUES:
            if queue not in self.job_workers or self.job_workers[queue].poll() is not None:
                command = own_command("worker", "--queue", queue, "--parent", str(os.getpid()))
                self.job_workers[queue] = subprocess.Popen(command, stdin=subprocess.DEVNULL)

    def stop(self, graceful: bool = True) -> None:
        for worker in self.job_workers.values():
            worker.terminate()
        super().stop(graceful)


def listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError) as error:
        raise Refusal(
            f"Cannot listen on {host}, port {port} ({error}). Choose another with --port."
        ) from error


def allowed_hosts(listening_on: str) -> list[str]:
    """Any, if the operator opened the server to the network without saying by which name it is known."""
    # In a container the server listens everywhere, and Compose says where its port is published.
    addresses = {listening_on, os.environ.get("WHEREFROM_BIND") or listening_on}
    is_open = addresses.isdisjoint(settings.LOOPBACK_HOSTS)
    return ["*"] if is_open and not settings.PUBLIC_URL else settings.ALLOWED_HOSTS


def serve(listener: socket.socket, announce: Callable[[str], None]) -> None:
    host, port = listener.getsockname()[:2]
    host = f"[{host}]" if ":" in host else host
    settings.ALLOWED_HOSTS = allowed_hosts(host)
    url = f"{settings.PUBLIC_URL or f'http://{host}:{port}'}/"
    options = {
        "bind": f"fd://{listener.detach()}",
        "worker_class": "gthread",
        "workers": settings.WEB_PROCESSES,
        "threads": 4,
        "keepalive": 75,
        "graceful_timeout": 5,
        "preload_app": True,
        "loglevel": "warning",
        "control_socket_disable": True,
        "when_ready": lambda _: announce(url),
    }
    Supervisor(Application(options)).run()
