"""Starting the scoring of a dataset's answers, and citing all their passages for a study."""

from collections import defaultdict

from django.db import transaction
from django.urls import reverse

from attribution.answers.comparing import current_scores
from attribution.answers.stored import answers_in
from attribution.models import PASSAGES, Run
from attribution.runs import Finding, free_run_name, open_sentences, write_findings
from attribution.verdicts.current import dataset_digests
from attribution.verdicts.verifiers import digest_of
from common.db import turn
from common.staging import hold
from corpus.models import Dataset, Sentence
from corpus.sources import cut_out
from jobs.actions import start_job
from jobs.models import ACTIVE, Job
from wherefrom.chunks import chunks
from wherefrom.errors import Refusal
from wherefrom.evidence.base import Ranked
from wherefrom.evidence.verdicts.choices import VerdictOptions

TASK = "attribution.answers.tasks"
ANSWERS_A_STEP = 16


def start_scoring(dataset: Dataset, options: VerdictOptions, *, allow_folder: bool = False) -> Job:
    """Score the answers that have no current score by this judge."""
    # The answers to one question follow one another, so that what they share is read once.
    if not (ids := list(answers_in(dataset).order_by("topic_id", "pk").values_list("pk", flat=True))):
        raise Refusal(f"{dataset} holds no answers. Import a file of them first.")
    settings = options.settings(allow_folder=allow_folder)
    # These read a row for every passage, so they stay out of the transaction, for which judges would wait.
    sources = digest_of(list(dataset_digests(dataset).values()))
    done = current_scores(dataset, digest_of(settings))
    with transaction.atomic():
        hold(dataset)
        if (job := active_scoring(dataset)) and job.params["settings"] != settings:
            raise Refusal(
                f"The job “{job}” is using {job.params['settings']['model']}. Wait for it, or cancel it."
            )
        return start_job(
            TASK,
            f"Score the answers of {dataset}",
            # A job that is under way does not cover what came or changed after it, so that makes a new one.
            {"dataset": dataset.pk, "settings": settings, "newest": max(ids), "sources": sources},
            list(chunks((pk for pk in ids if pk not in done), ANSWERS_A_STEP)),
            queue="gpu",
            next_label="See the comparison",
            next_url=reverse("admin:attribution_comparison", args=[dataset.pk]),
        )


def active_scoring(dataset: Dataset) -> Job | None:
    return Job.objects.filter(task=TASK, state__in=ACTIVE, params__dataset=dataset.pk).first()


def cite_all_passages(dataset: Dataset) -> Run:
    """The run in which each statement cites every passage of its answer, brought up to date."""
    with transaction.atomic():
        hold(dataset)
        run = dataset.runs.filter(method=PASSAGES).first() or dataset.runs.create(
            name=free_run_name(dataset.pk, PASSAGES), method=PASSAGES
        )
    waiting = open_sentences(dataset.pk, run).exclude(summary__retrieval=None)
    rows = waiting.order_by("pk").values_list("pk", "text", "is_statement", "summary__retrieval")
    for some in chunks(list(waiting.order_by("pk").values_list("pk", flat=True)), 500):
        with turn():
            hold(run)
            write_findings(run, _citing_all(list(rows.filter(pk__in=some))))
    return run


def _citing_all(sentences: list[tuple[int, str, bool, int | None]]) -> list[Finding]:
    retrievals = {retrieval for *_, retrieval in sentences}
    openings = Sentence.objects.filter(document__retrieval__in=retrievals, number=0)
    owners = dict(openings.values_list("pk", "document__retrieval"))
    passages: dict[int | None, list[Ranked]] = defaultdict(list)
    for source, _, _, text in cut_out(openings):
        passages[owners[source.id]].append(Ranked(source._replace(text=text), None, True))
    cited = ((pk, text, passages[owner] if claims else []) for pk, text, claims, owner in sentences)
    return [Finding(pk, text, own, whole=tuple(range(1, len(own) + 1))) for pk, text, own in cited]
