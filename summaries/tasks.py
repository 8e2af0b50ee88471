"""The job that makes a system's summaries. A step's part is a list of topics."""

from typing import TypedDict

from django.template.defaultfilters import pluralize

from jobs.steps import Report
from summaries.actions import follow_setting
from summaries.models import System
from wherefrom.errors import Refusal

LISTED_FAILURES = 5


class SystemParams(TypedDict):
    system: int
    may_miss_topics: bool


def step(params: SystemParams, part: list[int], report: Report) -> None:
    from summaries.summarizing import summarize_topics

    summarize_topics(_system(params), part, report)


def retry(params: SystemParams) -> None:
    follow_setting(_system(params))


def finish(params: SystemParams) -> str:
    system = _system(params)
    count = system.summaries.count()
    lines = [f"{system} has {count:,} summar{pluralize(count, 'y,ies')} of {system.dataset}."]
    use = system.usage()
    if use["prompt_tokens"]:
        lines.append(
            f"The model has read {use['prompt_tokens']:,} tokens and written {use['reply_tokens']:,}."
        )
    if reduced := use["reduced"]:
        lines.append(
            f"{reduced:,} topic{pluralize(reduced, ' was,s were')} too long for the model and had to be "
            "reduced. Each summary records what was left out."
        )
    failures = system.open_failures().select_related("topic")
    if missed := failures.count():
        lines = [
            f"{missed:,} topic{pluralize(missed)} got no summary. Running this again tries only those.",
            *(f"{failure.topic.name}: {failure.reason}." for failure in failures[:LISTED_FAILURES]),
            *lines,
        ]
        if not (count and params["may_miss_topics"]):
            raise Refusal("\n".join(lines))
    return "\n".join(lines)


def _system(params: SystemParams) -> System:
    if system := System.objects.filter(pk=params["system"]).first():
        return system
    raise Refusal("This system has been deleted.")
