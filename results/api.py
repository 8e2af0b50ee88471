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
from results import actions
from results.coding import CODES, NOTE_LENGTH, TAGS
from results.figures import plain
from results.findings import Findings, Scope, find_results
from results.output.files import FILES, make_file
from results.queues import Queue, adjudication_queue, cases, coding_queue, item_to_work_on

SCOPE = [
    OpenApiParameter(
        "without", str, many=True, explode=True, description="See what would change without this person."
    ),
    OpenApiParameter("group", str, description="Count only this annotator group."),
    OpenApiParameter(
        "by", str, enum=["judgment", "majority"], description="What differences and files count."
    ),
]
ITEM = OpenApiParameter("item", int, OpenApiParameter.PATH, description="An `id` from the queue.")
PERSON = OpenApiParameter("annotator", str, OpenApiParameter.PATH)


class CodingSerializer(serializers.Serializer):
    codes = serializers.ListField(child=serializers.CharField(), help_text=", ".join(CODES))
    tags = serializers.ListField(child=serializers.CharField(), required=False, help_text=", ".join(TAGS))
    evals = serializers.ListField(child=serializers.IntegerField(min_value=1), required=False)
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
    refute = serializers.BooleanField(allow_null=True, help_text="Null if the question was not asked.")
    refuting = serializers.ListField(child=serializers.IntegerField())
    comment = serializers.CharField()
    coding = CodingSerializer(allow_null=True)
    lapsed_coding = CodingSerializer(allow_null=True, help_text="Given before the answer was revised.")


class CaseSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    item = serializers.CharField()
    question = serializers.CharField()
    summary = serializers.CharField()
    evals = serializers.ListField(child=serializers.CharField())
    context_before = serializers.CharField()
    context_after = serializers.CharField()
    answers = CaseAnswerSerializer(many=True)
    decision = DecisionSerializer(allow_null=True)
    lapsed_decision = DecisionSerializer(allow_null=True, help_text="Made before the answers changed.")


class ExclusionSerializer(serializers.Serializer):
    name = serializers.CharField(read_only=True)
    reason = serializers.CharField(max_length=NOTE_LENGTH)


class ResultsViewSet(viewsets.GenericViewSet):
    queryset = Study.objects.all()
    serializer_class = CaseSerializer
    lookup_field = "name"
    lookup_value_regex = "[^/]+"

    @extend_schema(parameters=SCOPE, responses=OpenApiTypes.OBJECT)
    @action(detail=True)
    def results(self, request: Request, name: str) -> Response:
        """Every figure, as `wherefrom results --json` prints it."""
        return Response(self._findings().as_json())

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
        return make_file(file, [self._findings()]).response()

    @extend_schema(parameters=SCOPE[:2], responses=CaseSerializer(many=True))
    @action(detail=True)
    def refutations(self, request: Request, name: str) -> Response:
        """Items that someone marked as refuted, with their codes."""
        return self._listed(coding_queue(self._findings()))

    @extend_schema(parameters=[ITEM], request=CodingSerializer)
    @action(detail=True, methods=["put"], url_path="refutations/(?P<item>[0-9]{1,18})")
    def code(self, request: Request, name: str, item: str) -> Response:
        """Code an item's refutations."""
        found, given = item_to_work_on(name, int(item)), CodingSerializer(data=request.data)
        given.is_valid(raise_exception=True)
        actions.code_refutations(found, **given.validated_data)
        return Response(plain(cases([found.pk])[0]))

    @extend_schema(parameters=[ITEM], responses={204: None})
    @code.mapping.delete
    def withdraw_codes(self, request: Request, name: str, item: str) -> Response:
        """Withdraw an item's codes."""
        actions.withdraw_codes(item_to_work_on(name, int(item)))
        return Response(status=204)

    @extend_schema(parameters=SCOPE[:2], responses=CaseSerializer(many=True))
    @action(detail=True)
    def disagreements(self, request: Request, name: str) -> Response:
        """Items on which people differ, worst first."""
        return self._listed(adjudication_queue(self._findings()))

    @extend_schema(parameters=[ITEM], request=DecisionSerializer)
    @action(detail=True, methods=["put"], url_path="disagreements/(?P<item>[0-9]{1,18})")
    def decide(self, request: Request, name: str, item: str) -> Response:
        """Decide an item's label."""
        found, given = item_to_work_on(name, int(item)), DecisionSerializer(data=request.data)
        given.is_valid(raise_exception=True)
        actions.adjudicate(found, person(request), **given.validated_data)
        return Response(plain(cases([found.pk])[0]))

    @extend_schema(parameters=[ITEM], responses={204: None})
    @decide.mapping.delete
    def withdraw_decision(self, request: Request, name: str, item: str) -> Response:
        """Withdraw the decision on an item."""
        actions.withdraw_decision(item_to_work_on(name, int(item)))
        return Response(status=204)

    @extend_schema(parameters=[PERSON], request=ExclusionSerializer, responses=ExclusionSerializer)
    @action(detail=True, methods=["put"], url_path="exclusions/(?P<annotator>[^/]+)")
    def exclude(self, request: Request, name: str, annotator: str) -> Response:
        """Leave a person out of every figure, file and queue. `results/` lists them under `excluded`."""
        study, given = self.get_object(), ExclusionSerializer(data=request.data)
        given.is_valid(raise_exception=True)
        stored = actions.exclude(study, annotator, given.validated_data["reason"], person(request))
        return Response({"name": annotator, "reason": stored.reason})

    @extend_schema(parameters=[PERSON], responses={204: None})
    @exclude.mapping.delete
    def withdraw_exclusion(self, request: Request, name: str, annotator: str) -> Response:
        """Count an excluded person again."""
        actions.withdraw_exclusion(self.get_object(), annotator)
        return Response(status=204)

    def _findings(self) -> Findings:
        return find_results(self.get_object(), Scope.of(self.request.query_params))

    def _listed(self, queue: Queue) -> Response:
        return self.get_paginated_response(plain(cases(self.paginate_queryset(queue.items) or [])))


router = routers.SimpleRouter()
router.register("studies", ResultsViewSet, "results")
urlpatterns = router.urls
