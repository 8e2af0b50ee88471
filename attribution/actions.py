"""Starting attribution, and deleting what it made."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from django.db.models import Max
from django.urls import reverse

from attribution.models import MARKERS, Run
from attribution.runs import check_name_is_free, open_sentences
from common.names import find
from corpus.models import Dataset
from jobs.actions import start_job
from jobs.models import ACTIVE, Job
from jobs.tasks import delete_in_background
from summaries.models import Summary, listed_systems
from wherefrom.errors import Refusal
from wherefrom.evidence import recipes
from wherefrom.text.names import check_name

TASK = "attribution.tasks"


def start_attribution(
    dataset: Dataset, method: str = "fused", *, after: Job | None = None, **given: Any
) -> Job:
    """Attribute the summaries that this run lacks, of every system unless some are named.

    `given` are the fields of `RunOptions`. `after` is a job that is still making the summaries.
    """
    options = recipes.RunOptions.of(given | {"method": method})
    name, settings = check_name(options.name or method, "run"), options.settings()
    run = check_name_is_free(dataset.pk, name, method, settings)
    chosen = sorted({find(listed_systems().filter(dataset=dataset), str(s)).pk for s in options.systems})
    if after:
        parts = sorted(dataset.topics.values_list("pk", flat=True))
    else:
        if not open_sentences(dataset.pk, None, chosen).exists():
            raise Refusal(f"There are no summaries to attribute in {dataset}. Make or import some first.")
        topics = open_sentences(dataset.pk, run, chosen).values_list("summary__topic", flat=True)
        parts = sorted(topics.distinct())
    if run and parts:
        recipes.check_version(run.settings, name)
    params = {"dataset": dataset.pk, "name": name, "method": method, "settings": settings, "systems": chosen}
    return start_job(
        TASK,
        f"Attribute {dataset} with {name}",
        # A job that is under way does not cover summaries that came after it, so these make a new one.
        params | {"newest": Summary.objects.filter(topic__dataset=dataset).aggregate(pk=Max("pk"))["pk"]},
        parts,
        queue="gpu",
        after=after,
        next_label="See the citations",
        next_url=reverse("admin:attribution_run_named", args=[dataset.pk, name]),
    )


def resume_run(run: Run) -> Job:
    """Add to a run the summaries that it lacks."""
    return start_attribution(
        run.dataset, **asdict(recipes.RunOptions.stored(run.name, run.method, run.settings))
    )


def active_job(run: Run) -> Job | None:
    working = Job.objects.filter(task=TASK, state__in=ACTIVE, params__dataset=run.dataset_id)
    return next((job for job in working if job.params["name"] == run.name), None)


def delete_runs(runs: Sequence[Run]) -> Job:
    return delete_in_background(runs, why_kept)


def why_kept(run: Run) -> str:
    if run.method == MARKERS:
        return "it holds the answers' own citations, and goes only with the answers"
    return "it is still being made. Cancel its job first" if active_job(run) else ""
