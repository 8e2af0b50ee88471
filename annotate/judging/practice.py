"""The optional practice round: the guideline's examples, one at a time, each explained at once."""

from random import Random

from django.contrib.auth.decorators import login_required
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache

from accounts.access import person
from accounts.models import User
from annotate.actions.joining import keeps_items, note_practice
from annotate.guidelines.examples import Example, examples_of
from annotate.judging import work
from annotate.judging.answers import check_labels
from annotate.judging.forms import UNANSWERED, choices, whole_number
from annotate.judging.showing import passage
from annotate.labels import SUPPORT_LABELS
from annotate.models import PracticeRound, Study
from wherefrom.errors import Refusal


def latest_round(user: User, study: Study) -> PracticeRound | None:
    return study.practice_rounds.filter(annotator=user).select_related("guideline").order_by("number").last()


def start_round(user: User, study: Study) -> PracticeRound:
    """Go on with an unfinished round, or begin a new one."""
    latest = latest_round(user, study)
    if latest and latest.score is None:
        return latest
    number = latest.number + 1 if latest else 1
    defaults = {"guideline": study.guideline}
    return study.practice_rounds.get_or_create(annotator=user, number=number, defaults=defaults)[0]


def examples_in(practice: PracticeRound) -> list[Example]:
    """Shuffled, since the guideline lists them by answer."""
    examples = examples_of(practice.guideline)
    Random(practice.pk).shuffle(examples)
    return examples


@transaction.atomic
def answer_example(practice: PracticeRound, step: int | None, support: str, refute: str) -> None:
    """Only the first answer to each example counts, since its explanation gives the answer away."""
    check_labels(practice.guideline.task, support, refute)
    practice.refresh_from_db(from_queryset=PracticeRound.objects.select_for_update())
    if practice.score is not None or step != len(practice.answers):
        return
    practice.answers.append([support, refute])
    examples = examples_in(practice)
    if len(practice.answers) == len(examples):
        right = sum(
            example.accepts(*given) for example, given in zip(examples, practice.answers, strict=True)
        )
        practice.score = 100 * right // len(examples)
        practice.passed = practice.score >= practice.study.pass_mark
    practice.save()


@never_cache
@login_required
def practise(request: HttpRequest, name: str) -> HttpResponse:
    user = person(request)
    study = work.own_study(user, name)
    if not study.practice or study.state != Study.State.OPEN:
        return redirect("judge", name)
    if user.is_participant and not keeps_items(user.participant):
        return redirect("participation")
    if "start" in request.POST:
        start_round(user, study)
        return redirect("practice", name)
    practice = latest_round(user, study)
    if practice and request.method == "POST":
        step = whole_number(request.POST.get("step", ""))
        try:
            answer_example(practice, step, request.POST.get("support", ""), request.POST.get("refute", ""))
        except Refusal as refusal:
            return _example_page(request, practice, step, str(refusal))
        if user.is_participant:
            note_practice(user.participant)
        return redirect(f"{reverse('practice', args=[name])}?step={step}")
    if practice and (practice.score is None or "step" in request.GET):
        return _example_page(request, practice, whole_number(request.GET.get("step", "")))
    context = {"study": study, "practice": practice, "obstacle": work.obstacle(user, study)}
    return render(request, "judging/practice_result.html", context)


def _example_page(
    request: HttpRequest, practice: PracticeRound, step: int | None, error: str = ""
) -> HttpResponse:
    """An answered example with its explanation, or else the first that is unanswered."""
    examples, study = examples_in(practice), practice.study
    if step is None or step >= len(practice.answers):
        step = min(len(practice.answers), len(examples) - 1)
    example = examples[step]
    context = {
        "study": study,
        "step": step,
        "total": len(examples),
        "passage": passage(example, highlighted=study.highlight),
        "choices": choices(study),
        "answer": UNANSWERED,
        "error": error,
    }
    if step < len(practice.answers):
        support, refute = practice.answers[step]
        context |= {
            "example": example,
            "right": example.accepts(support, refute),
            "given": f"{SUPPORT_LABELS[study.task][support]}, refute {refute}",
            "expected": example.verdict(study.task),
        }
    return render(request, "judging/practice.html", context, status=400 if error else 200)
