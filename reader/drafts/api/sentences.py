"""A draft's sentences: rewording, deciding and citing."""

from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.access import person
from reader.drafts import (
    editing,
    serializers,
)
from reader.drafts.access import Right
from reader.drafts.api.base import DraftView
from reader.drafts.models import DraftSentence


class SentenceList(DraftView):
    serializer_class = serializers.EntrySerializer

    @extend_schema(parameters=[serializers.SinceSerializer], responses=serializers.EntrySerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        """The sentences in order, with verdicts, citations, conflicts and decisions."""
        rows: QuerySet[Any] = self.open().sentences.all()
        since = self.given(serializers.SinceSerializer, in_query=True).get("since")
        page = self.paginate_queryset(
            rows.exclude(text="") if since is None else rows.filter(changed__gt=since)
        )
        return self.get_paginated_response(
            self.get_serializer([row.entry for row in page or ()], many=True).data
        )


class SentenceDetail(DraftView):
    serializer_class = serializers.EntrySerializer

    def get(self, request: Request, pk: int, sentence: int) -> Response:
        """One sentence."""
        return _entry(self.open_sentence(Right.READ)[1])

    @extend_schema(request=serializers.EditSerializer)
    def patch(self, request: Request, pk: int, sentence: int) -> Response:
        """Reword it. Only what changed is checked again."""
        (draft, row), data = self.open_sentence(Right.OWN), self.given(serializers.EditSerializer)
        editing.edit_sentence(draft, person(request), row, data["revision"], data["text"])
        return _entry(row)


class SentenceDecision(DraftView):
    serializer_class = serializers.EntrySerializer

    @extend_schema(request=serializers.NewDecisionSerializer)
    def put(self, request: Request, pk: int, sentence: int) -> Response:
        """Overrule the verdict with a reason, or mark the sentence as an own `assessment`."""
        draft, row = self.open_sentence(Right.REVIEW)
        editing.decide(draft, person(request), row, **self.given(serializers.NewDecisionSerializer))
        return _entry(row)

    @extend_schema(parameters=[serializers.RevisionSerializer], responses={200: serializers.EntrySerializer})
    def delete(self, request: Request, pk: int, sentence: int) -> Response:
        """Withdraw the decision."""
        draft, row = self.open_sentence(Right.REVIEW)
        revision = self.given(serializers.RevisionSerializer, in_query=True)["revision"]
        editing.decide(draft, person(request), row, revision, "", "")
        return _entry(row)


class SentenceCitations(DraftView):
    @extend_schema(request=serializers.NewCitationSerializer, responses=serializers.EntrySerializer)
    def post(self, request: Request, pk: int, sentence: int) -> Response:
        """Cite a sentence of a source."""
        (draft, row), data = self.open_sentence(Right.REVIEW), self.given(serializers.NewCitationSerializer)
        editing.add_citation(draft, person(request), row, data["source"], data["sentence"])
        return _entry(row)


class SentenceCitation(DraftView):
    @extend_schema(responses={200: serializers.EntrySerializer})
    def delete(self, request: Request, pk: int, sentence: int, citation: str) -> Response:
        """Remove a citation."""
        draft, row = self.open_sentence(Right.REVIEW)
        editing.remove_citation(draft, row, citation)
        return _entry(row)


def _entry(sentence: DraftSentence) -> Response:
    sentence.refresh_from_db()
    return Response(serializers.EntrySerializer(sentence.entry).data)
