"""Starting attribution, and deleting what it made."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from django.db import transaction
from django.db.models import Max
from django.urls import reverse

from attribution.models import PASTED, Run
from attribution.runs import check_name_is_free, open_sentences
from common.names import find
from corpus.models import Dataset, Topic
from jobs.actions import start_job
from jobs.models import ACTIVE, Job
from jobs.tasks import delete_in_background
from summaries.models import Method, Summary, System, listed_systems
from summaries.storing import store_summary
from wherefrom.errors import Refusal
from wherefrom.evidence import recipes
from wherefrom.text.characters import check_text
from wherefrom.text.names import check_name
from wherefrom.text.sentences import split

TASK = "attribution.tasks"
MAX_PASTED_CHARACTERS = 20_000
MAX_PASTED_SENTENCES = 200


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


@transaction.atomic
def attribute_pasted(topic: Topic, text: str) -> tuple[Summary, Job]:
    """Store someone's own summary of a topic and attribute it with `fused`, apart from every listed run."""
    text = check_text(text, "The summary").replace("\r\n", "\n").strip()
    if len(text) > MAX_PASTED_CHARACTERS:
        raise Refusal(f"A pasted summary can have at most {MAX_PASTED_CHARACTERS:,} characters.")
    sentences = split(text)
    if not 0 < len(sentences) <= MAX_PASTED_SENTENCES:
        raise Refusal(f"Paste a summary of 1 to {MAX_PASTED_SENTENCES} sentences.")
    # The lock keeps two people's summaries from taking one number.
    system, _ = System.objects.select_for_update().get_or_create(
        dataset=topic.dataset, name=f"{PASTED} summaries", method=Method.PASTED
    )
    # A number is never used again, so that an old link cannot show another summary.
    last = system.summaries.filter(topic=topic).aggregate(number=Max("number", default=-1))["number"]
    number = system.settings[str(topic.pk)] = max(last, system.settings.get(str(topic.pk), -1)) + 1
    system.save(update_fields=["settings"])
    summary = store_summary(system, topic.pk, text, sentences=sentences, number=number)
    params = {
        "dataset": topic.dataset_id,
        "name": f"{PASTED} fused {recipes.FUSED_VERSION}",
        "method": "fused",
        "settings": recipes.RunOptions().settings(),
        "systems": [system.pk],
        "newest": summary.pk,
    }
    return summary, start_job(TASK, f"Attribute a pasted summary of {topic}", params, [topic.pk], queue="gpu")


def delete_runs(runs: Sequence[Run]) -> Job:
    return delete_in_background(runs, why_kept)


def why_kept(run: Run) -> str:
    return "it is still being made. Cancel its job first" if active_job(run) else ""
