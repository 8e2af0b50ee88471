"""The pages on which a coordinator watches a study."""

from django.core.paginator import Paginator
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.urls import reverse

from annotate.actions.crowds import crowd_of
from annotate.admin.forms import ExportForm
from annotate.coverage import Coverage, recent_coverage
from annotate.crowd.seats import free_seats
from annotate.exports import study_download
from annotate.labels import SUPPORT_LABELS
from annotate.models import Crowd, Placement, Study
from annotate.progress import Progress, last_answers, practice_scores, progress_of
from annotate.review import KINDS, items_after
from annotate.shapes import shape_warning
from annotate.supplement import supplement
from annotate.teams import lineups_of
from common.admin import admin_page
from wherefrom.errors import Refusal

PEOPLE_A_PAGE = 50
ITEMS_A_PAGE = 20


def overview(request: HttpRequest, study: Study) -> HttpResponse:
    progress = progress_of(study)
    coverage = recent_coverage(study, progress)
    crowd, excluded = crowd_of(study), supplement().excluded(study)
    colleagues = [row for row in progress.people if not row.person.is_participant]
    busy = [row.person for row in colleagues if row.tally.left]
    page = Paginator(colleagues, PEOPLE_A_PAGE).get_page(request.GET.get("page"))
    times = last_answers(study, [row.person for row in page])
    scores = practice_scores(study)
    placements = Placement.objects.filter(arm__in=study.arms.all())
    sizes = dict(placements.values_list("arm").annotate(size=Count("*")).order_by())
    return admin_page(
        request,
        "admin/annotate/overview.html",
        study.name,
        study=study,
        step=_next_step(study, progress, coverage, crowd),
        crowd=crowd,
        head_count=len(progress.people),
        tally=progress.tally,
        page=page,
        people=[(row, times[row.person.pk], scores.get(row.person.pk)) for row in page],
        overdue=sum(row.is_overdue for row in progress.people),
        excluded=excluded,
        stranded=[person for person in busy if not person.is_active or person.pk in excluded],
        lineups=lineups_of(study),
        arms=[(arm, sizes.get(arm.pk, 0)) for arm in study.arms.order_by("pk")],
        coverage=coverage,
        shape_warning=shape_warning(study),
        running=not study.is_finished,
        judge_url=request.build_absolute_uri(reverse("judge", args=[study.name])),
        export_form=ExportForm(),
    )


def items(request: HttpRequest, study: Study) -> HttpResponse:
    chosen = {name: request.GET.get(name, "") for name in ("arm", "person", "kind")}
    if chosen["kind"] not in KINDS:
        chosen["kind"] = ""
    after = request.GET.get("after", "")
    shown = items_after(study, int(after[:18]) if after.isdecimal() else 0, ITEMS_A_PAGE + 1, **chosen)
    labels = SUPPORT_LABELS[study.task]
    for item in shown:
        for assignment in item.assignments.all():
            for judgment in assignment.judgments.all():
                judgment.support = labels[judgment.support]
    return admin_page(
        request,
        "admin/annotate/items.html",
        study.name,
        study=study,
        items=shown[:ITEMS_A_PAGE],
        last=shown[-2].pk if len(shown) > ITEMS_A_PAGE else None,
        chosen=chosen,
        arms=study.arms.order_by("pk"),
        people=study.batches.values_list("annotator__username", flat=True)
        .order_by("annotator__username")
        .distinct(),
        kinds={kind: label for kind, (label, _) in KINDS.items()},
    )


def export(request: HttpRequest, study: Study) -> HttpResponseBase:
    form = ExportForm(request.GET)
    if not form.is_valid():
        raise Refusal("Choose what to export on the study's page.")
    return study_download(study, **{name: value for name, value in form.cleaned_data.items() if value})


def _next_step(study: Study, progress: Progress, coverage: Coverage, crowd: Crowd | None) -> str:
    if study.is_finished or study.state == Study.State.PAUSED:
        return study.state
    if coverage.missing.keys() - {crowd and crowd.team.name}:
        return "top-up"
    if any(row.tally.left for row in progress.people if not row.person.is_participant):
        return "wait"
    if progress.tally.left or (crowd and free_seats(crowd).exists()):
        return "crowd"
    return "assign" if coverage.unassigned else "finish"
