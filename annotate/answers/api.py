from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import status, views
from rest_framework.generics import get_object_or_404
from rest_framework.request import Request
from rest_framework.response import Response

from annotate.answers.actions import AnswerStudyOptions, study_answers
from annotate.serializers import StudyOutcomeSerializer
from common.options import serializer_of
from corpus.models import Dataset

AnswerStudySerializer = serializer_of(AnswerStudyOptions)


class AnswerStudyView(views.APIView):
    @extend_schema(request=AnswerStudySerializer, responses={201: StudyOutcomeSerializer})
    def post(self, request: Request, name: str) -> Response:
        """Make a blind study of the dataset's answers, and start the automatic verdicts of its items."""
        dataset, given = get_object_or_404(Dataset, name=name), AnswerStudySerializer(data=request.data)
        given.is_valid(raise_exception=True)
        plan = study_answers(dataset, AnswerStudyOptions.of(given.validated_data))
        made = StudyOutcomeSerializer({"message": plan.message, "study": plan.study})
        return Response(made.data, status.HTTP_201_CREATED)


urlpatterns = [path("datasets/<str:name>/comparison/study/", AnswerStudyView.as_view())]
