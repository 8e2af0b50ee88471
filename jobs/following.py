"""How a command sees its jobs through, whether or not a worker is running."""

import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from django.conf import settings
from django.db import Error, connection
from django.db.models import Q
from tqdm import tqdm

from jobs.actions import cancel_job, reserving
from jobs.models import Job, State, Worker
from jobs.worker import WorkerProcess
from wherefrom.errors import Refusal


def run_to_end(start: Callable[[], Job | Sequence[Job]], *, here: bool = False) -> list[Job]:
    """Call `start`, show its jobs' progress on standard error, and refuse with the error if one fails.

    Celery workers do the work if any is alive, unless `here` says that it needs this machine's files.
    """
    here = here or not settings.REDIS_URL
    jobs: list[Job] = []
    with _own_worker(here) as worker_process:
        # `kill` and `timeout` act like Ctrl-C. Otherwise the next run would wait until this is found dead.
        on_terminate = signal.signal(signal.SIGTERM, signal.default_int_handler)
        try:
            started = start()
            jobs = _with_forerunners([started] if isinstance(started, Job) else started)
            for job in jobs:
                _follow(job, worker_process, here)
        except KeyboardInterrupt:
            for job in jobs:
                cancel_job(job)
            raise
        finally:
            signal.signal(signal.SIGTERM, on_terminate)
    return jobs


def run_here(start: Callable[[], Job]) -> Job:
    """Do a job in this thread, for a request that answers with what it made. Refuse if it fails."""
    with _own_worker(here=True) as worker_process:
        _work(job := start(), worker_process, here=True)
    return job


@contextmanager
def _own_worker(here: bool) -> Iterator[WorkerProcess]:
    worker_process = WorkerProcess()
    worker_process.arrive()
    reservation = reserving.set(worker_process.id if here else None)
    try:
        yield worker_process
    finally:
        reserving.reset(reservation)
        worker_process.leave()


def _with_forerunners(jobs: Sequence[Job]) -> list[Job]:
    earlier = [job.after for job in jobs if job.after]
    return sorted({*jobs, *(_with_forerunners(earlier) if earlier else ())}, key=lambda job: job.pk)


def _follow(job: Job, worker_process: WorkerProcess, here: bool) -> None:
    over = threading.Event()
    painter = threading.Thread(target=_paint_progress, args=[job.pk, over], daemon=True)
    painter.start()
    try:
        _work(job, worker_process, here)
    finally:
        over.set()
        painter.join()
    print(job.message or f"Done: {job}.", file=sys.stderr)


def _work(job: Job, worker_process: WorkerProcess, here: bool) -> None:
    while not job.ended_at:
        delegated = not here and Worker.objects.serving(job.queue).filter(trouble="").exists()
        if delegated or not worker_process.run_next(Q(pk=job.pk)):
            time.sleep(0.1)
        job.refresh_from_db()
    if job.state != State.DONE:
        raise Refusal(job.error or f"Cancelled: {job}.")


def _paint_progress(job_id: int, over: threading.Event) -> None:
    """A bar on a terminal, and a line now and then in a log."""
    on_terminal = sys.stderr.isatty()
    layout = "{percentage:3.0f}% |{bar:20}| {elapsed} {desc}"
    with tqdm(total=100, leave=False, bar_format=layout, disable=not on_terminal) as bar:
        try:
            while not over.wait(0.5 if on_terminal else 3):
                job = Job.objects.get(pk=job_id)
                bar.n, doing = job.percent, job.message or job.title
                if on_terminal:
                    bar.set_description_str(doing)
                else:
                    print(f"{bar.n:3}% {doing}", file=sys.stderr)
        except (Error, Job.DoesNotExist):
            return  # The main thread meets the same error and reports it.
        finally:
            connection.close()
