from django.http import HttpResponse
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import viewsets
from rest_framework.generics import get_object_or_404
from rest_framework.request import Request
from rest_framework.response import Response

from attribution.answers.actions import start_scoring
from attribution.answers.admin import report_download
from attribution.answers.comparing import finished_comparison
from common.options import serializer_of
from corpus.models import Dataset
from jobs.api import JobSerializer, accepted
from wherefrom.evidence.verdicts.choices import VerdictOptions

BASELINE = OpenApiParameter("baseline", description="A system's name. By default, the one imported first.")


class ScoringSerializer(serializer_of(VerdictOptions)):  # type: ignore[misc]
    pass


class AnswerComparisonViewSet(viewsets.ViewSet):
    @extend_schema(request=ScoringSerializer, responses={202: JobSerializer})
    def start(self, request: Request, name: str) -> Response:
        """Score the dataset's answers that lack a score by this judge."""
        dataset, given = get_object_or_404(Dataset, name=name), ScoringSerializer(data=request.data)
        given.is_valid(raise_exception=True)
        return accepted(start_scoring(dataset, VerdictOptions.of(given.validated_data)))

    @extend_schema(parameters=[BASELINE], responses=OpenApiTypes.OBJECT)
    def figures(self, request: Request, name: str) -> Response:
        """The systems whose answers are all scored, as `wherefrom compare --json` prints them."""
        dataset = get_object_or_404(Dataset, name=name)
        return Response(finished_comparison(dataset, request.query_params.get("baseline", "")).as_json())

    @extend_schema(parameters=[BASELINE], responses={(200, "text/html"): OpenApiTypes.STR})
    def report(self, request: Request, name: str) -> HttpResponse:
        """The comparison with the worst answers, as one HTML file."""
        return report_download(
            get_object_or_404(Dataset, name=name), request.query_params.get("baseline", "")
        )


urlpatterns = [
    path(
        "datasets/<str:name>/comparison/",
        AnswerComparisonViewSet.as_view({"get": "figures", "post": "start"}),
    ),
    path("datasets/<str:name>/comparison/report/", AnswerComparisonViewSet.as_view({"get": "report"})),
]
