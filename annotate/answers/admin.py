from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from annotate.answers.actions import AnswerStudyOptions, study_answers
from common.admin import form_page
from common.options import form_of
from corpus.models import Dataset


def study_of_answers(request: HttpRequest, pk: int) -> HttpResponse:
    def act(data: dict[str, Any]) -> HttpResponse:
        plan = study_answers(dataset, AnswerStudyOptions.of(data))
        (messages.warning if plan.notes else messages.success)(request, plan.message)
        return redirect(plan.study)

    dataset = get_object_or_404(Dataset, pk=pk)
    return form_page(
        request,
        form_of(AnswerStudyOptions),
        act,
        title=f"Blind study of {dataset}",
        button="Start a blind study",
        intro="Judges see the question, a statement and its passages. They see no system and no verdict.",
    )
