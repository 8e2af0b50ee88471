"""Which of a topic's summaries and runs a request means, and which others it could switch to."""

from dataclasses import dataclass
from urllib.parse import urlencode

from django import forms
from django.db.models import Exists, OuterRef, QuerySet
from django.http import Http404, QueryDict
from django.urls import reverse

from attribution.models import MARKERS, Assessment, Run
from corpus.models import Topic
from corpus.sources import SourceSet
from summaries.models import Method, Summary


class ChoiceForm(forms.Form):
    system = forms.CharField(required=False)
    number = forms.IntegerField(required=False)
    run = forms.CharField(required=False)


@dataclass
class ReadingChoice:
    topic: Topic
    summaries: list[Summary]
    summary: Summary | None
    runs: list[Run]
    run: Run | None

    @property
    def source_set(self) -> SourceSet:
        return self.summary.source_set if self.summary else SourceSet(self.topic.pk)


def choose(topic: Topic, query: QueryDict, *, exact: bool = False) -> ReadingChoice:
    """What the topic lacks gives way to its best, so that a choice can follow from topic to topic.

    With `exact`, it is not found instead: a script or a download must never get something else.
    """
    asked = ChoiceForm(query)
    if not asked.is_valid():
        raise Http404
    system, number, run_name = (asked.cleaned_data[key] for key in ("system", "number", "run"))
    summaries = list(_summaries(topic))
    of_system = [s for s in summaries if system in ("", s.system.name)]
    wanted = [s for s in of_system if number in (None, s.number)]
    summary = min(wanted or of_system or summaries, key=_preference, default=None)
    runs = _runs(topic, summary) if summary else []
    named = [run for run in runs if run.name == run_name]
    if exact and ((not wanted and (system or number is not None)) or (run_name and not named)):
        raise Http404
    run = min(named or runs, key=lambda run: (run.method != MARKERS, run.method != "fused"), default=None)
    return ReadingChoice(topic, summaries, summary, runs, run)


def address(topic: Topic, summary: Summary | None = None, run: Run | None = None, *form: str) -> str:
    """The page of a summary and a run, or with `form`, their download."""
    path = reverse("reader-export" if form else "reader-topic", args=[topic.dataset.name, topic.pk, *form])
    query = {"system": summary.system.name, "number": summary.number} if summary else {}
    query |= {"run": run.name} if run else {}
    return f"{path}?{urlencode(query)}" if query else path


def summary_label(summary: Summary) -> str:
    return f"{summary.system.name} ({summary.number + 1})" if summary.number else summary.system.name


def _summaries(topic: Topic) -> QuerySet[Summary]:
    attributed = Exists(Assessment.objects.filter(summary_sentence__summary=OuterRef("pk")))
    summaries = topic.summaries.annotate(attributed=attributed)
    return summaries.select_related("system").defer("text").order_by("system", "number")


def _preference(summary: Summary) -> tuple[bool, bool]:
    # An extract cites itself, so it shows the least of what the reader is for.
    return not getattr(summary, "attributed", False), summary.system.method == Method.EXTRACTIVE


def _runs(topic: Topic, summary: Summary) -> list[Run]:
    covering = Assessment.objects.filter(summary_sentence__summary=summary).values("run")
    return list(topic.dataset.runs.filter(pk__in=covering).order_by("pk"))
