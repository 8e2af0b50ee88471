"""Starting and deleting systems."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db import transaction
from django.db.models import QuerySet
from django.forms import model_to_dict
from django.urls import reverse

from common.staging import hold
from corpus.models import Dataset, Retrieval
from corpus.removal import Removal, take_out
from corpus.sources import shared_documents
from jobs.actions import start_job
from jobs.models import ACTIVE, Job
from jobs.tasks import delete_in_background
from summaries import budgets
from summaries.models import MADE_HERE, Method, Summary, System
from wherefrom.chunks import chunks
from wherefrom.errors import Refusal
from wherefrom.models import llm_settings
from wherefrom.models.chat import Reply
from wherefrom.options import option
from wherefrom.summarizing.options import SummaryOptions, model_settings
from wherefrom.text.names import NAME_LENGTH, check_name

TASK = "summaries.tasks"


@dataclass(frozen=True, kw_only=True)
class SystemOptions(SummaryOptions):
    name: str = option(
        "", "By default, the method's name. The same name and settings resume earlier work.", most=NAME_LENGTH
    )


@transaction.atomic
def start_summaries(
    dataset: Dataset,
    options: SystemOptions,
    *,
    allow_folder: bool = False,
    after: Job | None = None,
    may_miss_topics: bool = False,
) -> Job:
    """Make a system, or resume the one with this name and these settings."""
    if not dataset.topics.exists():
        raise Refusal(f"{dataset} has no topics. Import documents first.")
    if dataset.topics.exclude(question="").exists() and not shared_documents(dataset.pk).exists():
        raise Refusal(f"{dataset} holds only answers, so it has no documents to summarize.")
    asked = System(
        dataset=dataset,
        name=check_name(options.name or options.method, "system"),
        method=options.method,
        settings=options.settings(allow_folder=allow_folder),
        default_model=not options.model,
    )
    details = model_to_dict(asked, ["method", "settings", "default_model"])
    system, created = System.objects.get_or_create(dataset=dataset, name=asked.name, defaults=details)
    if not created:
        _reuse(system, asked)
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
        first = start_summaries(dataset, SystemOptions(method=Method.ABSTRACTIVE), may_miss_topics=True)
    if system := made.get(Method.HYBRID):
        return resume_system(system, after=first)
    return start_summaries(dataset, SystemOptions(method=Method.HYBRID, budget="abstractive"), after=first)


def resume_system(system: System, *, after: Job | None = None, may_miss_topics: bool = False) -> Job:
    """Summarize the topics that have no summary yet."""
    if system.method not in MADE_HERE:
        raise Refusal(f"The summaries of {system} were not made here, so no more can be made.")
    if running := active_job(system):
        return running
    follow_setting(system)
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


def follow_setting(system: System) -> None:
    """A first try may have failed because the operator's setting was wrong."""
    if system.default_model and "backend" in system.settings and not system.summaries.exists():
        system.settings |= model_settings()
        system.save(update_fields=["settings"])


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
def note_first_reply(system: System, reply: Reply) -> None:
    """It says which revision of the model this system stands for, and how that was sampled."""
    system.refresh_from_db(from_queryset=System.objects.select_for_update(no_key=True))
    system.settings = {"revision": reply.revision, "sampling": dict(reply.sampling)} | system.settings
    system.save(update_fields=["settings"])


@transaction.atomic
def delete_systems(systems: Sequence[System]) -> Job:
    """A system's answers take their passages with them."""
    job = delete_in_background(systems, why_kept)
    for system in systems:
        if (answers := Summary.with_hidden.filter(system=system).exclude(retrieval=None)).exists():
            hold(system.dataset)
            take_out(Removal(system.dataset_id, Retrieval, answers.values("retrieval")))
    return job


def why_kept(system: System) -> str:
    return "its summaries are being made. Cancel that job first" if active_job(system) else ""


def _reuse(system: System, asked: System) -> None:
    method, wanted = asked.method, asked.settings
    found_later = {"revision", "sampling", *["budget"] * ("budget_rule" in system.settings)}
    chosen = {key: value for key, value in system.settings.items() if key not in found_later}
    if (system.method, chosen) == (method, wanted):
        return
    # A first try that made nothing, say with a misspelt model, should not use up the name.
    if system.method in MADE_HERE and not system.summaries.exists() and not active_job(system):
        system.method, system.settings, system.default_model = method, wanted, asked.default_model
        system.save()
        system.failures.all().delete()
        return
    changed = {key.removesuffix("_rule") for key in chosen | wanted if chosen.get(key) != wanted.get(key)}
    what = " and ".join(sorted(changed)) if system.method == method else "method"
    raise Refusal(
        f"{system.dataset} already has a system named “{system}”, made with a different {what}. "
        "Give this one another name (--name), or delete that system."
    )
