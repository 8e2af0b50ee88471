"""Results, their files and the two queues, for coordinators."""

from django.http import Http404, HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import routers, serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.access import person
from annotate.models import Study
from results.actions import adjudicate, code_refutations
from results.coding import CODES, NOTE_LENGTH, TAGS
from results.findings import Scope, find_results
from results.output.files import FILES, make_file
from results.queues import Queue, adjudication_queue, cases, coding_queue, item_to_work_on

SCOPE = [
    OpenApiParameter("without", str, many=True, explode=True, description="Leave this person out."),
    OpenApiParameter("group", str, description="Count only this annotator group."),
    OpenApiParameter(
        "by", str, enum=["judgment", "majority"], description="What differences and files count."
    ),
]
ITEM = OpenApiParameter("item", int, OpenApiParameter.PATH, description="An `id` from the queue.")


class CodingSerializer(serializers.Serializer):
    codes = serializers.ListField(child=serializers.CharField(), help_text=", ".join(CODES))
    tags = serializers.ListField(child=serializers.CharField(), required=False, help_text=", ".join(TAGS))
    evals = serializers.ListField(child=serializers.IntegerField(min_value=1, max_value=3), required=False)
    note = serializers.CharField(max_length=NOTE_LENGTH, allow_blank=True, required=False)
    annotators = serializers.ListField(
        child=serializers.CharField(), required=False, help_text="By default, all who marked a refutation."
    )


class DecisionSerializer(serializers.Serializer):
    support = serializers.CharField()
    refute = serializers.BooleanField()
    note = serializers.CharField(max_length=NOTE_LENGTH, allow_blank=True, required=False)
    decided_by = serializers.CharField(read_only=True)


class CaseAnswerSerializer(serializers.Serializer):
    annotator = serializers.CharField()
    group = serializers.CharField()
    support = serializers.CharField()
    refute = serializers.BooleanField()
    refuting = serializers.ListField(child=serializers.IntegerField())
    comment = serializers.CharField()
    coding = CodingSerializer(allow_null=True)


class CaseSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    item = serializers.CharField()
    summary = serializers.CharField()
    evals = serializers.ListField(child=serializers.CharField())
    context_before = serializers.CharField()
    context_after = serializers.CharField()
    answers = CaseAnswerSerializer(many=True)
    decision = DecisionSerializer(allow_null=True)


class ResultsViewSet(viewsets.GenericViewSet):
    queryset = Study.objects.all()
    serializer_class = CaseSerializer
    lookup_field = "name"
    lookup_value_regex = "[^/]+"

    @extend_schema(parameters=SCOPE, responses=OpenApiTypes.OBJECT)
    @action(detail=True)
    def results(self, request: Request, name: str) -> Response:
        """Every figure, as `wherefrom results --json` prints it."""
        return Response(find_results(self.get_object(), Scope.of(request.query_params)).as_json())

    @extend_schema(
        operation_id="studies_results_file",
        parameters=[*SCOPE, OpenApiParameter("file", str, OpenApiParameter.PATH, enum=FILES)],
        responses={(200, "*/*"): OpenApiTypes.BINARY},
    )
    @action(detail=True, url_path="results/(?P<file>[^/]+)")
    def file(self, request: Request, name: str, file: str) -> HttpResponse:
        """The report, the labels, a table or a chart."""
        if file not in FILES:
            raise Http404
        return make_file(file, [find_results(self.get_object(), Scope.of(request.query_params))]).response()

    @extend_schema(responses=CaseSerializer(many=True))
    @action(detail=True)
    def refutations(self, request: Request, name: str) -> Response:
        """Items that someone marked as refuted, with their codes."""
        return self._listed(coding_queue(self.get_object()))

    @extend_schema(parameters=[ITEM], request=CodingSerializer)
    @action(detail=True, methods=["put"], url_path="refutations/(?P<item>[0-9]{1,18})")
    def code(self, request: Request, name: str, item: str) -> Response:
        """Code an item's refutations."""
        found, given = item_to_work_on(name, int(item)), CodingSerializer(data=request.data)
        given.is_valid(raise_exception=True)
        code_refutations(found, **given.validated_data)
        return Response(cases([found.pk])[0])

    @extend_schema(responses=CaseSerializer(many=True))
    @action(detail=True)
    def disagreements(self, request: Request, name: str) -> Response:
        """Items on which people differ, worst first."""
        return self._listed(adjudication_queue(self.get_object()))

    @extend_schema(parameters=[ITEM], request=DecisionSerializer)
    @action(detail=True, methods=["put"], url_path="disagreements/(?P<item>[0-9]{1,18})")
    def decide(self, request: Request, name: str, item: str) -> Response:
        """Decide an item's label."""
        found, given = item_to_work_on(name, int(item)), DecisionSerializer(data=request.data)
        given.is_valid(raise_exception=True)
        adjudicate(found, person(request), **given.validated_data)
        return Response(cases([found.pk])[0])

    def _listed(self, queue: Queue) -> Response:
        return self.get_paginated_response(cases(self.paginate_queryset(queue.items) or []))


router = routers.SimpleRouter()
router.register("studies", ResultsViewSet, "results")
urlpatterns = router.urls
