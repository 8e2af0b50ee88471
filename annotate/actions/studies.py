"""A study's life: created, given more items, paused, closed, archived or deleted."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.db import transaction
from django.utils import timezone

from annotate.actions.joining import lock, release_abandoned
from annotate.actions.staging import building, changing, refuse_taken_name
from annotate.coverage import coverage_of
from annotate.crowd.seats import at_work, lay_seats
from annotate.guidelines.versions import current_guideline
from annotate.items import store_items
from annotate.labels import Task
from annotate.models import Arm, Assignment, Crowd, Guideline, Judgment, Participant, Study
from annotate.models.guidelines import Flavour
from annotate.options import SETTINGS, JudgingOptions, SampleOptions, StudyOptions
from annotate.sampling import Sample, draw_sample, needs_cited_only, store_pools
from annotate.shapes import shape_warning, warn_of_new
from common.db import lock_table
from common.names import find
from corpus.models import Dataset, Document
from jobs.models import Job
from jobs.tasks import delete_in_background
from summaries.models import listed_systems
from wherefrom.errors import Refusal
from wherefrom.text.counts import counted
from wherefrom.text.names import check_name

State = Study.State

# Items are added to a running study in one transaction, which must stay short.
MAX_ADDED_ITEMS = 10_000
MAX_ADDED_CHARACTERS = 20_000_000
# For each verb: the states that it applies to, the state that it leads to, and what that means.
TRANSITIONS = {
    "pause": ({State.OPEN}, State.PAUSED, "Nobody is handed an item until it is reopened."),
    "close": ({State.DRAFT, State.OPEN, State.PAUSED}, State.CLOSED, "Further answers will not count."),
    "reopen": ({State.PAUSED, State.CLOSED, State.ARCHIVED}, State.OPEN, "The work can go on."),
    "archive": (set(State), State.ARCHIVED, "Its judgments and results stay."),
}


@dataclass
class StudyPlan:
    """A study as it would be, for a preview."""

    study: Study
    arms: list[Arm]
    sample: Sample

    @property
    def arm_sizes(self) -> dict[str, int]:
        return {arm.name: sum(arm.name in item.arms for item in self.sample.items) for arm in self.arms}

    @property
    def shared_items(self) -> int:
        return sum(len(item.arms) > 1 for item in self.sample.items)

    @cached_property
    def shape_warning(self) -> str:
        return warn_of_new(self.sample.items)

    @property
    def notes(self) -> list[str]:
        return [*self.sample.notes, *filter(None, [self.shape_warning])]

    @property
    def message(self) -> str:
        return " ".join(
            [f"Created {self.study} with {counted(len(self.sample.items), 'item')}.", *self.notes]
        )

    @property
    def topics(self) -> int:
        return len({item.topic for item in self.sample.items})


def new_study(name: str, task: int, *, simulated: bool = False, **given: Any) -> Study:
    """An unsaved study. `given` are `StudyOptions`."""
    options = StudyOptions(name=check_name(name, "study"), task=task, **given)
    refuse_taken_name(options.name)
    columns = {name: getattr(options, name) for name in ("name", "task", "seed", *SETTINGS)}
    guideline = _guideline(task, options.flavour or Flavour.NEWS, options.guideline_version)
    return Study(**columns, guideline=guideline, simulated=simulated)


def plan_study(name: str, dataset: Dataset, task: int, arms: Iterable[str], **given: Any) -> StudyPlan:
    """Draw the items of a study without storing it. `given` are `StudyOptions` and `SampleOptions`."""
    options = SampleOptions(**SampleOptions.given(given), arms=tuple(dict.fromkeys(arms)))
    rest = {name: value for name, value in given.items() if not hasattr(options, name)}
    rest["flavour"] = rest.get("flavour") or _flavour_of(dataset)
    study = new_study(name, task, **rest)
    found = list({arm.name: arm for arm in (_find_arm(study, dataset, arm) for arm in options.arms)}.values())
    by_default = options.cited_only is None and task == Task.TWO and needs_cited_only(found)
    study.dataset, study.sample, study.cited_only = dataset, options.sample, options.cited_only or by_default
    sample = draw_sample(study, found, options.sample)
    if by_default:
        sample.notes.append("An arm has only its cited sources, so every arm shows only those.")
    return StudyPlan(study, found, sample)


def save_plan(plan: StudyPlan) -> Study:
    with building(plan.study, plan.arms):
        store_items(plan.study, plan.sample.items)
        store_pools(plan.sample)
    return plan.study


def create_study(name: str, dataset: Dataset, task: int, arms: Iterable[str], **options: Any) -> Study:
    return save_plan(plan_study(name, dataset, task, arms, **options))


def draw_more(study: Study, count: int) -> str:
    """Add the next `count` sentences an arm: those that a larger sample would have held."""
    arms = list(study.arms.exclude(system=None).select_related("system", "run").order_by("pk"))
    if not arms:
        raise Refusal(f"The items of {study} were imported, so more must come from a file too.")

    def draw() -> Sample:
        sample = draw_sample(study, arms, count)
        study.sample = (study.sample or 0) + sample.drawn
        return sample

    return add_items(study, draw)


def add_items(study: Study, choose: Callable[[], Sample]) -> str:
    """`choose` is called once it is this coordinator's turn."""
    with changing(study):
        refuse_finished(study)
        sample, before = choose(), study.items.count()
        items = sample.items
        characters = sum(len(text) for item in items for text in item.texts.cells)
        if len(items) > MAX_ADDED_ITEMS or characters > MAX_ADDED_CHARACTERS:
            raise Refusal(
                f"Add at most {MAX_ADDED_ITEMS:,} items, or {MAX_ADDED_CHARACTERS:,} characters, at a time."
            )
        with transaction.atomic():
            store_items(study, items)
            store_pools(sample)
            study.save(update_fields=["sample"])
            for crowd in Crowd.objects.filter(study=study):
                lay_seats(crowd)
        added = study.items.count() - before
    return " ".join(filter(None, [f"Added {counted(added, 'item')}.", shape_warning(study), *sample.notes]))


def change_options(study: Study, **given: Any) -> None:
    """Change the `JudgingOptions` that are given. Each judgment records the guideline that it followed."""
    options = JudgingOptions(**given)
    with changing(study):
        for name in given.keys() & SETTINGS:
            setattr(study, name, given[name])
        if options.flavour or options.guideline_version:
            flavour = options.flavour or study.guideline.flavour
            study.guideline = _guideline(study.task, flavour, options.guideline_version)
        with transaction.atomic():
            study.save(update_fields=[*SETTINGS, "guideline"])
            # Whoever has passed stays in when the mark is raised.
            study.practice_rounds.filter(passed=False, score__gte=study.pass_mark).update(passed=True)


def change_state(study: Study, verb: str, *, dry_run: bool = False) -> str:
    if verb not in TRANSITIONS:
        raise Refusal(f"Choose from: {', '.join(TRANSITIONS)}.")
    sources, target, meaning = TRANSITIONS[verb]
    with changing(study):
        if study.state not in (*sources, target):
            raise Refusal(f"{study} cannot {verb} while its state is {study.state}.")
        warning, crowds = closing_warning(study, verb), Crowd.objects.filter(study=study)
        unassigned = target == State.OPEN and not (study.batches.exists() or crowds.exists())
        if not dry_run:
            for crowd in crowds:
                # The clock stops here, so whoever had left by now is told from those still at work.
                with transaction.atomic():
                    release_abandoned(lock(crowd))
            if target == State.OPEN and study.state != target:
                # Nobody could answer meanwhile, so that time makes no work abandoned.
                Participant.objects.filter(crowd__in=crowds).update(started_at=timezone.now())
            study.state = State.DRAFT if unassigned else target
            study.save(update_fields=["state"])
    change = f"{study} {'would be' if dry_run else 'is now'} {'a draft' if unassigned else target}."
    return f"{change} {meaning} {warning}".strip()


def closing_warning(study: Study, verb: str) -> str:
    """What would be left unfinished, if the verb ends the judging."""
    ends = verb in TRANSITIONS and TRANSITIONS[verb][1] in Study.FINISHED and not study.is_finished
    if not ends:
        return ""
    warnings = [coverage_of(study).warning]
    for crowd in Crowd.objects.filter(study=study):
        if count := at_work(crowd).count():
            warnings.append(
                f"{counted(count, 'participant')} still at work would get no completion code. "
                "Revoke the link first, and let them finish."
            )
    return " ".join(filter(None, warnings))


def refuse_finished(study: Study) -> None:
    if study.is_finished:
        raise Refusal(f"{study} is {study.state}. Reopen it first.")


def why_kept(study: Study) -> str:
    judged = Judgment.objects.filter(assignment__study=study).exists()
    return "it has judgments, which are never destroyed. Archive it instead" if judged else ""


def delete_studies(studies: Sequence[Study]) -> Job:
    with ExitStack() as turns:
        for study in sorted(studies, key=lambda study: study.pk):
            turns.enter_context(changing(study))
        with transaction.atomic():
            # An answer that is on its way lands first, and one that comes later finds no study.
            lock_table(Assignment)
            return delete_in_background(studies, why_kept)


def _guideline(task: int, flavour: str, version: int | None) -> Guideline:
    newest = current_guideline(task, flavour)
    if version is None:
        return newest
    if found := Guideline.objects.filter(task=task, flavour=flavour, version=version).first():
        return found
    raise Refusal(f"These guidelines have no version {version}. The newest is {newest.version}.")


def _flavour_of(dataset: Dataset) -> str:
    documents = Document.objects.filter(topic__dataset=dataset)
    return Flavour.NEWS if documents.filter(is_snippet=False).exists() else Flavour.SOCIAL


def _find_arm(study: Study, dataset: Dataset, name: str) -> Arm:
    system_name, colon, run_name = name.partition(":")
    if not colon:
        raise Refusal(f"An arm is SYSTEM:RUN, such as extractive:fused, not {name!r}.")
    system = find(listed_systems().filter(dataset=dataset), system_name.strip())
    run = find(dataset.runs.all(), run_name.strip())
    return Arm(study=study, name=f"{system}:{run}", system=system, run=run)
