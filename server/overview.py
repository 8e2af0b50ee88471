"""The coordinator's first page: the whole path, where they stand on it, and what is under way."""

from typing import NamedTuple

from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from accounts.models import Role, User
from annotate.models import Judgment, Study
from annotate.progress import study_tallies
from attribution.models import Citation, Run
from common.admin import admin_page
from corpus.actions import sized_datasets
from jobs.models import ACTIVE, Job
from summaries.models import Summary, listed_systems

SHOWN = 6


class Stage(NamedTuple):
    title: str
    about: str
    button: str
    url: str
    done: bool


def overview(request: HttpRequest) -> HttpResponse:
    studies = list(Study.objects.exclude(state=Study.State.ARCHIVED).order_by("-pk")[:SHOWN])
    tallies = study_tallies(studies)
    stages = _stages()
    return admin_page(
        request,
        "admin/overview.html",
        "Your desk",
        stages=stages,
        next_stage=next((stage for stage in stages if not stage.done), None),
        studies=[(study, tallies[study.pk]) for study in studies],
        datasets=sized_datasets().order_by("-pk")[:SHOWN],
        jobs=Job.objects.filter(state__in=ACTIVE)[:SHOWN],
    )


def _stages() -> list[Stage]:
    return [
        Stage(
            "Documents",
            "Folders, PDFs, Word files, spreadsheets or JSON Lines.",
            "Upload",
            reverse("admin:corpus_upload"),
            sized_datasets().exists(),
        ),
        Stage(
            "Summaries",
            "Extractive, abstractive or hybrid. Or upload your own.",
            "Summarize",
            reverse("admin:summaries_summarize"),
            Summary.objects.filter(system__in=listed_systems()).exists(),
        ),
        Stage(
            "Citations",
            "Link each summary sentence to its source sentences.",
            "Attribute",
            reverse("admin:attribution_attribute"),
            Citation.objects.filter(run__in=Run.objects.filter(dataset__published=True)).exists(),
        ),
        Stage(
            "Analysts",
            "Each gets a single-use link. No mail server is needed.",
            "Invite",
            reverse("admin:accounts_user_invite"),
            User.objects.filter(role=Role.ANALYST, is_active=True).exists(),
        ),
        Stage(
            "Study",
            "Sample sentences and assign them for blind judging.",
            "Create a study",
            reverse("admin:annotate_study_create"),
            Study.objects.exists(),
        ),
        Stage(
            "Results",
            "Rates with intervals, agreement, a report and CSV.",
            "See results",
            reverse("results"),
            Judgment.objects.filter(assignment__study__published=True).exists(),
        ),
    ]
