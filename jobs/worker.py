"""A process's life as a worker: a heartbeat in one thread, steps in another."""

import logging
import os
import socket
import threading
import uuid
from collections.abc import Sequence

from django.db import Error, close_old_connections, connection
from django.db.models import Q
from django.db.models.functions import Now

from jobs.broker import wake_workers
from jobs.models import State, Step, Worker
from jobs.steps import claim_step, ready_steps, recover_lost_steps, release_step, run_step
from jobs.tasks import tidy_up

logger = logging.getLogger(__name__)

BEAT_SECONDS = 2
BEATS_A_TIDY = 5


class WorkerProcess:
    def __init__(self, *, through_broker: bool = False) -> None:
        self.id = uuid.uuid4()
        self.through_broker = through_broker
        self.queues: Sequence[str] = ()
        self.stopping = threading.Event()
        self._gone = threading.Event()
        self._busy = False
        self._trouble = ""
        self._heart = threading.Thread(target=self._keep_beating, daemon=True)

    def arrive(self, queues: Sequence[str] = ()) -> None:
        self.queues = queues
        self._beat()
        self._heart.start()

    def leave(self) -> None:
        self._gone.set()
        self._heart.join()
        self._release_own_steps()
        Worker.objects.filter(pk=self.id).delete()

    def run_next(self, scope: Q) -> bool:
        if step := claim_step(scope, self.id):
            run_step(step, scope)
        return step is not None

    def drain(self) -> None:
        """Run steps until none is ready."""
        self._busy = True
        try:
            close_old_connections()
            self._release_own_steps("The database went away.")
            while not self.stopping.is_set() and self.run_next(Q(queue__in=self.queues)):
                pass
        except Error as error:
            logger.warning("Waiting for the database: %s", error)
            connection.close()
            self.stopping.wait(BEAT_SECONDS)
        finally:
            self._busy = False

    def _own_steps(self) -> list[Step]:
        return list(Step.objects.filter(worker=self.id, state=State.RUNNING).select_related("job"))

    def _release_own_steps(self, error: str = "") -> None:
        """Between steps a worker holds none, unless it could not record how the last one ended."""
        for step in self._own_steps():
            release_step(step, error)

    def _beat(self) -> None:
        name = f"{socket.gethostname()}:{os.getpid()}"
        queues = " ".join(self.queues)
        Worker(id=self.id, name=name, queues=queues, trouble=self._trouble, seen_at=Now()).save()

    def _keep_beating(self) -> None:
        # After an outage every worker looks dead, so each gets time to report before any is swept.
        steady_beats = 0
        while not self._gone.wait(BEAT_SECONDS):
            try:
                self._beat()
                steady_beats += 1
                if steady_beats > 2:
                    recover_lost_steps()
                if self.queues and steady_beats % BEATS_A_TIDY == 1:
                    tidy_up()
                if self.through_broker and not self._busy:
                    self._make_up_for_lost_messages()
            except Exception as error:
                logger.warning("Heartbeat failed: %s", error)
                steady_beats = 0
                connection.close()
        connection.close()

    def _make_up_for_lost_messages(self) -> None:
        self._trouble = ""
        for queue in self.queues:
            if ready_steps(Q(queue=queue), self.id).exists() or self._own_steps():
                self._trouble = wake_workers(queue)
                return
