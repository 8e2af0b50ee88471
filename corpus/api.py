from typing import Any

from django.db.models import QuerySet
from django.http import StreamingHttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_view
from rest_framework import mixins, routers, serializers, viewsets
from rest_framework.decorators import action
from rest_framework.generics import get_object_or_404
from rest_framework.request import Request
from rest_framework.response import Response

from common.api import ExportSerializer, table_download
from corpus.actions import correct_date, delete_datasets, sized_datasets
from corpus.exports import sentence_table
from corpus.forms import DATE_HELP
from corpus.models import Dataset, Document, Import, Sentence, Topic
from corpus.removal import delete_from_dataset


class DatasetSerializer(serializers.ModelSerializer):
    topics = serializers.IntegerField(source="topic_count")
    documents = serializers.IntegerField(source="document_count")
    sentences = serializers.IntegerField(source="sentence_count")

    class Meta:
        model = Dataset
        fields = ["name", "topics", "documents", "sentences", "created_at"]


class TopicSerializer(serializers.ModelSerializer):
    class Meta:
        model = Topic
        fields = ["id", "name", "title"]


class DocumentSerializer(serializers.ModelSerializer):
    topic = serializers.CharField(source="topic.name")

    class Meta:
        model = Document
        fields = ["id", "topic", "name", "title", "date", "date_source", "stream", "url", "is_snippet"]


class SentenceSerializer(serializers.ModelSerializer):
    class Meta:
        model = Sentence
        fields = ["number", "start", "end", "kind"]


class DocumentTextSerializer(DocumentSerializer):
    sentences = SentenceSerializer(many=True, source="sentences_in_order")

    class Meta(DocumentSerializer.Meta):
        fields = [*DocumentSerializer.Meta.fields, "text", "pages", "sentences"]


class DocumentDateSerializer(serializers.Serializer):
    date = serializers.CharField(max_length=200, allow_blank=True, help_text=DATE_HELP)


class FinishedImportSerializer(serializers.ModelSerializer):
    class Meta:
        model = Import
        fields = ["id", "source", "message", "created_at"]


class DatasetViewSet(mixins.DestroyModelMixin, viewsets.ReadOnlyModelViewSet):
    """A dataset is made by its first import: see POST /api/imports/."""

    queryset = sized_datasets()
    serializer_class = DatasetSerializer
    lookup_field = "name"
    lookup_value_regex = "[^/]+"

    def perform_destroy(self, instance: Dataset) -> None:
        delete_datasets([instance])

    @extend_schema(parameters=[ExportSerializer], responses={(200, "text/csv"): OpenApiTypes.STR})
    @action(detail=True)
    def sentences(self, request: Request, name: str) -> StreamingHttpResponse:
        """Every sentence of the dataset, as CSV or JSON Lines."""
        return table_download(request, sentence_table(self.get_object()), f"{name}-sentences")


class TopicViewSet(mixins.ListModelMixin, viewsets.GenericViewSet):
    queryset = Topic.objects.order_by("pk")
    serializer_class = TopicSerializer

    def filter_queryset(self, queryset: QuerySet[Any]) -> QuerySet[Any]:
        return queryset.filter(dataset=get_object_or_404(Dataset, name=self.kwargs["name"]))


@extend_schema_view(list=extend_schema(parameters=[OpenApiParameter("topic", description="A topic's name.")]))
class DocumentViewSet(mixins.DestroyModelMixin, viewsets.ReadOnlyModelViewSet):
    """One document comes with its text and the offsets of its sentences, in Unicode code points."""

    queryset = Document.objects.select_related("topic").order_by("topic", "pk")

    def get_serializer_class(self) -> type[serializers.BaseSerializer]:
        return DocumentSerializer if self.action == "list" else DocumentTextSerializer

    def filter_queryset(self, queryset: QuerySet[Any]) -> QuerySet[Any]:
        queryset = queryset.filter(topic__dataset=get_object_or_404(Dataset, name=self.kwargs["name"]))
        if topic := self.request.query_params.get("topic"):
            queryset = queryset.filter(topic__name=topic)
        return queryset.defer("text") if self.action == "list" else queryset

    @extend_schema(request=DocumentDateSerializer, responses={200: DocumentSerializer})
    def partial_update(self, request: Request, name: str, pk: str) -> Response:
        """Correct the date. Nothing else about a document can change."""
        document, given = self.get_object(), DocumentDateSerializer(data=request.data)
        given.is_valid(raise_exception=True)
        correct_date(document, given.validated_data["date"])
        return Response(DocumentSerializer(document).data)

    def perform_destroy(self, instance: Document) -> None:
        delete_from_dataset(instance)


class ImportViewSet(mixins.ListModelMixin, mixins.DestroyModelMixin, viewsets.GenericViewSet):
    """The imports of documents and summaries, newest first. Deleting one undoes it."""

    queryset = Import.objects.order_by("-pk")
    serializer_class = FinishedImportSerializer

    def filter_queryset(self, queryset: QuerySet[Any]) -> QuerySet[Any]:
        return queryset.filter(dataset=get_object_or_404(Dataset, name=self.kwargs["name"]))

    def perform_destroy(self, instance: Import) -> None:
        delete_from_dataset(instance)


router = routers.SimpleRouter()
router.register("datasets", DatasetViewSet)
router.register("datasets/(?P<name>[^/]+)/topics", TopicViewSet)
router.register("datasets/(?P<name>[^/]+)/documents", DocumentViewSet)
router.register("datasets/(?P<name>[^/]+)/imports", ImportViewSet)
urlpatterns = router.urls
