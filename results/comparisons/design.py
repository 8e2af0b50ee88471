"""Setting up the paper's whole design on a dataset, as a chain of jobs. This module is the last of them."""

from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import Any, NamedTuple, TypedDict

from django.db import transaction

from annotate.actions.studies import plan_study, save_plan
from annotate.models import Study
from annotate.options import MAX_COUNT, MAX_SEED
from attribution import actions as attributing
from common.staging import hold
from corpus.actions import active_jobs
from corpus.models import Dataset
from jobs.actions import cancel_job, start_job
from jobs.models import Job
from jobs.steps import Outcome, Report
from results.comparisons.actions import MAX_STUDIES, LabelledStudy, add_studies
from results.comparisons.models import ComparedStudy
from summaries import actions as summarizing
from summaries.models import MADE_HERE, Method
from summaries.references import reference_system
from wherefrom.errors import Refusal
from wherefrom.evidence.recipes import RunOptions
from wherefrom.models import hub
from wherefrom.options import OptionSet, option
from wherefrom.summarizing.options import RULES
from wherefrom.text.counts import listing
from wherefrom.text.names import NAME_LENGTH, check_name

PREFIX_LENGTH = NAME_LENGTH - 2


@dataclass(frozen=True, kw_only=True)
class PaperOptions(OptionSet):
    comparison: str = option(
        "paper",
        "The studies join this comparison. Use one name for all your datasets.",
        most=NAME_LENGTH,
        metavar="NAME",
    )
    sample: int = option(30, label="Sentences for each arm", least=1, most=MAX_COUNT, metavar="N")
    budget: str = option(
        "abstractive",
        "How long an extract may be. The paper used the reference summaries for CrisisFACTS.",
        label="Length of an extract",
        choices={name: meaning.capitalize() for name, meaning in RULES.items()},
    )
    prefix: str = option(
        "",
        "By default the dataset's name. Analysts see it, so let it name no method.",
        label="Start of the studies' names",
        most=PREFIX_LENGTH,
        metavar="NAME",
    )
    seed: int = option(0, "The same seed draws the same items.", least=-MAX_SEED, most=MAX_SEED, metavar="N")
    embedding_model: str = option(
        "",
        "The paper's is sentence-transformers/sentence-t5-xxl, which needs a GPU.",
        most=1000,
        metavar="NAME",
    )
    nli_model: str = option(
        "",
        "By default the paper's, FacebookAI/roberta-large-mnli.",
        label="NLI model",
        most=1000,
        metavar="NAME",
    )
    exhaustive: bool = option(
        False, label="NLI reads every source sentence, as in the paper (slow without a GPU)"
    )


class PlannedStudy(NamedTuple):
    name: str
    task: int
    arms: list[str]


def human_system(dataset: Dataset) -> str:
    """Without one, attribution methods have nothing to be compared on."""
    try:
        name = reference_system(dataset).name
    except Refusal:
        return ""
    return "" if name in MADE_HERE else name


def planned_studies(prefix: str, human: str) -> list[PlannedStudy]:
    on_human = [f"{human}:nli", f"{human}:embedding"]
    return [
        *(
            [PlannedStudy(f"{prefix}-a", 1, on_human), PlannedStudy(f"{prefix}-b", 2, on_human)]
            if human
            else []
        ),
        PlannedStudy(f"{prefix}-c", 2, ["abstractive:embedding", "hybrid:embedding"]),
    ]


@transaction.atomic
def start_design(dataset: Dataset, options: PaperOptions, *, allow_folder: bool = False) -> Job:
    """Start what the dataset still lacks, and return the last job. A refusal starts nothing."""
    hold(dataset)
    check = hub.name_or_folder if allow_folder else hub.check_hub_name
    options = replace(
        options,
        comparison=check_name(options.comparison, "comparison"),
        prefix=check_name(options.prefix or dataset.name[:PREFIX_LENGTH], "study"),
        embedding_model=options.embedding_model and check(options.embedding_model),
        nli_model=options.nli_model and check(options.nli_model),
    )
    human = human_system(dataset)
    params = {"dataset": dataset.pk, "human": human, "options": asdict(options)}
    working = list(active_jobs(dataset).filter(task__in=(__name__, summarizing.TASK, attributing.TASK)))
    if same := next((job for job in working if job.params == params), None):
        return same
    # A job that is under way cannot be made to wait its turn in the chain.
    if working:
        raise Refusal(f"The job “{working[-1]}” is working on {dataset}. Wait for it, or cancel it.")
    _check_studies(dataset, options, human)

    last = None
    for method in (Method.ABSTRACTIVE, Method.HYBRID, Method.EXTRACTIVE):
        last = _later(last, _summarize(dataset, method, options.budget, last))
    embedding = RunOptions(method="embedding", model=options.embedding_model)
    last = _later(
        last, _attribute(dataset, embedding, [*filter(None, [human]), "abstractive", "hybrid"], last)
    )
    if human:
        nli = RunOptions(method="nli", model=options.nli_model, exhaustive=options.exhaustive)
        last = _later(last, _attribute(dataset, nli, [human], last))
    return start_job(__name__, f"Set up the paper's design on {dataset}", params, after=last)


class DesignParams(TypedDict):
    dataset: int
    human: str
    # The fields of a `PaperOptions`.
    options: dict[str, Any]


def step(params: DesignParams, part: None, report: Report) -> Outcome:
    dataset, options = Dataset.objects.filter(pk=params["dataset"]).first(), PaperOptions(**params["options"])
    if not dataset:
        raise Refusal("The dataset has been deleted.")
    planned, studies, notes = planned_studies(options.prefix, params["human"]), [], []
    for done, each in enumerate(planned):
        report(done / len(planned), f"Drawing the items of {each.name}")
        if not (study := _existing(each, dataset, options)):
            plan = plan_study(
                each.name, dataset, each.task, each.arms, sample=options.sample, seed=options.seed
            )
            study = save_plan(plan)
            notes += [f"{study}: {note}" for note in plan.notes]
        studies.append(study)
    comparison = add_studies(options.comparison, [LabelledStudy(study) for study in studies])
    if not params["human"]:
        notes.append(
            f"{dataset} has no human summaries, so the two studies of attribution methods are left out."
        )
    names = [study.name for study in studies]
    message = "\n".join([f"Ready to assign, in the comparison {comparison}: {listing(names)}.", *notes])
    result = {"comparison": comparison.name, "studies": names}
    return Outcome(message, "See the studies", comparison.get_absolute_url(), result)


def abandon(params: DesignParams) -> None:
    """Cancelling the design cancels the jobs that it waits for."""
    job = Job.objects.filter(task=__name__, params__dataset=params["dataset"], ended_at=None).first()
    while job := job and job.after:
        # Once this job's lock is let go, since a worker takes the locks from the other end of the chain.
        transaction.on_commit(partial(cancel_job, job))


def _later(last: Job | None, job: Job | None) -> Job | None:
    """A job with nothing to do ends at once, without waiting for the one before it."""
    return job if job and job.is_active else last


def _summarize(dataset: Dataset, method: str, budget: str, after: Job | None) -> Job | None:
    """Summaries that are there under the method's name are kept, however they were made."""
    system = dataset.systems.filter(name=method).first()
    if system and system.summaries.exists():
        if system.method not in MADE_HERE or not system.missing_topics().exists():
            return None
        return summarizing.resume_system(system, after=after, may_miss_topics=True)
    options = summarizing.SystemOptions(method=method, budget="" if method == Method.ABSTRACTIVE else budget)
    return summarizing.start_summaries(dataset, options, after=after, may_miss_topics=True)


def _attribute(dataset: Dataset, asked: RunOptions, systems: list[str], after: Job | None) -> Job:
    if run := dataset.runs.filter(name=asked.method).first():
        stored = RunOptions.stored(run.name, run.method, run.settings) if run.method == asked.method else None
        if not stored or asked.model not in ("", stored.model) or asked.exhaustive > stored.exhaustive:
            raise Refusal(
                f"{dataset} has a run named {run} that was made another way. Delete it, or leave out "
                "the options for that method."
            )
        asked = stored
    return attributing.start_attribution(
        dataset, after=after, **asdict(replace(asked, systems=tuple(systems)))
    )


def _check_studies(dataset: Dataset, options: PaperOptions, human: str) -> None:
    """Now, rather than after hours of summarizing."""
    if options.budget == "reference":
        reference_system(dataset)
    planned = planned_studies(options.prefix, human)
    for each in planned:
        _existing(each, dataset, options)
    others = ComparedStudy.objects.filter(comparison__name=options.comparison, study__published=True)
    if others.exclude(study__name__in=[each.name for each in planned]).count() + len(planned) > MAX_STUDIES:
        raise Refusal(f"A comparison holds up to {MAX_STUDIES} studies. Name another one.")


def _existing(planned: PlannedStudy, dataset: Dataset, options: PaperOptions) -> Study | None:
    """The study, if an earlier try made it."""
    if not (study := Study.objects.filter(name=planned.name).first()):
        return None
    found = study.dataset, study.task, study.seed, set(study.arms.values_list("name", flat=True))
    if (
        found != (dataset, planned.task, options.seed, set(planned.arms))
        or (study.sample or 0) < options.sample
    ):
        raise Refusal(
            f"There is already a study named {study}, with another design. "
            "Choose another start for the studies' names (--prefix)."
        )
    return study
