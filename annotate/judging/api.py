"""The analyst's API. It reaches the caller's own assignments and no others, whatever their role."""

from typing import Any

from django.core.exceptions import PermissionDenied
from django.db.models import Prefetch
from django.urls import include, path
from drf_spectacular.utils import extend_schema
from rest_framework import generics, permissions
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.access import person
from annotate.guidelines.api import GuidelineSerializer
from annotate.judging import answers, work
from annotate.judging import serializers as shapes
from annotate.models import Assignment, Judgment, Study
from common.api import validated


class Own(generics.GenericAPIView):
    permission_classes = [permissions.IsAuthenticated]

    def study(self) -> Study:
        return work.own_study(person(self.request), self.kwargs["name"])

    def assignment(self) -> Assignment:
        return work.own_assignment(person(self.request), self.kwargs["token"])

    def check_open(self, study: Study) -> None:
        obstacle = work.obstacle(person(self.request), study)
        if obstacle == "practice":
            raise PermissionDenied("Pass this study's practice round in the browser first.")
        if obstacle:
            raise PermissionDenied(f"This study is {obstacle}, so it gives out no items.")

    def page_of(self, rows: Any) -> Response:
        return self.get_paginated_response(self.get_serializer(self.paginate_queryset(rows), many=True).data)


class MyStudies(Own):
    serializer_class = shapes.MyStudySerializer

    @extend_schema(responses=serializer_class(many=True))
    def get(self, request: Request) -> Response:
        """The studies in which you have work, with your batches."""
        return self.page_of(work.work_of(person(request)))


class MyGuidelines(Own):
    serializer_class = GuidelineSerializer

    def get(self, request: Request, name: str) -> Response:
        """The guidelines that this study follows."""
        return Response(self.get_serializer(self.study().guideline).data)


class MyAssignments(Own):
    serializer_class = shapes.MyAssignmentSerializer

    @extend_schema(parameters=[shapes.MyAssignmentFilter], responses=serializer_class(many=True))
    def get(self, request: Request, name: str) -> Response:
        """Your items in this study, in order."""
        study = self.study()
        self.check_open(study)
        wanted = validated(shapes.MyAssignmentFilter(data=request.query_params))
        mine = work.own_items(person(request), study).exclude(state=Assignment.State.WITHDRAWN)
        judgments = Prefetch("judgments", Judgment.objects.order_by("revision"))
        return self.page_of(mine.filter(**wanted).prefetch_related(judgments))


class MyAssignment(Own):
    serializer_class = shapes.MyAssignmentSerializer

    def get(self, request: Request, token: str) -> Response:
        """One of your items, with every answer that you have given to it."""
        assignment = self.assignment()
        self.check_open(assignment.study)
        return Response(self.get_serializer(assignment).data)


class MyAnswer(Own):
    serializer_class = shapes.MyAnswerSerializer

    @extend_schema(responses=shapes.MyJudgmentSerializer)
    def post(self, request: Request, token: str) -> Response:
        """Answer an item, or change your answer. An answer with the status `late` is kept but not counted."""
        answer = answers.Answer(**validated(self.get_serializer(data=request.data)))
        return Response(
            shapes.MyJudgmentSerializer(answers.record_answer(person(request), token, answer)).data
        )


class MySkip(Own):
    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, token: str) -> Response:
        """Leave an unanswered item until the end."""
        answers.skip(person(request), token)
        return Response(status=204)


urlpatterns = [
    path("my/studies/", MyStudies.as_view()),
    path("my/studies/<str:name>/guidelines/", MyGuidelines.as_view()),
    path("my/studies/<str:name>/assignments/", MyAssignments.as_view()),
    path("my/assignments/<str:token>/", MyAssignment.as_view()),
    path("my/assignments/<str:token>/answer/", MyAnswer.as_view()),
    path("my/assignments/<str:token>/skip/", MySkip.as_view()),
    path("", include("annotate.guidelines.api")),
]
