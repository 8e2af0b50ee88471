"""The two ways to start a study."""

from django.contrib import messages
from django.db.models import Exists, OuterRef
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from annotate.actions.staging import free_study_name
from annotate.actions.studies import StudyPlan, plan_study, save_plan
from annotate.admin.forms import CreateForm, ImportForm
from annotate.importing import JUDGMENTS
from annotate.labels import Task
from annotate.options import SampleOptions, StudyOptions
from annotate.planning import SECONDS_AN_ITEM, offers
from annotate.sampling import possible_arms
from attribution.models import Run
from common.admin import admin_page
from corpus.importing.pages import UploadPage
from corpus.models import Dataset
from wherefrom.errors import Refusal
from wherefrom.stats.planning import LEAN, PAPER

UPLOAD = UploadPage(JUDGMENTS, ImportForm, "Import a study", "admin/annotate/import.html")


def create(request: HttpRequest) -> HttpResponse:
    runs = Run.objects.filter(dataset=OuterRef("pk"))
    datasets = list(Dataset.objects.annotate(attributed=Exists(runs)))
    chosen = [dataset for dataset in datasets if request.GET.get("dataset", "") in ("", str(dataset.pk))]
    if len(chosen) != 1:
        return admin_page(request, "admin/annotate/datasets.html", "New study", datasets=datasets)
    dataset = chosen[0]
    arms = possible_arms(dataset)
    posted = request.POST.copy()
    # A button of the planner fills in its design, and asks for the preview.
    if "design" in posted:
        posted["lean"], _, posted["sample"] = request.POST["design"].partition(" ")
        posted["preview"] = ""
    form = CreateForm(free_study_name(dataset), arms, posted or None)
    plan = None
    try:
        if arms and not form.is_bound:
            plan = plan_study(str(form.initial["name"]), dataset, Task.TWO, arms)
        elif form.is_valid():
            options = StudyOptions.given(form.cleaned_data) | SampleOptions.given(form.cleaned_data)
            plan = plan_study(dataset=dataset, **options)
            plan.study.lean = form.cleaned_data["lean"]
            # The button that answers the question carries it, so a changed design is asked about anew.
            if "preview" not in posted and plan.shape_warning in ("", request.POST.get("despite")):
                study = save_plan(plan)
                (messages.warning if plan.notes else messages.success)(request, plan.message)
                return redirect(study)
    except Refusal as refusal:
        # The suggestion, every arm at once, may be impossible. That is no fault of the coordinator's.
        if form.is_bound:
            form.add_error(None, str(refusal))
    budget = form.cleaned_data.get("budget") if form.is_bound else None
    page = {
        "offers": plan and offers(plan.sample, plan.study.task, plan.study.gap, budget),
        "form": form,
        "dataset": dataset,
        "arms": arms,
        "plan": plan,
        "workload": plan and _workload(plan),
    }
    return admin_page(request, "admin/annotate/create.html", f"New study of {dataset}", **page)


def _workload(plan: StudyPlan) -> dict[str, int]:
    design, seconds = LEAN if plan.study.lean else PAPER, SECONDS_AN_ITEM[Task(plan.study.task)]
    judgments = design.judgments(len(plan.sample.items))
    return {
        "overlap": design.overlap,
        "judgments": judgments,
        "seconds": seconds,
        "minutes": -(-judgments * seconds // 60),
    }
