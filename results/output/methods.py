"""The methods section, written from what was recorded as the study was made."""

from typing import NamedTuple

import numpy as np
from django.db.models import Count
from django.template.defaultfilters import pluralize

from annotate.labels import Task
from annotate.models import Arm, Guideline, Judgment, Study
from results.findings import Findings
from summaries.provenance import describe
from wherefrom.stats.intervals import POWER, RESAMPLES


class Section(NamedTuple):
    title: str
    text: str
    facts: list[tuple[str, str]] = []


def methods(findings: Findings) -> list[Section]:
    study = findings.study
    arms = study.arms.select_related("system", "run").order_by("pk")
    return [
        Section("Design", _design(study)),
        *(_arm(arm, len(findings.answers.arms.get(arm.name, ()))) for arm in arms),
        Section("Judging", _judging(findings), _guidelines(study)),
        Section("Statistics", _statistics(study)),
    ]


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{pluralize(count)}"


def _design(study: Study) -> str:
    if study.task == Task.ONE:
        shown = "one source sentence, with the sentences around it where there were any"
    else:
        shown = f"up to three ranked source sentences{', the cited ones only' if study.cited_only else ''}"
    task = f"In Task {study.task}, an item shows a summary sentence and {shown}."
    if not study.dataset:
        return f"{task} The items were imported ready-made, so how they were sampled is not recorded."
    return (
        f"{task} Summary sentences were drawn from the dataset {study.dataset.name} with seed {study.seed}."
        " An item that several arms yielded was judged once and counts for each."
    )


def _arm(arm: Arm, items: int) -> Section:
    size = _counted(items, "item")
    if not (arm.system and arm.run):
        return Section(f"Arm {arm.name}", f"{size}, imported. How they were made is not recorded.")
    text = (
        f"{size}. Summaries come from the system {arm.system.name} ({arm.system.method}),"
        f" and citations from the run {arm.run.name} ({arm.run.method})."
    )
    facts = [(f"Summaries: {label.lower()}", value) for label, value in describe(arm.system)]
    facts += [
        (
            f"Citations: {key.replace('_', ' ')}",
            ("no", "yes")[value] if isinstance(value, bool) else str(value),
        )
        for key, value in sorted(arm.run.settings.items())
        if value not in (None, "")
    ]
    return Section(f"Arm {arm.name}", text, facts)


def _judging(findings: Findings) -> str:
    study, counts = findings.study, findings.counts
    if not counts["judgments"]:
        return "There are no judgments yet."
    sizes = findings.answers.refute.sum(axis=1)
    overlap = " to ".join(map(str, np.unique([sizes[sizes > 0].min(), sizes.max()])))
    groups = ", ".join(f"{name}: {part.counts['people']}" for name, part in findings.groups.items())
    people = _counted(counts["people"], "simulated annotator" if study.simulated else "annotator")
    sentences = [
        f"{people}{f' ({groups})' if groups else ''} gave {_counted(counts['judgments'], 'judgment')} of"
        f" {_counted(counts['items'], 'item')}, {overlap} for each item. Each chose a support label"
        f" ({', '.join(findings.labels.values())}) and said whether the sources refute the statement.",
        *findings.caveats,
    ]
    if study.practice:
        sentences.append(f"The study has a practice round with a pass mark of {study.pass_mark}%.")
    if study.highlight:
        sentences.append("Shared words and differing numbers were highlighted.")
    if checks := len(findings.answers.checks):
        sentences.append(f"Hidden check items drew {_counted(checks, 'answer')}, which enter no figure here.")
    if findings.outstanding:
        sentences.append(f"Still to come: {_counted(findings.outstanding, 'answer')}.")
    return " ".join([*sentences, "Only each person's current answer to an item counts."])


def _guidelines(study: Study) -> list[tuple[str, str]]:
    current = Judgment.objects.filter(assignment__study=study, status=Judgment.Status.CURRENT)
    used = dict(current.values_list("guideline").annotate(Count("pk")))
    unrecorded = used.pop(None, 0)
    facts = [
        ("Guidelines", f"{guideline}: {_counted(used[guideline.pk], 'answer')} in the whole study")
        for guideline in Guideline.objects.filter(pk__in=used).order_by("version")
    ]
    if unrecorded:
        facts.append(("Guidelines", f"Not recorded for {_counted(unrecorded, 'answer')}"))
    return facts or [("Guidelines", str(study.guideline))]


def _statistics(study: Study) -> str:
    return (
        "Judgments of one summary sentence are not independent. Each 95% interval is Wilson's, at an"
        f" effective sample size found by resampling summary sentences {RESAMPLES:,} times with seed"
        f" {study.seed}. Differences use Newcombe's method, with the correlation between arms that share"
        " sentences, and are not corrected for multiple comparisons. Items needed assume"
        f" {POWER:.0%} power and the same number of judgments an item. Intervals allow for the sample of"
        " sentences, and not for the choice of annotators or topics. A majority is more than half of an"
        " item's judgments. Agreement counts an item once, however many arms it stands in. Skips, practice,"
        " check items and adjudications enter no figure."
    )
