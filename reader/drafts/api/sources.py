"""A draft's sources."""

from django.http import Http404
from drf_spectacular.utils import extend_schema
from rest_framework import status
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.access import person
from corpus.importing.uploads import Upload
from reader.drafts import (
    actions,
    serializers,
    sources,
)
from reader.drafts.access import Right
from reader.drafts.api.base import DraftView
from reader.drafts.searching import search_sources
from wherefrom.errors import Refusal


class SourceSearch(DraftView):
    pagination_class = None

    @extend_schema(
        parameters=[serializers.SourceSearchSerializer], responses=serializers.QuoteSerializer(many=True)
    )
    def get(self, request: Request, pk: int) -> Response:
        """The source sentences that hold most of these words."""
        found = search_sources(
            self.open(), self.given(serializers.SourceSearchSerializer, in_query=True)["q"]
        )
        return Response(serializers.QuoteSerializer(found, many=True).data)


class SourceList(DraftView):
    serializer_class = serializers.SourceFactsSerializer

    @extend_schema(responses=serializers.SourceFactsSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        """The sources, oldest first."""
        return self.listing(sources.list_sources(self.open()))

    @extend_schema(request=serializers.SourceFilesSerializer, responses={202: serializers.DraftSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Add sources and check again. Each sentence then has its `earlier` verdict."""
        draft, data = self.open(Right.OWN), self.given(serializers.SourceFilesSerializer)
        actions.add_sources(draft, person(request), Upload(data["sources"], data["paths"]))
        return self.whole(pk, status.HTTP_202_ACCEPTED)


class SourceDetail(DraftView):
    serializer_class = serializers.SourceTextSerializer

    def get(self, request: Request, pk: int, source: str) -> Response:
        """A source with its sentences."""
        if (document := sources.load_sources(self.open(), [source]).get(source)) is None:
            raise Http404
        texts = [document.text[start:end] for start, end, _ in document.sentences]
        return Response(self.get_serializer({**vars(document), "id": source, "sentences": texts}).data)

    @extend_schema(request=serializers.SourceDateSerializer)
    def patch(self, request: Request, pk: int, source: str) -> Response:
        """Correct an uploaded source's date, and check again."""
        draft = self.open(Right.OWN)
        actions.date_source(draft, _uploaded(source), self.given(serializers.SourceDateSerializer)["date"])
        return self.get(request, pk, source)

    def delete(self, request: Request, pk: int, source: str) -> Response:
        """Remove an uploaded source, and check again."""
        actions.remove_source(self.open(Right.OWN), _uploaded(source))
        return Response(status=status.HTTP_204_NO_CONTENT)


def _uploaded(source: str) -> int:
    if sources.is_source_id(source, sources.IN_DATASET):
        raise Refusal("This document belongs to a dataset, which only a coordinator can change.")
    if not sources.is_source_id(source, sources.UPLOADED):
        raise Http404
    return int(source[1:])
