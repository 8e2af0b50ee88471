"""Starting the verdicts of a dataset's summaries."""

from dataclasses import asdict, replace
from itertools import count

from django.db import transaction
from django.db.models import Exists, OuterRef
from django.urls import reverse

from attribution.actions import start_attribution
from attribution.models import Assessment, Run
from attribution.runs import open_sentences
from attribution.verdicts.current import dataset_digests, summaries_of, unchecked_summaries
from attribution.verdicts.options import DatasetVerdictOptions
from attribution.verdicts.verifiers import digest_of
from common.names import find
from common.staging import hold
from corpus.models import Dataset
from jobs.actions import start_job
from jobs.models import ACTIVE, Job
from summaries.models import listed_systems
from wherefrom.errors import Refusal
from wherefrom.evidence import recipes

TASK = "attribution.verdicts.tasks"


def start_verdicts(dataset: Dataset, options: DatasetVerdictOptions, *, allow_folder: bool = False) -> Job:
    """Check the sentences that have no current verdict by this judge, after attributing them if need be."""
    systems = sorted({find(listed_systems().filter(dataset=dataset), name).pk for name in options.systems})
    summaries = summaries_of(dataset, systems)
    run = find(dataset.runs.all(), options.run) if options.run else None
    if run and run.method not in recipes.METHODS:
        summaries = summaries.filter(pk__in=run.assessments.values("summary_sentence__summary"))
    if not summaries.exists():
        raise Refusal(f"There are no summaries to check in {dataset}. Make or import some first.")
    settings = options.settings(allow_folder=allow_folder)
    # This reads a row for every document, so it stays out of the transaction, for which judges would wait.
    digests = dataset_digests(dataset)
    # A job that is under way does not cover what came or changed after it began, so that makes a new one.
    state = {"newest": summaries.latest("pk").pk, "sources": digest_of(list(digests.values()))}
    parts = unchecked_summaries(summaries, digests, digest_of(settings))
    with transaction.atomic():
        hold(dataset)
        return start_job(
            TASK,
            f"Check the summaries of {dataset}",
            {"dataset": dataset.pk, "settings": settings, "systems": systems, "run": options.run, **state},
            parts,
            queue="gpu",
            after=_attribute_first(dataset, run, systems, options.systems),
            next_label="See the verdicts",
            next_url=reverse("admin:attribution_verdicts", args=[dataset.pk]),
        )


def active_verdict_job(dataset: Dataset) -> Job | None:
    return Job.objects.filter(task=TASK, state__in=ACTIVE, params__dataset=dataset.pk).first()


def _attribute_first(
    dataset: Dataset, run: Run | None, systems: list[int], names: tuple[str, ...]
) -> Job | None:
    lacking = open_sentences(dataset.pk, run, systems)
    if run is None:
        lacking = lacking.filter(~Exists(Assessment.objects.filter(summary_sentence=OuterRef("pk"))))
    if not lacking.exists() or (run and run.method not in recipes.METHODS):
        return None
    options = recipes.RunOptions.stored(run.name, run.method, run.settings) if run else _default_run(dataset)
    return start_attribution(dataset, **asdict(replace(options, systems=names)))


def _default_run(dataset: Dataset) -> recipes.RunOptions:
    """`fused`, or `fused-2` and so on where that name belongs to citations made another way."""
    wanted = recipes.RunOptions().settings()
    taken = {
        run.name
        for run in dataset.runs.all()
        if run.settings.get("version") != wanted["version"] or recipes.differences(run.settings, wanted)
    }
    names = ("fused" if number == 1 else f"fused-{number}" for number in count(1))
    return recipes.RunOptions(name=next(name for name in names if name not in taken))
