"""What every route of a draft shares."""

from typing import Any

from django.shortcuts import get_object_or_404
from rest_framework import generics, permissions, status
from rest_framework.response import Response
from rest_framework.serializers import Serializer

from accounts.access import person
from common.api import validated
from reader.drafts import (
    access,
    checking,
    serializers,
)
from reader.drafts.access import Right
from reader.drafts.changes import Overtaken
from reader.drafts.listings import draft_list
from reader.drafts.models import Draft, DraftSentence


class DraftView(generics.GenericAPIView):
    """Open to any account, since `access.open_draft` decides."""

    permission_classes = [permissions.IsAuthenticated]
    # Tells the schema what kind of thing `pk` is.
    queryset = Draft.objects.none()

    def handle_exception(self, error: Exception) -> Response:
        if isinstance(error, Overtaken):
            return Response({"detail": str(error)}, status.HTTP_409_CONFLICT)
        return super().handle_exception(error)

    def open(self, needed: Right = Right.READ) -> Draft:
        return access.open_draft(person(self.request), self.kwargs["pk"], needed).draft

    def open_sentence(self, needed: Right) -> tuple[Draft, DraftSentence]:
        draft = self.open(needed)
        return draft, get_object_or_404(draft.sentences, pk=self.kwargs["sentence"])

    def given(self, kind: type[Serializer], *, in_query: bool = False) -> Any:
        return validated(kind(data=self.request.query_params if in_query else self.request.data))

    def listing(self, rows: Any) -> Response:
        return self.get_paginated_response(self.get_serializer(self.paginate_queryset(rows), many=True).data)

    def whole(self, pk: int, code: int = status.HTTP_200_OK) -> Response:
        opened = access.open_draft(person(self.request), pk)
        # Read before the counts, so that "ready" never comes with those of an unfinished check.
        state = checking.draft_status(opened.draft).state
        draft: Any = get_object_or_404(draft_list(opened.user, everyones=True), pk=pk)
        draft.you_may, draft.state = opened.role, state
        return Response(serializers.DraftSerializer(draft).data, code)
