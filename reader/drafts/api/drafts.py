"""A whole draft: starting, reading, sharing and downloading it."""

from typing import Any

from django.http import HttpResponse
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import status
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.access import person
from corpus.importing.uploads import Upload
from reader.drafts import (
    access,
    actions,
    checking,
    serializers,
    sharing,
    starting,
)
from reader.drafts.access import Right
from reader.drafts.api.base import DraftView
from reader.drafts.exports import FORMS, download_draft
from reader.drafts.listings import draft_list


class DraftList(DraftView):
    serializer_class = serializers.DraftRowSerializer

    @extend_schema(
        parameters=[OpenApiParameter("all", bool, description="Everyone's, for a coordinator.")],
        responses=serializers.DraftRowSerializer(many=True),
    )
    def get(self, request: Request) -> Response:
        """Your drafts, and those shared with you."""
        return self.listing(draft_list(person(request), everyones=request.query_params.get("all") == "true"))

    @extend_schema(request=serializers.NewDraftSerializer, responses={202: serializers.DraftSerializer})
    def post(self, request: Request) -> Response:
        """Start a draft. Read it until its `state` is `ready`."""
        user, data = person(request), self.given(serializers.NewDraftSerializer)
        dataset, topic = starting.chosen_dataset(user, data["dataset"], data.get("topic"))
        new = starting.NewDraft(
            title=data["title"],
            file=data.get("file"),
            text=data["text"],
            sources=Upload(data["sources"], data["paths"]),
            dataset=dataset,
            topic=topic,
            checker=data["checker"],
        )
        return self.whole(starting.create_draft(user, new).pk, status.HTTP_202_ACCEPTED)


class DraftDetail(DraftView):
    serializer_class = serializers.DraftSerializer

    def get(self, request: Request, pk: int) -> Response:
        """How far the check has come, and how many statements are open."""
        return self.whole(pk)

    @extend_schema(request=serializers.DraftChangeSerializer)
    def patch(self, request: Request, pk: int) -> Response:
        """Rename it, or change its checker."""
        draft, data = self.open(Right.OWN), self.given(serializers.DraftChangeSerializer)
        actions.rename_draft(draft, data["title"])
        if data["checker"]:
            actions.change_checker(draft, data["checker"])
        return self.whole(pk)

    def delete(self, request: Request, pk: int) -> Response:
        """Delete it, with its versions and the sources that were uploaded with it."""
        actions.delete_draft(access.open_to_delete(person(request), pk))
        return Response(status=status.HTTP_204_NO_CONTENT)


class DraftCheck(DraftView):
    @extend_schema(request=None, responses={202: serializers.DraftSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Resume a check that has stopped. Otherwise have a worker get ready, so that an edit is quick."""
        checking.resume(self.open(Right.REVIEW))
        return self.whole(pk, status.HTTP_202_ACCEPTED)


class ColleagueList(DraftView):
    serializer_class = serializers.ColleagueSerializer

    @extend_schema(responses=serializers.ColleagueSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        """Who it is shared with."""
        return self.listing(self.open().colleagues.select_related("user"))

    def post(self, request: Request, pk: int) -> Response:
        """Let a colleague read or review it."""
        draft, data = self.open(Right.OWN), self.given(serializers.ColleagueSerializer)
        return Response(self.get_serializer(sharing.share_draft(draft, data["user"], data["may"])).data)


class ColleagueDetail(DraftView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int, name: str) -> Response:
        """Stop sharing it with someone."""
        sharing.unshare_draft(self.open(Right.OWN), name)
        return Response(status=status.HTTP_204_NO_CONTENT)


class DraftDownload(DraftView):
    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        # The address names the format, whatever the Accept header says.
        return super().perform_content_negotiation(request, force=True)

    @extend_schema(
        operation_id="drafts_download",
        parameters=[serializers.DownloadSerializer, OpenApiParameter("form", str, "path", enum=FORMS)],
        responses={(200, "application/octet-stream"): bytes},
    )
    def get(self, request: Request, pk: int, form: str) -> HttpResponse:
        """The draft with its edits, footnotes and comments."""
        opened = access.open_draft(person(request), pk)
        data = self.given(serializers.DownloadSerializer, in_query=True)
        version = access.open_version(opened, data["version"]) if "version" in data else None
        return download_draft(opened.draft, version, form, data["clean"])
