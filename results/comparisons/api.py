"""Comparisons, the paper's design and the reduction experiment, for coordinators."""

from django.http import Http404, HttpResponse
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import mixins, routers, serializers, status, viewsets
from rest_framework.decorators import action
from rest_framework.generics import get_object_or_404
from rest_framework.request import Request
from rest_framework.response import Response

from common.api import validated
from common.deletion import delete_rows
from common.options import serializer_of
from corpus.models import Dataset
from jobs.api import JobSerializer, accepted
from results.comparisons import actions, exports, layouts
from results.comparisons.curves import system_curves
from results.comparisons.design import PaperOptions, start_design
from results.comparisons.gathering import Gathered
from results.comparisons.models import StudyComparison
from results.comparisons.reducing import ReductionOptions, start_reduction
from results.findings import Scope
from results.output.formats import as_records
from wherefrom.text.names import NAME_LENGTH

BY = OpenApiParameter("by", str, enum=["judgment", "majority"], description="What the rates count.")
MODEL = OpenApiParameter("model", str, description="By default, the one that was last used.")
FILE_REPLY = {(200, "*/*"): OpenApiTypes.BINARY}


class ComparedStudiesSerializer(serializers.Serializer):
    studies = serializers.ListField(
        child=serializers.CharField(),
        source="members",
        help_text="Each is STUDY, or STUDY:LABEL to say what the tables call its dataset.",
    )


class StudyComparisonSerializer(ComparedStudiesSerializer):
    name = serializers.CharField(max_length=NAME_LENGTH)
    created_at = serializers.DateTimeField(read_only=True)


class PaperSerializer(serializer_of(PaperOptions)):  # type: ignore[misc]
    pass


class ReductionSerializer(serializer_of(ReductionOptions)):  # type: ignore[misc]
    pass


class ComparisonViewSet(mixins.DestroyModelMixin, viewsets.ReadOnlyModelViewSet):
    """A comparison puts studies of several datasets into the paper's tables."""

    queryset = StudyComparison.objects.order_by("pk")
    serializer_class = StudyComparisonSerializer
    lookup_field = "name"
    lookup_value_regex = "[^/]+"

    def create(self, request: Request) -> Response:
        given = validated(StudyComparisonSerializer(data=request.data))
        made = actions.create_comparison(given["name"], actions.find_studies(given["members"]))
        return Response(StudyComparisonSerializer(made).data, status=status.HTTP_201_CREATED)

    @extend_schema(request=ComparedStudiesSerializer)
    def update(self, request: Request, name: str) -> Response:
        """Replace its studies."""
        found, given = self.get_object(), validated(ComparedStudiesSerializer(data=request.data))
        actions.set_studies(found, actions.find_studies(given["members"]))
        return Response(StudyComparisonSerializer(found).data)

    def perform_destroy(self, instance: StudyComparison) -> None:
        delete_rows([instance])

    @extend_schema(parameters=[BY], responses=OpenApiTypes.OBJECT)
    @action(detail=True)
    def results(self, request: Request, name: str) -> Response:
        """The rows of every layout, as `wherefrom paper show --json` prints them."""
        return Response(exports.comparison_figures(self._gathered())._asdict())

    @extend_schema(
        operation_id="comparisons_results_file",
        parameters=[BY, OpenApiParameter("file", str, OpenApiParameter.PATH, enum=exports.FILES)],
        responses=FILE_REPLY,
    )
    @action(detail=True, url_path="results/(?P<file>[^/]+)")
    def file(self, request: Request, name: str, file: str) -> HttpResponse:
        """The report, a table or a chart."""
        if file not in exports.FILES:
            raise Http404
        return exports.comparison_file(file, self._gathered()).response()

    def _gathered(self) -> Gathered:
        return Gathered(self.get_object(), by_majority=Scope.of(self.request.query_params).by_majority)


class PaperViewSet(viewsets.ViewSet):
    @extend_schema(request=PaperSerializer, responses={202: JobSerializer})
    def design(self, request: Request, name: str) -> Response:
        """Set up the paper's design. The job is the last of a chain, and its result names the studies."""
        dataset = get_object_or_404(Dataset, name=name)
        return accepted(start_design(dataset, PaperOptions.of(validated(PaperSerializer(data=request.data)))))

    @extend_schema(request=ReductionSerializer, responses={202: JobSerializer})
    def reduce(self, request: Request, name: str) -> Response:
        """Run the reduction experiment on the summaries that it lacks."""
        dataset, given = (
            get_object_or_404(Dataset, name=name),
            validated(ReductionSerializer(data=request.data)),
        )
        return accepted(start_reduction(dataset, ReductionOptions.of(given)))

    @extend_schema(parameters=[MODEL], responses=OpenApiTypes.OBJECT)
    def reduction(self, request: Request, name: str) -> Response:
        """The experiment's figures for each system."""
        curves = system_curves(
            get_object_or_404(Dataset, name=name), model=request.query_params.get("model", "")
        )
        return Response({"systems": as_records(layouts.reduction(curves).data)})

    @extend_schema(
        operation_id="datasets_reduction_file",
        parameters=[
            MODEL,
            OpenApiParameter("file", str, OpenApiParameter.PATH, enum=exports.REDUCTION_FILES),
        ],
        responses=FILE_REPLY,
    )
    def file(self, request: Request, name: str, file: str) -> HttpResponse:
        """The experiment's table or chart."""
        if file not in exports.REDUCTION_FILES:
            raise Http404
        dataset = get_object_or_404(Dataset, name=name)
        return exports.reduction_file(file, dataset, request.query_params.get("model", "")).response()


router = routers.SimpleRouter()
router.register("comparisons", ComparisonViewSet, "comparisons")
urlpatterns = [
    *router.urls,
    path("datasets/<str:name>/paper/", PaperViewSet.as_view({"post": "design"})),
    path("datasets/<str:name>/reduction/", PaperViewSet.as_view({"get": "reduction", "post": "reduce"})),
    path("datasets/<str:name>/reduction/<str:file>/", PaperViewSet.as_view({"get": "file"})),
]
