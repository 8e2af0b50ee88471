"""Keeping, signing and restoring versions."""

from drf_spectacular.utils import extend_schema
from rest_framework import status
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.access import person
from reader.drafts import (
    access,
    serializers,
    versions,
)
from reader.drafts.access import Right
from reader.drafts.api.base import DraftView


class VersionList(DraftView):
    serializer_class = serializers.VersionRowSerializer

    @extend_schema(responses=serializers.VersionRowSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        """The versions, newest first."""
        return self.listing(self.open().versions.defer("entries", "sources"))

    @extend_schema(
        request=serializers.VersionNoteSerializer, responses={201: serializers.VersionRowSerializer}
    )
    def post(self, request: Request, pk: int) -> Response:
        """Keep the draft as it stands, without signing."""
        draft, note = self.open(Right.REVIEW), self.given(serializers.VersionNoteSerializer)["note"]
        version = versions.save_version(draft, person(request), note)
        return Response(self.get_serializer(version).data, status.HTTP_201_CREATED)


class DraftSigning(DraftView):
    @extend_schema(request=serializers.SignatureSerializer, responses={201: serializers.VersionSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Sign off. This freezes a version with who, when, the sources, the models and what is open."""
        draft = self.open(Right.REVIEW)
        version = versions.sign_draft(draft, person(request), **self.given(serializers.SignatureSerializer))
        return Response(serializers.VersionSerializer(version).data, status.HTTP_201_CREATED)


class VersionDetail(DraftView):
    serializer_class = serializers.VersionSerializer

    def get(self, request: Request, pk: int, number: int) -> Response:
        """A version with its sentences and sources."""
        version = access.open_version(access.open_draft(person(request), pk), number)
        return Response(self.get_serializer(version).data)


class VersionRestoring(DraftView):
    @extend_schema(request=None, responses=serializers.DraftSerializer)
    def post(self, request: Request, pk: int, number: int) -> Response:
        """Go back to a version. The draft as it stands is kept as a version first."""
        opened = access.open_draft(person(request), pk, Right.OWN)
        versions.restore_version(opened.draft, opened.user, access.open_version(opened, number))
        return self.whole(pk)
