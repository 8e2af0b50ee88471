"""Grouping studies into a comparison."""

from collections.abc import Sequence
from typing import NamedTuple

from django.db import transaction

from annotate.models import Study
from common.names import find
from common.staging import hold
from results.comparisons.models import ComparedStudy, StudyComparison
from wherefrom.errors import Refusal
from wherefrom.text.names import NAME_LENGTH, check_name

MAX_STUDIES = 30


class LabelledStudy(NamedTuple):
    study: Study
    label: str = ""


def find_studies(typed: Sequence[str]) -> list[LabelledStudy]:
    """Each is STUDY or STUDY:LABEL. No study's name holds a colon."""
    _check_size(len(typed))
    parts = (each.partition(":") for each in typed)
    return [LabelledStudy(find(Study.objects.all(), name.strip()), label) for name, _, label in parts]


@transaction.atomic
def create_comparison(name: str, studies: Sequence[LabelledStudy]) -> StudyComparison:
    comparison, created = StudyComparison.objects.get_or_create(name=check_name(name, "comparison"))
    if not created:
        raise Refusal(
            f"There is already a comparison named {name!r}. Change that one, or choose another name."
        )
    set_studies(comparison, studies)
    return comparison


@transaction.atomic
def set_studies(comparison: StudyComparison, studies: Sequence[LabelledStudy]) -> None:
    """These, in this order, in place of those that it had."""
    labels = {study: _check_label(label) for study, label in studies}
    _check_size(len(labels))
    hold(comparison, *sorted(labels, key=lambda study: study.pk))
    comparison.compared.all().delete()
    ComparedStudy.objects.bulk_create(
        ComparedStudy(comparison=comparison, study=study, label=label) for study, label in labels.items()
    )


@transaction.atomic
def add_studies(name: str, studies: Sequence[LabelledStudy]) -> StudyComparison:
    """Makes the comparison if it is new. A study that is in it keeps its place, and by default its label."""
    comparison, _ = StudyComparison.objects.get_or_create(name=check_name(name, "comparison"))
    hold(comparison)
    labels = {member.study: member.label for member in comparison.members()}
    labels |= {study: label or labels.get(study, "") for study, label in studies}
    set_studies(comparison, [LabelledStudy(*each) for each in labels.items()])
    return comparison


@transaction.atomic
def remove_studies(comparison: StudyComparison, studies: Sequence[Study]) -> None:
    hold(comparison)
    labels = {member.study: member.label for member in comparison.members()}
    if strangers := [study for study in studies if study not in labels]:
        raise Refusal(f"{strangers[0]} is not in the comparison {comparison}.")
    set_studies(comparison, [LabelledStudy(*each) for each in labels.items() if each[0] not in studies])


def _check_size(count: int) -> None:
    if not 0 < count <= MAX_STUDIES:
        raise Refusal(f"A comparison holds from 1 to {MAX_STUDIES} studies.")


def _check_label(label: str) -> str:
    if len(label := label.strip()) > NAME_LENGTH or not label.isprintable():
        raise Refusal(f"A dataset's label has up to {NAME_LENGTH} printable characters.")
    return label
