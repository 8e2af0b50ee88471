"""Scoring the summaries that have no current score. A step's part is a list of topics."""

from collections import defaultdict
from typing import TypedDict

from django.db.models import Count, Exists, OuterRef, QuerySet, Subquery, Sum
from django.db.models.functions import Length
from django.urls import reverse
from django.utils.http import urlencode

from jobs.actions import start_job
from jobs.models import Job
from jobs.steps import Report
from summaries.models import Score, Summary, SummarySentence, System, listed_systems
from wherefrom.chunks import chunks
from wherefrom.errors import Refusal

# This much text is scored in a fraction of a second, so nobody need wait for a worker.
QUICK_CHARACTERS, QUICK_SENTENCES = 100_000, 800
# SMART compares every sentence with every other.
MAX_SENTENCES = 5000


class ScoringParams(TypedDict):
    reference: int


def update_scores(reference: System) -> Job | None:
    """Score what is new, at once if that is quick. Otherwise return the job that will."""
    unscored = _unscored(reference)
    topics = list(unscored.order_by("topic_id").values_list("topic", flat=True).distinct())
    if not topics:
        return None
    sentences = SummarySentence.objects.filter(summary__topic__in=unscored.values("topic"))
    size = sentences.aggregate(count=Count("pk"), characters=Sum(Length("text"), default=0))
    if size["count"] <= QUICK_SENTENCES and size["characters"] <= QUICK_CHARACTERS:
        for topic in topics:
            _score_topic(reference, topic)
        return None
    scores_page = reverse("admin:summaries_scores", args=[reference.dataset_id])
    return start_job(
        __name__,
        f"Score the summaries of {reference.dataset}",
        {"dataset": reference.dataset_id, "reference": reference.pk},
        list(chunks(topics, 50)),
        next_label="See the scores",
        next_url=f"{scores_page}?{urlencode({'reference': reference.name})}",
    )


def step(params: ScoringParams, part: list[int], report: Report) -> None:
    reference = System.objects.filter(pk=params["reference"]).first()
    if not reference:
        raise Refusal("The reference summaries have been deleted.")
    for done, topic in enumerate(part):
        report(done / len(part))
        _score_topic(reference, topic)


def _unscored(reference: System) -> QuerySet[Summary]:
    references = reference.summaries.filter(topic=OuterRef("topic")).values("topic").annotate(n=Count("pk"))
    current = Score.objects.filter(summary=OuterRef("pk"), reference=reference, references=OuterRef("n"))
    others = listed_systems().filter(dataset=reference.dataset_id)
    summaries = Summary.objects.filter(system__in=others.exclude(pk=reference.pk))
    return summaries.annotate(n=Subquery(references.values("n"))).filter(~Exists(current), n__gt=0)


def _score_topic(reference: System, topic: int) -> None:
    from wherefrom.summarizing.metrics.content import PreparedSummary, best_scores

    candidates = list(_unscored(reference).filter(topic=topic).values_list("pk", flat=True))
    references = list(reference.summaries.filter(topic=topic).values_list("pk", flat=True))
    sentences = _sentences(candidates + references)
    prepared = [PreparedSummary(sentences[pk]) for pk in references]
    scores = [
        Score(
            summary_id=pk,
            reference=reference,
            references=len(references),
            values=best_scores(prepared, PreparedSummary(sentences[pk])),
        )
        for pk in candidates
    ]
    Score.objects.bulk_create(
        scores,
        update_conflicts=True,
        unique_fields=["summary", "reference"],
        update_fields=["references", "values"],
    )


def _sentences(summaries: list[int]) -> dict[int, list[str]]:
    found: defaultdict[int, list[str]] = defaultdict(list)
    rows = SummarySentence.objects.filter(summary__in=summaries).order_by("summary", "number")
    for summary, text in rows.values_list("summary", "text"):
        found[summary].append(text)
        if len(found[summary]) > MAX_SENTENCES:
            long = Summary.objects.get(pk=summary)
            raise Refusal(
                f"The {long.system} summary of {long.topic.name} has over {MAX_SENTENCES:,} sentences, "
                "which is too many to score."
            )
    return found
