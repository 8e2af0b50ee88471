from uuid import uuid4

from django.db.models import Q
from django.utils import timezone

from jobs.models import Worker
from jobs.steps import claim_step, run_step


def run_jobs():
    """Do every queued job in this thread, as a worker would."""
    worker = Worker.objects.create(id=uuid4(), name="test", seen_at=timezone.now())
    while step := claim_step(Q(), worker.pk):
        run_step(step)
    worker.delete()
