"""A study's life: created, given more items, paused, closed, archived or deleted."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any

from django.db import transaction

from annotate.guidelines.versions import current_guideline
from annotate.items import MAX_ARMS, NewItem, store_items
from annotate.labels import Task
from annotate.models import Arm, Assignment, Guideline, Judgment, Study
from annotate.models.guidelines import Flavour
from annotate.sampling import DEFAULT_SAMPLE, Sample, draw_sample, store_pools
from annotate.staging import building, changing, refuse_taken_name
from common.db import lock_table
from common.names import find
from corpus.models import Dataset, Document
from jobs.models import Job
from jobs.tasks import delete_in_background
from summaries.models import listed_systems
from wherefrom.errors import Refusal
from wherefrom.text.names import check_name

State = Study.State

MAX_CHECK_ITEMS = 8
MAX_SEED = 2**53
# Items are added to a running study in one transaction, which must stay short.
MAX_ADDED_ITEMS = 10_000
MAX_ADDED_CHARACTERS = 20_000_000
OPTIONS = ("highlight", "practice", "pass_mark", "check_items")
# For each verb: the states that it applies to, the state that it leads to, and what that means.
TRANSITIONS = {
    "pause": ({State.OPEN}, State.PAUSED, "Nobody is handed an item until it is reopened."),
    "close": ({State.DRAFT, State.OPEN, State.PAUSED}, State.CLOSED, "Further answers will not count."),
    "reopen": ({State.PAUSED, State.CLOSED, State.ARCHIVED}, State.OPEN, "The work can go on."),
    "archive": (set(State), State.ARCHIVED, "Its judgments and results stay."),
}


@dataclass
class Plan:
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

    @property
    def message(self) -> str:
        return " ".join([f"Created {self.study} with {len(self.sample.items):,} items.", *self.sample.notes])

    @property
    def topics(self) -> int:
        return len({item.topic for item in self.sample.items})


def new_study(
    name: str, task: int, *, seed: int = 0, simulated: bool = False, flavour: str = "", **options: Any
) -> Study:
    """An unsaved study. `options` are `guideline_version` and those in `OPTIONS`."""
    name = check_name(name, "study")
    refuse_taken_name(name)
    if task not in Task.values:
        raise Refusal("The task is 1 or 2.")
    if abs(seed) > MAX_SEED:
        raise Refusal(f"The seed lies between {-MAX_SEED} and {MAX_SEED}.")
    study = Study(name=name, task=task, seed=seed, simulated=simulated)
    _apply(study, flavour=flavour or Flavour.NEWS, **options)
    return study


def plan_study(
    name: str,
    dataset: Dataset,
    task: int,
    arms: Iterable[str],
    *,
    sample: int = DEFAULT_SAMPLE,
    cited_only: bool = False,
    flavour: str = "",
    **options: Any,
) -> Plan:
    """Draw the items of a study without storing it. Each arm is `SYSTEM:RUN`."""
    study = new_study(name, task, flavour=flavour or _flavour_of(dataset), **options)
    study.dataset, study.sample, study.cited_only = dataset, min(sample, 2**31 - 1), cited_only
    names = list(dict.fromkeys(arms))
    if not 0 < len(names) <= MAX_ARMS:
        raise Refusal(f"A study has 1 to {MAX_ARMS} arms.")
    found = list({arm.name: arm for arm in (_find_arm(study, dataset, name) for name in names)}.values())
    return Plan(study, found, draw_sample(study, found, sample))


def save_plan(plan: Plan) -> Study:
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
    sample = Sample()

    def draw() -> list[NewItem]:
        nonlocal sample
        sample = draw_sample(study, arms, count)
        study.sample = (study.sample or 0) + sample.drawn
        return sample.items

    added = add_items(study, draw)
    store_pools(sample)
    return " ".join([added, *sample.notes])


def add_items(study: Study, choose: Callable[[], Sequence[NewItem]]) -> str:
    """`choose` is called once it is this coordinator's turn."""
    with changing(study):
        refuse_finished(study)
        items, before = choose(), study.items.count()
        characters = sum(len(text) for item in items for text in item.texts)
        if len(items) > MAX_ADDED_ITEMS or characters > MAX_ADDED_CHARACTERS:
            raise Refusal(
                f"Add at most {MAX_ADDED_ITEMS:,} items, or {MAX_ADDED_CHARACTERS:,} characters, at a time."
            )
        with transaction.atomic():
            store_items(study, items)
            study.save(update_fields=["sample"])
        added = study.items.count() - before
    return f"Added {added:,} item{'s' * (added != 1)}."


def change_options(study: Study, **options: Any) -> None:
    """Change what does not alter the items. Each judgment records the guideline that it followed."""
    with changing(study):
        _apply(study, **options)
        study.save(update_fields=[*OPTIONS, "guideline"])


def change_state(study: Study, verb: str) -> str:
    if verb not in TRANSITIONS:
        raise Refusal(f"Choose from: {', '.join(TRANSITIONS)}.")
    sources, target, meaning = TRANSITIONS[verb]
    with changing(study):
        if study.state not in (*sources, target):
            raise Refusal(f"{study} cannot {verb} while its state is {study.state}.")
        unassigned = target == State.OPEN and not study.batches.exists()
        study.state = State.DRAFT if unassigned else target
        study.save(update_fields=["state"])
    return f"{study} is now {'a draft' if unassigned else target}. {meaning}"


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


def _apply(study: Study, *, flavour: str = "", guideline_version: int | None = None, **options: Any) -> None:
    for name, value in options.items():
        if name not in OPTIONS:
            raise TypeError(f"A study has no option {name}.")
        setattr(study, name, value)
    if not 0 <= study.pass_mark <= 100:
        raise Refusal("The pass mark is a percentage, from 0 to 100.")
    if not 0 <= study.check_items <= MAX_CHECK_ITEMS:
        raise Refusal(f"Each person can get 0 to {MAX_CHECK_ITEMS} check items.")
    if flavour or guideline_version is not None:
        study.guideline = _guideline(study.task, flavour or study.guideline.flavour, guideline_version)


def _guideline(task: int, flavour: str, version: int | None) -> Guideline:
    if flavour not in Flavour.values:
        raise Refusal(f"The guidelines come in these flavours: {', '.join(Flavour.values)}.")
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
    run = find(dataset.runs.listed(), run_name.strip())
    return Arm(study=study, name=f"{system}:{run}", system=system, run=run)
