from typing import Any

from django.db.models import QuerySet
from django.http import StreamingHttpResponse
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_view
from rest_framework import mixins, routers, serializers, viewsets
from rest_framework.decorators import action, api_view
from rest_framework.generics import get_object_or_404
from rest_framework.request import Request
from rest_framework.response import Response

from common.api import ExportSerializer, table_download
from common.options import serializer_of
from corpus.models import Dataset, Document
from corpus.removal import delete_from_dataset
from jobs.api import JobSerializer, accepted
from summaries import actions, provenance
from summaries.exports import summary_table
from summaries.models import Summary, System, counted_systems
from summaries.references import reference_system
from summaries.scoring.table import content_table
from summaries.scoring.tasks import update_scores
from wherefrom.text.sources import Source

SummarizeSerializer = serializer_of(actions.SystemOptions)


class SystemSerializer(serializers.ModelSerializer):
    method = serializers.CharField(help_text="extractive, abstractive, hybrid or imported")
    summaries = serializers.IntegerField(source="summary_count")

    class Meta:
        model = System
        fields = ["name", "method", "settings", "summaries", "created_at"]


class SystemDetailSerializer(SystemSerializer):
    failures = serializers.SerializerMethodField(help_text="Why a topic has no summary, by topic.")

    class Meta(SystemSerializer.Meta):
        fields = [*SystemSerializer.Meta.fields, "usage", "failures"]

    def get_failures(self, system: System) -> dict[str, str]:
        return dict(system.open_failures().values_list("topic__name", "reason"))


class SummarySerializer(serializers.ModelSerializer):
    topic = serializers.CharField(source="topic.name")

    class Meta:
        model = Summary
        fields = ["id", "topic", "number", "text", "details"]


class SummaryDetailSerializer(SummarySerializer):
    sentences = serializers.SerializerMethodField()
    extract = serializers.SerializerMethodField(help_text="Sentence numbers, by document.")
    left_out = serializers.SerializerMethodField(help_text="Sentence numbers, by document.")

    class Meta(SummarySerializer.Meta):
        fields = [*SummarySerializer.Meta.fields, "sentences", "extract", "left_out"]

    def get_sentences(self, summary: Summary) -> list[str]:
        return list(summary.sentences.order_by("number").values_list("text", flat=True))

    def get_extract(self, summary: Summary) -> dict[str, list[int]]:
        return _by_document(summary, provenance.extracted(summary))

    def get_left_out(self, summary: Summary) -> dict[str, list[int]]:
        return _by_document(summary, provenance.left_out(summary))


def _by_document(summary: Summary, sources: list[Source]) -> dict[str, list[int]]:
    names = dict(Document.objects.filter(topic=summary.topic_id).values_list("pk", "name"))
    numbers: dict[str, list[int]] = {}
    for source in sources:
        numbers.setdefault(names[source.document_id], []).append(source.number)
    return numbers


def _dataset(name: str) -> Dataset:
    return get_object_or_404(Dataset, name=name)


class SystemViewSet(mixins.DestroyModelMixin, viewsets.ReadOnlyModelViewSet):
    """A system is a set of summaries made one way, or imported under one name."""

    queryset = counted_systems()
    lookup_field = "name"
    lookup_url_kwarg = "system"
    lookup_value_regex = "[^/]+"

    def get_serializer_class(self) -> type[serializers.BaseSerializer]:
        return SystemSerializer if self.action == "list" else SystemDetailSerializer

    def filter_queryset(self, queryset: QuerySet[Any]) -> QuerySet[Any]:
        return queryset.filter(dataset=_dataset(self.kwargs["name"]))

    @extend_schema(request=SummarizeSerializer, responses={202: JobSerializer})
    def create(self, request: Request, name: str) -> Response:
        """Summarize every topic. The same name and settings resume."""
        asked = SummarizeSerializer(data=request.data)
        asked.is_valid(raise_exception=True)
        return accepted(
            actions.start_summaries(_dataset(name), actions.SystemOptions.of(asked.validated_data))
        )

    @extend_schema(request=None, responses={202: JobSerializer})
    @action(detail=True, methods=["post"])
    def resume(self, request: Request, name: str, system: str) -> Response:
        """Summarize the topics that have no summary yet."""
        return accepted(actions.resume_system(self.get_object()))

    def perform_destroy(self, instance: System) -> None:
        actions.delete_systems([instance])


@extend_schema_view(list=extend_schema(parameters=[OpenApiParameter("topic", description="A topic's name.")]))
class SummaryViewSet(mixins.DestroyModelMixin, viewsets.ReadOnlyModelViewSet):
    """One summary comes with its sentences, its extract and what its model did not get to read."""

    queryset = Summary.objects.select_related("topic").order_by("topic_id", "number")

    def get_serializer_class(self) -> type[serializers.BaseSerializer]:
        return SummarySerializer if self.action == "list" else SummaryDetailSerializer

    def filter_queryset(self, queryset: QuerySet[Any]) -> QuerySet[Any]:
        names = {"dataset__name": self.kwargs["name"], "name": self.kwargs["system"]}
        if topic := self.request.query_params.get("topic"):
            queryset = queryset.filter(topic__name=topic)
        return queryset.filter(system=get_object_or_404(counted_systems(), **names))

    def perform_destroy(self, instance: Summary) -> None:
        delete_from_dataset(instance)


@extend_schema(parameters=[ExportSerializer], responses={(200, "text/csv"): OpenApiTypes.STR})
@api_view()
def export(request: Request, name: str) -> StreamingHttpResponse:
    """Every summary of the dataset, as CSV or JSON Lines."""
    return table_download(request, summary_table(_dataset(name)), f"{name}-summaries")


@extend_schema(
    parameters=[OpenApiParameter("reference", description="A system's name. Default: human.")],
    responses={200: OpenApiTypes.OBJECT, 202: JobSerializer},
)
@api_view()
def scores(request: Request, name: str) -> Response:
    """What `wherefrom score --json` gives. With much to score, the answer is a job: ask again after it."""
    reference = reference_system(_dataset(name), request.query_params.get("reference", ""))
    job = update_scores(reference)
    return accepted(job) if job else Response(content_table(reference))


router = routers.SimpleRouter()
router.register("datasets/(?P<name>[^/]+)/systems", SystemViewSet)
router.register("datasets/(?P<name>[^/]+)/systems/(?P<system>[^/]+)/summaries", SummaryViewSet)
urlpatterns = [
    path("datasets/<str:name>/summaries/", export),
    path("datasets/<str:name>/scores/", scores),
    *router.urls,
]
