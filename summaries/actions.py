"""Starting and deleting systems."""

from collections.abc import Sequence
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse

from corpus.models import Dataset
from jobs.actions import start_job
from jobs.models import ACTIVE, Job
from jobs.tasks import delete_in_background
from summaries import budgets
from summaries.models import MADE_HERE, Method, System
from wherefrom.chunks import chunks
from wherefrom.errors import Refusal
from wherefrom.models import llm_settings
from wherefrom.models.hub import check_hub_name, name_or_folder
from wherefrom.summarizing.prompts import DEFAULT_PROMPTS, check_prompt
from wherefrom.text.names import check_name

TASK = "summaries.tasks"


@transaction.atomic
def start_summaries(
    dataset: Dataset,
    method: str,
    *,
    name: str = "",
    budget: int | str | None = None,
    unit: str = "characters",
    model: str = "",
    prompt: str = "",
    allow_folder: bool = False,
    after: Job | None = None,
    may_miss_topics: bool = False,
) -> Job:
    """Make a system, or resume the one with this name and these settings.

    Only the command line may `allow_folder`, which lets `model` be a path.
    """
    if method not in MADE_HERE:
        raise Refusal(f"The method is one of {', '.join(MADE_HERE)}.")
    if not dataset.topics.exists():
        raise Refusal(f"{dataset} has no topics. Import documents first.")
    asked = _budget_settings(method, budget, unit) | _model_settings(method, model, prompt, allow_folder)
    system, created = System.objects.get_or_create(
        dataset=dataset,
        name=check_name(name or method, "system"),
        defaults={"method": method, "settings": asked},
    )
    if not created:
        _reuse(system, method, asked)
    if not after:
        settle_budget(system)
    return resume_system(system, after=after, may_miss_topics=may_miss_topics)


@transaction.atomic
def start_comparison(dataset: Dataset) -> Job:
    """The paper's pair: abstractive summaries, then hybrid ones of a like length. Returns the later job."""
    made = {
        system.name: system
        for system in dataset.systems.filter(method__in=MADE_HERE)
        if system.summaries.exists()
    }
    if system := made.get(Method.ABSTRACTIVE):
        first = resume_system(system, may_miss_topics=True)
    else:
        first = start_summaries(dataset, Method.ABSTRACTIVE, may_miss_topics=True)
    if system := made.get(Method.HYBRID):
        return resume_system(system, after=first)
    return start_summaries(dataset, Method.HYBRID, budget="abstractive", after=first)


def resume_system(system: System, *, after: Job | None = None, may_miss_topics: bool = False) -> Job:
    """Summarize the topics that have no summary yet."""
    if system.method not in MADE_HERE:
        raise Refusal(f"The summaries of {system} were not made here, so no more can be made.")
    if running := active_job(system):
        return running
    backend = system.settings.get("backend", "")
    # A step is one worker's share. An endpoint's holds enough topics to keep its calls running side by side.
    size = {"": 20, llm_settings.LOCAL: 1}.get(backend) or 8 * llm_settings.concurrency()
    return start_job(
        TASK,
        f"Make {system} summaries of {system.dataset}",
        {"dataset": system.dataset_id, "system": system.pk, "may_miss_topics": may_miss_topics},
        list(chunks(system.missing_topics().values_list("pk", flat=True), size)),
        queue="gpu" if backend else "default",
        after=after,
        next_label="Read the summaries",
        next_url=reverse("admin:summaries_system_change", args=[system.pk]),
    )


def jobs_of(system: System) -> QuerySet[Job]:
    return Job.objects.filter(task=TASK, params__system=system.pk)


def active_job(system: System) -> Job | None:
    return jobs_of(system).filter(state__in=ACTIVE).first()


@transaction.atomic
def settle_budget(system: System) -> None:
    """Turn a rule into a number, once, so that all of a system's summaries get the same."""
    system.refresh_from_db(from_queryset=System.objects.select_for_update(no_key=True))
    if "budget_rule" in system.settings and "budget" not in system.settings:
        rule, unit = system.settings["budget_rule"], system.settings["unit"]
        system.settings["budget"] = budgets.apply_rule(system.dataset, rule, unit)
        system.save(update_fields=["settings"])


@transaction.atomic
def note_revision(system: System, revision: str) -> None:
    """The first reply says which revision of the model this system stands for."""
    system.refresh_from_db(from_queryset=System.objects.select_for_update(no_key=True))
    system.settings.setdefault("revision", revision)
    system.save(update_fields=["settings"])


def delete_systems(systems: Sequence[System]) -> Job:
    return delete_in_background(systems, why_kept)


def why_kept(system: System) -> str:
    return "its summaries are being made. Cancel that job first" if active_job(system) else ""


def _budget_settings(method: str, budget: int | str | None, unit: str) -> dict[str, Any]:
    if method == Method.ABSTRACTIVE:
        if budget is not None:
            raise Refusal("An abstractive summary has no budget. To steer its length, say so in the prompt.")
        return {}
    if unit not in budgets.UNITS:
        raise Refusal(f"A budget counts {' or '.join(budgets.UNITS)}.")
    budget = budgets.check_budget(budgets.DEFAULT_BUDGETS[unit] if budget is None else budget)
    return {"budget_rule" if budget in budgets.RULES else "budget": budget, "unit": unit}


def _model_settings(method: str, model: str, prompt: str, allow_folder: bool) -> dict[str, Any]:
    if method == Method.EXTRACTIVE:
        if model or prompt:
            raise Refusal("An extractive summary uses no model and no prompt.")
        return {}
    backend, default = llm_settings.configured()
    if backend == llm_settings.ENDPOINT:
        llm_settings.endpoint_host()
        if not (model or default):
            raise Refusal("Set WHEREFROM_LLM_MODEL to the name of a model that the LLM endpoint serves.")
        if len(model) > 200 or not model.isprintable():
            raise Refusal("A model's name has up to 200 printable characters.")
    elif model not in ("", default):
        model = name_or_folder(model) if allow_folder else check_hub_name(model)
    return {
        "backend": backend,
        "model": model or default,
        "prompt": check_prompt(prompt or DEFAULT_PROMPTS[method]),
    }


def _reuse(system: System, method: str, asked: dict[str, Any]) -> None:
    found_later = {"revision", "budget"} if "budget_rule" in system.settings else {"revision"}
    chosen = {key: value for key, value in system.settings.items() if key not in found_later}
    if (system.method, chosen) == (method, asked):
        return
    # A first try that made nothing, say with a misspelt model, should not use up the name.
    if system.method in MADE_HERE and not system.summaries.exists() and not active_job(system):
        system.method, system.settings = method, asked
        system.save()
        system.failures.all().delete()
        return
    changed = {key.removesuffix("_rule") for key in chosen | asked if chosen.get(key) != asked.get(key)}
    what = " and ".join(sorted(changed)) if system.method == method else "method"
    raise Refusal(
        f"{system.dataset} already has a system named “{system}”, made with a different {what}. "
        "Give this one another name (--name), or delete that system."
    )
