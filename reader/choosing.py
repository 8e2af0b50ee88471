"""Which of a topic's summaries and runs a request means, and which others it could switch to."""

from dataclasses import dataclass
from urllib.parse import urlencode

from django import forms
from django.db.models import Exists, OuterRef, QuerySet
from django.http import Http404, QueryDict
from django.urls import reverse
from django.utils.formats import date_format

from accounts.models import User
from attribution.models import PASTED, Assessment, Run
from corpus.models import Topic
from jobs.models import Job, State
from reader.access import visible_summaries
from reader.models import Paste
from summaries.models import Method, Summary


class ChoiceForm(forms.Form):
    system = forms.CharField(required=False)
    number = forms.IntegerField(required=False)
    run = forms.CharField(required=False)


@dataclass
class Choice:
    topic: Topic
    summaries: list[Summary]
    summary: Summary | None
    runs: list[Run]
    run: Run | None

    @property
    def paste(self) -> Paste | None:
        return getattr(self.summary, "paste", None)

    @property
    def job(self) -> Job | None:
        """The job that has yet to give a pasted summary its citations."""
        job = self.paste.job if self.paste and not self.run else None
        return job if job and job.state != State.DONE else None


def choose(user: User, topic: Topic, query: QueryDict, *, exact: bool = False) -> Choice:
    """What the topic lacks gives way to its best, so that a choice can follow from topic to topic.

    With `exact`, it is not found instead: a script or a download must never get something else.
    """
    asked = ChoiceForm(query)
    if not asked.is_valid():
        raise Http404
    system, number, run_name = (asked.cleaned_data[key] for key in ("system", "number", "run"))
    summaries = list(_summaries(user, topic))
    of_system = [s for s in summaries if system in ("", s.system.name)]
    wanted = [s for s in of_system if number in (None, s.number)]
    summary = min(wanted or of_system or summaries, key=_preference, default=None)
    runs = _runs(topic, summary) if summary else []
    named = [run for run in runs if run.name == run_name]
    if system.startswith(PASTED) and not wanted:
        raise Http404
    if exact and ((not wanted and (system or number is not None)) or (run_name and not named)):
        raise Http404
    run = min(named or runs, key=lambda run: run.method != "fused", default=None)
    return Choice(topic, summaries, summary, runs, run)


def address(topic: Topic, summary: Summary | None = None, run: Run | None = None, *form: str) -> str:
    """The page of a summary and a run, or with `form`, their download."""
    path = reverse("reader-export" if form else "reader-topic", args=[topic.dataset.name, topic.pk, *form])
    query = {"system": summary.system.name, "number": summary.number} if summary else {}
    query |= {"run": run.name} if run else {}
    return f"{path}?{urlencode(query)}" if query else path


def summary_label(summary: Summary) -> str:
    if paste := getattr(summary, "paste", None):
        return (
            f"Pasted by {paste.author or 'a former member'}, {date_format(paste.created_at, 'j M Y, H:i e')}"
        )
    return f"{summary.system.name} ({summary.number + 1})" if summary.number else summary.system.name


def run_label(run: Run) -> str:
    return run.method if run.name.startswith(PASTED) else run.name


def _summaries(user: User, topic: Topic) -> QuerySet[Summary]:
    attributed = Exists(Assessment.objects.filter(summary_sentence__summary=OuterRef("pk")))
    summaries = visible_summaries(user).filter(topic=topic).annotate(attributed=attributed)
    # The job is read before the runs, so one that ends in between still counts as under way.
    return (
        summaries.select_related("system", "paste__author", "paste__job")
        .defer("text")
        .order_by("system", "number")
    )


def _preference(summary: Summary) -> tuple[bool, bool, bool]:
    # An extract cites itself, so it shows the least of what the reader is for.
    method = summary.system.method
    return method == Method.PASTED, not getattr(summary, "attributed", False), method == Method.EXTRACTIVE


def _runs(topic: Topic, summary: Summary) -> list[Run]:
    covering = Assessment.objects.filter(summary_sentence__summary=summary).values("run")
    return list(topic.dataset.runs.filter(pk__in=covering).order_by("pk"))
