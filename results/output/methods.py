"""The methods section, written from what was recorded as the study was made."""

from typing import NamedTuple

import numpy as np
from django.db.models import Count
from django.template.defaultfilters import pluralize

from annotate.labels import Task
from annotate.models import Arm, Guideline, Study
from annotate.shapes import shape_warning
from annotate.verdicts.actions import verifiers_of
from results import wording
from results.findings import Findings
from results.models import counted_judgments
from summaries.provenance import describe
from wherefrom.stats.assisted import MIN_JUDGED
from wherefrom.stats.estimates import POWER


class Section(NamedTuple):
    title: str
    text: str
    facts: list[tuple[str, str]] = []


def methods(findings: Findings) -> list[Section]:
    study = findings.study
    arms = study.arms.select_related("system", "run").order_by("pk")
    return [
        Section("Design", f"{_design(study)} {shape_warning(study)}".strip()),
        *(_arm(arm, findings) for arm in arms),
        Section(
            "Judging",
            _judging(findings),
            [*(("Left out", each) for each in findings.exclusions), *_guidelines(study)],
        ),
        Section("Statistics", _statistics(findings)),
        *_assistance(findings),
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
        return (
            f"{task} The items were imported ready-made, so how they were sampled is not recorded,"
            " nor whether any statement went without a citation."
        )
    return (
        f"{task} Summary sentences were drawn from the dataset {study.dataset.name} with seed {study.seed}."
        " An item that several arms yielded was judged once and counts for each."
    )


def _arm(arm: Arm, findings: Findings) -> Section:
    size = _counted(len(findings.answers.arms.get(arm.name, ())), "item")
    if not (arm.system and arm.run):
        return Section(f"Arm {arm.name}", f"{size}, imported. How they were made is not recorded.")
    text = (
        f"{size}. Summaries come from the system {arm.system.name} ({arm.system.method}),"
        f" and citations from the run {arm.run.name} ({arm.run.method})."
    )
    if cited := findings.answers.cited.get(arm.name):
        text += f" {wording.percent(cited.share.value)} of its statements have a citation."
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
    hunting = (
        f"Items that a model picked as likely refuted drew {_counted(hunted, 'judgment')}, which enter"
        " the refutations by kind, and no rate or agreement figure."
        if (hunted := len(findings.answers.hunted))
        else ""
    )
    if not counts.judgments:
        return hunting or "There are no judgments yet."
    sizes = findings.answers.sizes
    overlap = " to ".join(map(str, np.unique([sizes[sizes > 0].min(), sizes.max()])))
    groups = ", ".join(f"{name}: {part.counts.people}" for name, part in findings.groups.items())
    people = _counted(counts.people, "simulated annotator" if study.simulated else "annotator")
    refuting = " and said whether the sources refute the statement" * bool(findings.answers.refute.any())
    sentences = [
        f"{people}{f' ({groups})' if groups else ''} gave {_counted(counts.judgments, 'judgment')} of"
        f" {_counted(counts.items, 'item')}, {overlap} for each item. Each chose a support label"
        f" ({', '.join(findings.labels.values())}){refuting}.",
        *findings.caveats,
    ]
    if study.practice:
        sentences.append(f"The study has a practice round with a pass mark of {study.pass_mark}%.")
    if study.highlight:
        sentences.append("Shared words and differing numbers were highlighted.")
    if checks := len(findings.answers.checks):
        sentences.append(f"Hidden check items drew {_counted(checks, 'answer')}, which enter no figure here.")
    if hunting:
        sentences.append(hunting)
    if findings.outstanding:
        sentences.append(f"Still to come: {_counted(findings.outstanding, 'answer')}.")
    return " ".join([*sentences, "Only each person's current answer to an item counts."])


def _guidelines(study: Study) -> list[tuple[str, str]]:
    current = counted_judgments(study)
    used = dict(current.values_list("guideline").annotate(Count("pk")))
    unrecorded = used.pop(None, 0)
    facts = [
        ("Guidelines", f"{guideline}: {_counted(used[guideline.pk], 'answer')} in the whole study")
        for guideline in Guideline.objects.filter(pk__in=used).order_by("version")
    ]
    if unrecorded:
        facts.append(("Guidelines", f"Not recorded for {_counted(unrecorded, 'answer')}"))
    return facts or [("Guidelines", str(study.guideline))]


def _statistics(findings: Findings) -> str:
    topics = findings.answers.topics
    count = 0 if topics is None else len(np.unique(topics[findings.answers.sizes > 0]))
    if count > 1:
        clusters = f"and nor are the sentences of one topic, of which there are {count:,}"
    else:
        clusters = "and with fewer than two topics on record, likeness within a topic cannot be allowed for"
    sentences = [
        f"Judgments of one summary sentence are not independent, {clusters}. Each 95% interval is Wilson's,"
        " at an effective sample size from the variance between sentences or between topics, whichever gives"
        " the wider. Differences use Newcombe's method, paired where arms share sentences or topics, and"
        " among three arms or more are widened by Bonferroni's rule."
    ]
    sentences.append("Each item counts once, by the mean of its judgments.")
    if findings.is_weighted:
        sentences.append(f"Topics were drawn from in turn. {wording.WEIGHTED}")
    if not findings.is_complete:
        sentences.append(
            "As the study is incomplete, intervals are widened to a confidence sequence (Robbins's normal"
            " mixture), which stays valid whenever the judging stops."
        )
    if findings.counts_uncited:
        sentences.append(
            f"{wording.UNCITED} It is the rate among judged items times the share that is cited."
        )
    return " ".join(sentences) + (
        " Intervals do not allow for the choice of annotators; the finding says if leaving one out would"
        f" change it. Items needed assume {POWER:.0%} power, and as many judgments an item and items a topic"
        " as here. A majority is more than half of an item's judgments. Agreement counts an item once,"
        " however many arms it stands in. Skips, practice, check items and adjudications enter no figure."
    )


def _assistance(findings: Findings) -> list[Section]:
    if not findings.assisted:
        return []
    predictions = findings.answers.predictions
    text = (
        f"A model gave a verdict on {_counted(int(predictions.known.sum()), 'item')}. No annotator saw one."
        " Only the figures called assisted use them, by prediction-powered inference with a weight tuned"
        f" for each arm (PPI++), from {MIN_JUDGED} judged items an arm. That takes the judged items to be"
        " a random part of the study's."
    )
    facts = [
        (key.replace("_", " ").capitalize(), value)
        for verifier in verifiers_of(findings.study)
        for key, value in sorted(verifier.settings.items())
    ]
    return [Section("Automatic verdicts", text, facts)]
