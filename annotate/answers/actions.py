"""A blind study of a dataset's answers, in one step."""

from dataclasses import dataclass

from annotate.actions.staging import free_study_name
from annotate.actions.studies import StudyPlan, plan_study, save_plan
from annotate.labels import Task
from annotate.options import MAX_COUNT
from annotate.verdicts.actions import start_item_verdicts
from attribution.answers.actions import cite_all_passages
from attribution.answers.comparing import last_options
from attribution.answers.stored import answers_in
from attribution.models import MARKERS, Run
from corpus.models import Dataset
from wherefrom.errors import Refusal
from wherefrom.options import OptionSet, option
from wherefrom.text.counts import listing
from wherefrom.text.names import NAME_LENGTH


@dataclass(frozen=True, kw_only=True)
class AnswerStudyOptions(OptionSet):
    name: str = option("", "Judges see it. By default, the dataset's name and a number.", most=NAME_LENGTH)
    sample: int = option(
        100,
        "Spread over the questions. You can add more later.",
        label="Statements of each system",
        least=1,
        most=MAX_COUNT,
    )
    all_passages: bool = option(
        False,
        "This tests Supported, where the cited passages test Citation recall. "
        "It is always so if a system cites nothing.",
        label="Show all of an answer's passages, whatever it cites",
    )


def study_answers(dataset: Dataset, options: AnswerStudyOptions) -> StudyPlan:
    """Each system is an arm. The judge that scored the answers starts on the items at once."""
    systems = list(
        dict.fromkeys(answers_in(dataset).order_by("system_id").values_list("system__name", flat=True))
    )
    if not systems:
        raise Refusal(f"{dataset} holds no answers. Import a file of them first.")
    judge = last_options(dataset)
    judge.settings(allow_folder=True)  # A judge that cannot be had is refused before anything is stored.
    run = dataset.runs.filter(method=MARKERS).first()
    if run is None or options.all_passages or _citing(run) != set(systems):
        run = cite_all_passages(dataset)
    citing = _citing(run)
    if not (arms := [f"{name}:{run}" for name in systems if name in citing]):
        raise Refusal(
            f"No answer in {dataset} has both a statement and a passage, so there is nothing to judge."
        )
    plan = plan_study(
        options.name or free_study_name(dataset), dataset, Task.TWO, arms, sample=options.sample
    )
    if idle := [name for name in systems if name not in citing]:
        plan.sample.notes.append(
            f"Left out, as no answer has both a statement and a passage: {listing(idle)}."
        )
    start_item_verdicts(save_plan(plan), judge, allow_folder=True)
    return plan


def _citing(run: Run) -> set[str]:
    """The systems for which the run has a citation."""
    citations = run.citations.filter(
        summary_sentence__summary__in=answers_in(run.dataset), summary_sentence__is_statement=True
    )
    return set(citations.values_list("summary_sentence__summary__system__name", flat=True).distinct())
