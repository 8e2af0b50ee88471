from django.http import StreamingHttpResponse
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, viewsets
from rest_framework.generics import get_object_or_404
from rest_framework.request import Request
from rest_framework.response import Response

from attribution.verdicts.actions import start_verdicts
from attribution.verdicts.current import count_verdicts
from attribution.verdicts.exports import verdict_table
from attribution.verdicts.options import DatasetVerdictOptions
from common.api import ExportSerializer, table_download
from common.options import serializer_of
from corpus.models import Dataset
from jobs.api import JobSerializer, accepted

VerifySerializer = serializer_of(DatasetVerdictOptions)


class SystemVerdictsSerializer(serializers.Serializer):
    system = serializers.CharField()
    sentences = serializers.IntegerField()
    waiting = serializers.IntegerField(help_text="Sentences with no verdict on the present sources.")
    verdicts = serializers.DictField(child=serializers.IntegerField())
    supported = serializers.FloatField(allow_null=True, help_text="Of the sentences that claim something.")


class VerifierSerializer(serializers.Serializer):
    settings = serializers.DictField(child=serializers.CharField())


class DatasetVerdictsSerializer(serializers.Serializer):
    systems = SystemVerdictsSerializer(many=True)
    automatic_judges = VerifierSerializer(source="verifiers", many=True)


class VerdictViewSet(viewsets.ViewSet):
    @extend_schema(parameters=[ExportSerializer], responses={(200, "text/csv"): OpenApiTypes.STR})
    def download(self, request: Request, name: str) -> StreamingHttpResponse:
        """The dataset's automatic verdicts, as CSV or JSON Lines."""
        dataset = get_object_or_404(Dataset, name=name)
        return table_download(request, verdict_table(dataset), f"{name}-automatic-verdicts")

    @extend_schema(request=VerifySerializer, responses={202: JobSerializer})
    def start(self, request: Request, name: str) -> Response:
        """Check the summary sentences that lack a verdict, after attributing them if need be."""
        dataset = get_object_or_404(Dataset, name=name)
        given = VerifySerializer(data=request.data)
        given.is_valid(raise_exception=True)
        return accepted(start_verdicts(dataset, DatasetVerdictOptions.of(given.validated_data)))

    @extend_schema(responses=DatasetVerdictsSerializer)
    def counts(self, request: Request, name: str) -> Response:
        """How many of each system's sentences have each automatic verdict."""
        return Response(DatasetVerdictsSerializer(count_verdicts(get_object_or_404(Dataset, name=name))).data)


urlpatterns = [
    path("datasets/<str:name>/verdicts/", VerdictViewSet.as_view({"get": "download", "post": "start"})),
    path("datasets/<str:name>/verdicts/counts/", VerdictViewSet.as_view({"get": "counts"})),
]
