"""The coordinator's API for a study's crowd and its check items."""

from dataclasses import asdict
from typing import Any

from django.http import Http404, StreamingHttpResponse
from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.access import person
from annotate.actions import checks, crowds
from annotate.checks import own_checks
from annotate.crowd.options import CrowdOptions, options_in_force
from annotate.crowd.roster import roster_of, roster_table
from annotate.crowd.seats import free_seats
from annotate.crowd.standing import Standing
from annotate.items import Texts
from annotate.models import Item, Participant, Study
from annotate.options import CheckOptions
from common.api import ExportSerializer, validated
from common.exports import download
from common.options import serializer_of


class CrowdOptionsSerializer(serializer_of(CrowdOptions)):  # type: ignore[misc]
    pass


class CrowdSerializer(CrowdOptionsSerializer):
    link = serializers.URLField()
    message = serializers.CharField()
    revoked = serializers.BooleanField()
    people_needed = serializers.IntegerField()
    participants = serializers.IntegerField()
    unclaimed = serializers.IntegerField(help_text="Judgments that nobody has claimed.")


class RosterRowSerializer(serializers.Serializer):
    platform_id = serializers.CharField()
    name = serializers.CharField(help_text="What results and exports call them.")
    status = serializers.CharField(help_text=", ".join(Standing.values))
    excluded = serializers.BooleanField()
    answered = serializers.IntegerField()
    unanswered = serializers.IntegerField()
    minutes = serializers.FloatField(allow_null=True, help_text="From consent to the last answer.")
    median_seconds = serializers.FloatField(allow_null=True)
    checks_passed = serializers.IntegerField()
    checks_answered = serializers.IntegerField()
    flags = serializers.ListField(child=serializers.CharField())
    joined_at = serializers.DateTimeField()


class DismissalSerializer(serializers.Serializer):
    reason = serializers.CharField(help_text="The report states it.")


class CrowdMessageSerializer(serializers.Serializer):
    message = serializers.CharField()


class ResumeLinkSerializer(serializers.Serializer):
    url = serializers.URLField()


class NewCheckSerializer(serializer_of(CheckOptions)):  # type: ignore[misc]
    pass


class CheckSerializer(serializers.ModelSerializer):
    item = serializers.CharField(source="key")
    expected_support = serializers.CharField()

    class Meta:
        model = Item
        fields = ["item", *Texts._fields, "expected_support", "expected_refute"]


class StudyPart(generics.GenericAPIView):
    @property
    def study(self) -> Study:
        return get_object_or_404(Study, name=self.kwargs["name"])

    @property
    def participant(self) -> Participant:
        return crowds.find_participant(self.study, self.kwargs["participant"])

    def read(self, data: Any) -> Any:
        return validated(self.get_serializer(data=data))

    def crowd_reply(self) -> Response:
        if not (crowd := crowds.crowd_of(self.study)):
            raise Http404("This study has no crowd yet.")
        facts = {
            "link": self.request.build_absolute_uri(crowd.get_absolute_url()),
            "message": crowds.describe(crowd),
            "revoked": crowd.is_revoked,
            "people_needed": crowd.people_needed,
            "participants": crowd.participants.count(),
            "unclaimed": free_seats(crowd).count(),
        }
        return Response(CrowdSerializer(asdict(options_in_force(crowd)) | facts).data)


class CrowdView(StudyPart):
    serializer_class = CrowdOptionsSerializer

    @extend_schema(responses=CrowdSerializer)
    def get(self, request: Request, name: str) -> Response:
        return self.crowd_reply()

    @extend_schema(responses=CrowdSerializer)
    def post(self, request: Request, name: str) -> Response:
        """Make the link and open the study, or change the options that are given."""
        crowds.open_crowd(self.study, **self.read(request.data))
        return self.crowd_reply()


class CrowdLinkView(StudyPart):
    @extend_schema(request=None, responses=CrowdSerializer)
    def post(self, request: Request, name: str) -> Response:
        """Replace the link."""
        crowds.renew_link(self.study)
        return self.crowd_reply()

    @extend_schema(responses={200: CrowdSerializer})
    def delete(self, request: Request, name: str) -> Response:
        """Admit nobody new. Those who have joined can finish."""
        crowds.revoke_link(self.study)
        return self.crowd_reply()


class RosterView(StudyPart):
    serializer_class = RosterRowSerializer

    @extend_schema(responses=RosterRowSerializer(many=True))
    def get(self, request: Request, name: str) -> Response:
        rows: Any = roster_of(crowds.find_crowd(self.study))
        return self.get_paginated_response(self.get_serializer(self.paginate_queryset(rows), many=True).data)


class RosterExportView(StudyPart):
    serializer_class = ExportSerializer

    @extend_schema(
        parameters=[ExportSerializer],
        responses={(200, "text/csv"): OpenApiTypes.BINARY, (200, "application/jsonl"): OpenApiTypes.BINARY},
    )
    def get(self, request: Request, name: str) -> StreamingHttpResponse:
        """The list for approval and payment."""
        crowd, chosen = crowds.find_crowd(self.study), self.read(request.query_params)
        return download(
            roster_table(roster_of(crowd)), f"{name}-participants", chosen["format"], raw=chosen["raw"]
        )


class DismissalView(StudyPart):
    serializer_class = DismissalSerializer

    @extend_schema(responses=CrowdMessageSerializer)
    def post(self, request: Request, name: str, participant: str) -> Response:
        """Exclude someone, and have their items judged again."""
        reason = self.read(request.data)["reason"]
        return Response({"message": crowds.dismiss(self.participant, reason, person(request))})


class TakeBackView(StudyPart):
    @extend_schema(request=None, responses=CrowdMessageSerializer)
    def post(self, request: Request, name: str, participant: str) -> Response:
        """Return their unfinished items to the pool now."""
        return Response({"message": crowds.take_back(self.participant)})


class ResumeLinkView(StudyPart):
    @extend_schema(request=None, responses=ResumeLinkSerializer)
    def post(self, request: Request, name: str, participant: str) -> Response:
        """Make a single-use link with which they go on in another browser."""
        return Response({"url": request.build_absolute_uri(crowds.resume_link(self.participant))})


class ChecksView(StudyPart):
    serializer_class = NewCheckSerializer
    pagination_class = None

    @extend_schema(responses=CheckSerializer(many=True))
    def get(self, request: Request, name: str) -> Response:
        return Response(CheckSerializer(own_checks(self.study), many=True).data)

    @extend_schema(responses={201: CrowdMessageSerializer})
    def post(self, request: Request, name: str) -> Response:
        """Copy one of the study's items as a check item."""
        message = checks.add_check(self.study, CheckOptions(**self.read(request.data)))
        return Response({"message": message}, status.HTTP_201_CREATED)


class CheckView(StudyPart):
    @extend_schema(responses={200: CrowdMessageSerializer})
    def delete(self, request: Request, name: str, item: str) -> Response:
        """Leave it out of new batches."""
        return Response({"message": checks.remove_check(self.study, item)})


PERSON = "studies/<str:name>/crowd/participants/<str:participant>"
urlpatterns = [
    path("studies/<str:name>/crowd/", CrowdView.as_view()),
    path("studies/<str:name>/crowd/link/", CrowdLinkView.as_view()),
    path("studies/<str:name>/crowd/export/", RosterExportView.as_view()),
    path("studies/<str:name>/crowd/participants/", RosterView.as_view()),
    path(f"{PERSON}/exclude/", DismissalView.as_view()),
    path(f"{PERSON}/take-back/", TakeBackView.as_view()),
    path(f"{PERSON}/resume-link/", ResumeLinkView.as_view()),
    path("studies/<str:name>/checks/", ChecksView.as_view()),
    path("studies/<str:name>/checks/<str:item>/", CheckView.as_view()),
]
