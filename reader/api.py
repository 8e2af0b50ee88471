from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponse, QueryDict
from django.urls import include, path
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import generics, permissions, status, views
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.access import person
from common.names import find
from reader import access, actions, listings, serializers
from reader.choosing import choose
from reader.drafts import pasting
from reader.drafts.access import open_to_delete
from reader.drafts.actions import delete_draft
from reader.exports import CONTENT_TYPES, download_summary
from reader.statements import read_statements


class ReaderView(views.APIView):
    """Open to any account, since `access.open_dataset` decides."""

    permission_classes = [permissions.IsAuthenticated]


class Datasets(ReaderView, generics.ListAPIView):
    """The datasets that you can read, or will when a study of yours closes."""

    serializer_class = serializers.ReaderDatasetSerializer

    def get_queryset(self) -> QuerySet[Any]:
        return listings.dataset_list(person(self.request))


class Topics(ReaderView, generics.ListAPIView):
    """A dataset's topics."""

    serializer_class = serializers.ReaderTopicSerializer

    def get_queryset(self) -> QuerySet[Any]:
        user = person(self.request)
        return listings.topic_list(access.open_dataset(user, self.kwargs["dataset"]))


class Reading(ReaderView):
    @extend_schema(parameters=[serializers.ReaderQuerySerializer], responses=serializers.ReadingSerializer)
    def get(self, request: Request, dataset: str, topic: int) -> Response:
        """A summary with its citations, warnings and verdicts."""
        user, query = person(request), request.query_params
        opened = access.open_topic(user, dataset, topic)
        paste = pasting.asked_paste(user, opened, query)
        choice = choose(opened, QueryDict() if paste else query, exact=True)
        reading = {**vars(choice), "summaries": [*choice.summaries, *pasting.paste_names(user, opened)]}
        if paste:
            job, sentences = pasting.read_paste(paste[1])
            runs = [] if job else [pasting.RUN]
            reading |= {"summary": paste[0], "run": next(iter(runs), None), "runs": runs}
        else:
            job, sentences = None, read_statements(choice.summary, choice.run)
        reading |= {"job": job, "sentences": sentences}
        return Response(serializers.ReadingSerializer(reading).data)


class Export(ReaderView):
    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        # The address names the format, whatever the Accept header says.
        return super().perform_content_negotiation(request, force=True)

    @extend_schema(
        operation_id="reader_export",
        parameters=[
            serializers.ReaderQuerySerializer,
            OpenApiParameter("form", str, "path", enum=[*CONTENT_TYPES]),
        ],
        responses={(200, "text/markdown"): str, (200, "text/html"): str},
    )
    def get(self, request: Request, dataset: str, topic: int, form: str) -> HttpResponse:
        """A summary with footnotes."""
        opened = access.open_topic(person(request), dataset, topic)
        if paste := pasting.asked_paste(person(request), opened, request.query_params):
            return pasting.download_paste(opened, paste[1], form)
        return download_summary(choose(opened, request.query_params, exact=True), form)


class Pasting(ReaderView):
    @extend_schema(
        request=serializers.ReaderPasteSerializer, responses={202: serializers.ReaderSummarySerializer}
    )
    def post(self, request: Request, dataset: str, topic: int) -> Response:
        """Check your own summary, as a draft. Read the topic with the returned `system` and `number`."""
        opened = access.open_topic(person(request), dataset, topic)
        given = serializers.ReaderPasteSerializer(data=request.data)
        given.is_valid(raise_exception=True)
        paste = pasting.paste_draft(person(request), opened, given.validated_data["text"])
        name = pasting.PasteName(pasting.SYSTEM, paste.number)
        return Response(serializers.ReaderSummarySerializer(name).data, status.HTTP_202_ACCEPTED)


class Pasted(ReaderView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, dataset: str, topic: int, number: int) -> Response:
        """Delete a pasted summary."""
        user = person(request)
        draft = pasting.open_paste(user, access.open_topic(user, dataset, topic), number)
        delete_draft(open_to_delete(user, draft.pk))
        return Response(status=status.HTTP_204_NO_CONTENT)


class Sharing(ReaderView):
    serializer_class = serializers.ReaderAccessSerializer

    def get(self, request: Request, dataset: str) -> Response:
        """Who may read the dataset, besides the coordinators."""
        opened = access.open_dataset(person(request), dataset, to_share=True)
        return Response(
            {"people": [user.username for user in access.GRANTEES.filter(grants__dataset=opened)]}
        )

    def put(self, request: Request, dataset: str) -> Response:
        """Replace the list."""
        opened = access.open_dataset(person(request), dataset, to_share=True)
        given = self.serializer_class(data=request.data)
        given.is_valid(raise_exception=True)
        actions.share_dataset(
            opened, [find(access.GRANTEES, name, "username") for name in given.validated_data["people"]]
        )
        return self.get(request, dataset)


topic = [
    path("", Reading.as_view(), name="reader-topic"),
    path("summary.<slug:form>", Export.as_view(), name="reader-export"),
    path("paste/", Pasting.as_view(), name="reader-paste"),
    path("paste/<int:number>/", Pasted.as_view(), name="reader-change-paste"),
]
urlpatterns = [
    path("reader/", Datasets.as_view(), name="reader"),
    path("reader/<str:dataset>/topics/", Topics.as_view(), name="reader-dataset"),
    path("reader/<str:dataset>/access/", Sharing.as_view(), name="reader-access"),
    path("reader/<str:dataset>/topics/<int:topic>/", include(topic)),
]
