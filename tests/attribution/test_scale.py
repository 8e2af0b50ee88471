"""A topic costs the database the same, however many others there are."""

from uuid import uuid4

import pytest
from django.db import connection
from django.db.models import Q
from django.utils import timezone

from attribution.actions import start_attribution
from jobs.models import Worker
from jobs.steps import claim_step, run_step
from tests.corpus.factories import make_dataset, topic


def work_of_a_step(name, size, scope):
    """SQLite's own count of its instructions, which no busy machine changes."""
    topics = [topic(f"t{number}", summary="Rain fell.") for number in range(size)]
    job = start_attribution(make_dataset(name, topics))
    worker = Worker.objects.create(id=uuid4(), name="test", seen_at=timezone.now())
    run_step(claim_step(scope(job), worker.pk))
    ticks = []
    connection.connection.set_progress_handler(lambda: ticks.append(1), 1)
    try:
        run_step(claim_step(scope(job), worker.pk))
    finally:
        connection.connection.set_progress_handler(None, 1)
    assert job.steps.filter(state="done").count() == 2
    job.delete()
    return len(ticks)


@pytest.mark.skipif(connection.vendor != "sqlite", reason="counts SQLite's instructions")
@pytest.mark.parametrize(
    "scope", [lambda job: Q(pk=job.pk), lambda job: Q(queue__in=["gpu"])], ids=["command", "worker"]
)
def test_a_step_does_not_grow_with_the_dataset(db, scope):
    assert work_of_a_step("few", 4, scope) * 1.1 > work_of_a_step("many", 300, scope)
