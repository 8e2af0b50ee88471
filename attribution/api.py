from typing import Any

from django.db.models import QuerySet
from django.http import StreamingHttpResponse
from django.urls import include, path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import mixins, parsers, serializers, status, viewsets
from rest_framework.generics import get_object_or_404
from rest_framework.request import Request
from rest_framework.response import Response

from attribution.actions import delete_runs, start_attribution
from attribution.exports import citation_table
from attribution.importing import CITATIONS, CitationOptions
from attribution.models import Run
from attribution.runs import figures_by_system
from common.api import ExportSerializer, validated
from common.exports import download
from common.names import find
from common.options import serializer_of
from corpus.importing.api import OneFileSerializer, import_file
from corpus.models import Dataset
from jobs.api import JobSerializer, accepted
from jobs.models import Job
from wherefrom.evidence.recipes import RunOptions
from wherefrom.models.hub import check_hub_name
from wherefrom.text.names import NAME_LENGTH


class RunSerializer(serializers.ModelSerializer):
    class Meta:
        model = Run
        fields = ["name", "method", "settings", "created_at"]


class RunFiguresSerializer(serializers.Serializer):
    system = serializers.CharField()
    sentences = serializers.IntegerField()
    attributed = serializers.IntegerField()
    cited_per_sentence = serializers.FloatField(allow_null=True)
    weak = serializers.IntegerField(help_text="Summary sentences with weak support.")
    summac = serializers.FloatField(allow_null=True, help_text="The mean over the system's summaries.")


class RunDetailSerializer(RunSerializer):
    systems = serializers.SerializerMethodField()

    class Meta(RunSerializer.Meta):
        fields = [*RunSerializer.Meta.fields, "systems"]

    @extend_schema_field(RunFiguresSerializer(many=True))
    def get_systems(self, run: Run) -> Any:
        return RunFiguresSerializer(figures_by_system(run), many=True).data


class AttributeSerializer(serializer_of(RunOptions)):  # type: ignore[misc]
    def validate_model(self, name: str) -> str:
        return name and check_hub_name(name)


class CitationUploadSerializer(serializer_of(CitationOptions, "name", "only_run"), OneFileSerializer):  # type: ignore[misc]
    pass


class CitationExportSerializer(ExportSerializer):
    run = serializers.CharField(max_length=NAME_LENGTH, required=False, help_text="Default: every run.")


class RunViewSet(mixins.DestroyModelMixin, viewsets.ReadOnlyModelViewSet):
    """A run is a set of citations made one way."""

    queryset = Run.objects.order_by("pk")
    lookup_field = "name"
    lookup_url_kwarg = "run"

    def get_serializer_class(self) -> type[serializers.BaseSerializer]:
        return RunSerializer if self.action == "list" else RunDetailSerializer

    def filter_queryset(self, queryset: QuerySet[Any]) -> QuerySet[Any]:
        return queryset.filter(dataset=get_object_or_404(Dataset, name=self.kwargs["name"]))

    @extend_schema(request=AttributeSerializer, responses={202: JobSerializer})
    def create(self, request: Request, name: str) -> Response:
        """Start a run. The same settings again add the summaries that it lacks."""
        dataset = get_object_or_404(Dataset, name=name)
        return accepted(start_attribution(dataset, **validated(AttributeSerializer(data=request.data))))

    def perform_destroy(self, instance: Run) -> None:
        delete_runs([instance])


class CitationViewSet(viewsets.ViewSet):
    parser_classes = [parsers.MultiPartParser]

    @extend_schema(parameters=[CitationExportSerializer], responses={(200, "text/csv"): OpenApiTypes.STR})
    def download(self, request: Request, name: str) -> StreamingHttpResponse:
        """The dataset's citations, as CSV or JSON Lines."""
        dataset = get_object_or_404(Dataset, name=name)
        chosen = validated(CitationExportSerializer(data=request.query_params))
        run = find(dataset.runs.all(), chosen["run"]) if "run" in chosen else None
        return download(
            citation_table(dataset, run), f"{name}-citations", chosen["format"], raw=chosen["raw"]
        )

    @extend_schema(request=CitationUploadSerializer, responses={201: RunDetailSerializer, 202: JobSerializer})
    def upload(self, request: Request, name: str) -> Response:
        """Make a run from citations that were made elsewhere, laid out like the download."""
        dataset = get_object_or_404(Dataset, name=name)
        given = validated(CitationUploadSerializer(data=request.data))

        def answer(job: Job) -> Response:
            run = find(dataset.runs.all(), job.result["run"])
            return Response(RunDetailSerializer(run).data, status=status.HTTP_201_CREATED)

        return import_file(CITATIONS, given, CitationOptions.given(given | {"dataset": name}), answer)


urlpatterns = [
    path("", include("attribution.verdicts.api")),
    path("", include("attribution.answers.api")),
    path("datasets/<str:name>/runs/", RunViewSet.as_view({"get": "list", "post": "create"})),
    path("datasets/<str:name>/runs/<str:run>/", RunViewSet.as_view({"get": "retrieve", "delete": "destroy"})),
    path("datasets/<str:name>/citations/", CitationViewSet.as_view({"get": "download", "post": "upload"})),
]
