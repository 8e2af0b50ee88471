"""Celery carries wake-up calls. What to do, and whether it was done, is in the database."""

from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

import django
from celery import Celery, signals
from django.conf import settings

django.setup()

from jobs.worker import WorkerProcess  # noqa: E402


def verifying(url: str) -> str:
    """Left to itself, Celery takes any certificate from a `rediss://` server."""
    parts = urlsplit(url)
    if parts.scheme != "rediss":
        return url
    options = {"ssl_cert_reqs": "required", **dict(parse_qsl(parts.query))}
    return f"{url.partition('?')[0]}?{urlencode(options)}"


app = Celery("wherefrom", broker=verifying(settings.REDIS_URL))
app.conf.update(
    task_default_queue="default",
    task_ignore_result=True,
    # Without timeouts, a frozen Redis blocks the sender for ever.
    broker_transport_options={"socket_timeout": 3, "socket_connect_timeout": 2, "max_retries": 0},
    task_publish_retry=False,
    broker_connection_max_retries=None,
    broker_connection_retry_on_startup=True,
    # One process holds one copy of each model, and CUDA does not survive a fork.
    worker_pool="solo",
    worker_prefetch_multiplier=1,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
)
worker_process = WorkerProcess(through_broker=True)


@signals.celeryd_after_setup.connect
def arrive(**_: Any) -> None:
    worker_process.arrive(list(app.amqp.queues.consume_from))


@signals.worker_shutting_down.connect
def stop_claiming(**_: Any) -> None:
    worker_process.stopping.set()


@signals.worker_shutdown.connect
def leave(**_: Any) -> None:
    worker_process.leave()


@app.task(name="drain")
def drain() -> None:
    worker_process.drain()
