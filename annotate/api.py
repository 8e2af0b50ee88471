"""The coordinator's API for studies. Analysts have their own, in `annotate.judging`."""

from typing import Any

from django.http import StreamingHttpResponse
from django.shortcuts import get_object_or_404
from django.urls import include, path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import routers, status, viewsets
from rest_framework.decorators import action
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.models import User
from annotate import serializers as shapes
from annotate.actions import assigning, studies
from annotate.coverage import recent_coverage
from annotate.exports import study_download
from annotate.importing import ITEMS, JUDGMENTS
from annotate.models import Study
from annotate.options import StudyOptions, TeamOptions
from annotate.progress import progress_of
from annotate.review import reviewed_items
from annotate.teams import find_people, lineups_of
from annotate.verdicts.actions import start_item_verdicts
from common.api import validated
from common.names import find
from common.options import serializer_of
from corpus.importing.api import import_file
from corpus.models import Dataset
from jobs.api import JobSerializer, accepted
from jobs.models import Job
from wherefrom.evidence.verdicts.choices import VerdictOptions

ItemVerdictsSerializer = serializer_of(VerdictOptions)


def _people(data: dict[str, Any]) -> list[User]:
    return find_people(data["to"], data["groups"])


def _plan(request: Request) -> studies.StudyPlan:
    data = validated(shapes.NewStudySerializer(data=request.data))
    return studies.plan_study(dataset=find(Dataset.objects.all(), data.pop("dataset")), **data)


def _outcome(study: Study, message: str, code: int = status.HTTP_200_OK) -> Response:
    return Response(shapes.StudyOutcomeSerializer({"study": study, "message": message}).data, code)


def _takes(shape: Any, code: int = status.HTTP_200_OK) -> Any:
    return extend_schema(request=shape, responses={code: shapes.StudyOutcomeSerializer})


def _takes_file(shape: Any, code: int) -> Any:
    return extend_schema(request=shape, responses={code: shapes.StudyOutcomeSerializer, 202: JobSerializer})


def _imported(job: Job, code: int) -> Response:
    return _outcome(get_object_or_404(Study, pk=job.result["study"]), job.message, code)


class StudyViewSet(viewsets.ReadOnlyModelViewSet):
    queryset = Study.objects.select_related("dataset", "guideline").prefetch_related("arms").order_by("name")
    serializer_class = shapes.StudySerializer
    lookup_field = "name"
    lookup_value_regex = "[^/]+"

    @_takes(shapes.NewStudySerializer, 201)
    def create(self, request: Request) -> Response:
        """Draw a study's items from a dataset."""
        plan = _plan(request)
        return _outcome(studies.save_plan(plan), plan.message, status.HTTP_201_CREATED)

    @extend_schema(request=shapes.StudyOptionsSerializer)
    def partial_update(self, request: Request, name: str) -> Response:
        studies.change_options(
            self.get_object(), **validated(shapes.StudyOptionsSerializer(data=request.data))
        )
        return self.retrieve(request)

    def destroy(self, request: Request, name: str) -> Response:
        """Delete a study that has no judgments."""
        studies.delete_studies([self.get_object()])
        return Response(status=status.HTTP_204_NO_CONTENT)

    @_takes(shapes.AssignSerializer)
    @action(detail=True, methods=["post"])
    def assign(self, request: Request, name: str) -> Response:
        """Share items among people, and open the study. Repeating the call adds nothing."""
        study, data = self.get_object(), validated(shapes.AssignSerializer(data=request.data))
        options = TeamOptions.given(data) | {"due": data["due"], "dry_run": data["dry_run"]}
        return _outcome(study, assigning.assign(study, _people(data), **options).message)

    @extend_schema(responses=shapes.TeamSerializer(many=True))
    @action(detail=True, pagination_class=None)
    def teams(self, request: Request, name: str) -> Response:
        return Response(shapes.TeamSerializer(lineups_of(self.get_object()), many=True).data)

    @_takes(shapes.TeamChangeSerializer)
    @action(detail=True, methods=["patch"], url_path="teams/(?P<team>[^/]+)")
    def team(self, request: Request, name: str, team: str) -> Response:
        """Change a team, and give it the items that it then lacks."""
        study, data = self.get_object(), validated(shapes.TeamChangeSerializer(data=request.data))
        data |= {part: find_people(data[part]) for part in ("members", "stand_ins") if part in data}
        return _outcome(study, assigning.change_team(study, team, **data).message)

    @extend_schema(operation_id="studies_teams_destroy", responses={200: shapes.StudyOutcomeSerializer})
    @team.mapping.delete
    def remove_team(self, request: Request, name: str, team: str) -> Response:
        """The team gets no new items. Its work and judgments stay."""
        study = self.get_object()
        return _outcome(study, assigning.remove_team(study, team))

    @_takes(shapes.TopUpSerializer)
    @action(detail=True, methods=["post"], url_path="top-up")
    def top_up(self, request: Request, name: str) -> Response:
        """Bring every team's items up to its overlap."""
        study = self.get_object()
        return _outcome(
            study, assigning.top_up(study, **validated(shapes.TopUpSerializer(data=request.data))).message
        )

    @_takes(shapes.MoveSerializer)
    @action(detail=True, methods=["post"])
    def move(self, request: Request, name: str) -> Response:
        """Give a person's unfinished items to others. With nobody named, they are withdrawn."""
        study, data = self.get_object(), validated(shapes.MoveSerializer(data=request.data))
        person = find(User.objects.all(), data["person"], "username")
        return _outcome(study, assigning.move_work(study, person, _people(data), dry_run=data["dry_run"]))

    @_takes(shapes.SetDueSerializer)
    @action(detail=True, methods=["post"])
    def due(self, request: Request, name: str) -> Response:
        """Set or clear the due date of these people. With nobody named, of everyone."""
        study, data = self.get_object(), validated(shapes.SetDueSerializer(data=request.data))
        return _outcome(study, assigning.set_due(study, data["due"], _people(data)))

    @_takes(shapes.StateChangeSerializer)
    @action(detail=True, methods=["post"])
    def state(self, request: Request, name: str) -> Response:
        """Pause, close, reopen or archive."""
        study = self.get_object()
        return _outcome(
            study, studies.change_state(study, **validated(shapes.StateChangeSerializer(data=request.data)))
        )

    @extend_schema(request=ItemVerdictsSerializer, responses={202: JobSerializer})
    @action(detail=True, methods=["post"])
    def verdicts(self, request: Request, name: str) -> Response:
        """Give each item an automatic verdict on the sources that it shows. Judges never see it."""
        study, data = self.get_object(), validated(ItemVerdictsSerializer(data=request.data))
        return accepted(start_item_verdicts(study, VerdictOptions.of(data)))

    @extend_schema(responses=shapes.StudyProgressSerializer)
    @action(detail=True)
    def progress(self, request: Request, name: str) -> Response:
        study = self.get_object()
        progress = progress_of(study)
        parts = {
            "tally": progress.tally,
            "people": progress.people,
            "coverage": recent_coverage(study, progress),
        }
        return Response(shapes.StudyProgressSerializer(parts).data)

    @extend_schema(
        parameters=[shapes.ItemFilterSerializer], responses=shapes.ReviewedItemSerializer(many=True)
    )
    @action(detail=True)
    def items(self, request: Request, name: str) -> Response:
        """Items with their arms and every answer, superseded and late ones too."""
        found = reviewed_items(
            self.get_object(), **validated(shapes.ItemFilterSerializer(data=request.query_params))
        )
        return self.get_paginated_response(
            shapes.ReviewedItemSerializer(self.paginate_queryset(found), many=True).data
        )

    @_takes(shapes.MoreItemsSerializer)
    @items.mapping.post
    def draw_more(self, request: Request, name: str) -> Response:
        """Draw more items from the study's dataset."""
        study, data = self.get_object(), validated(shapes.MoreItemsSerializer(data=request.data))
        return _outcome(study, studies.draw_more(study, data["sample"]))

    @_takes_file(shapes.ItemFileSerializer, 200)
    @action(detail=True, methods=["post"], url_path="item-imports", parser_classes=[MultiPartParser])
    def import_items(self, request: Request, name: str) -> Response:
        """Add the items of a file."""
        study, data = self.get_object(), validated(shapes.ItemFileSerializer(data=request.data))
        return import_file(ITEMS, data, {"study": study.pk}, lambda job: _imported(job, status.HTTP_200_OK))

    @extend_schema(
        parameters=[shapes.StudyExportSerializer],
        responses={(200, "text/csv"): OpenApiTypes.BINARY, (200, "application/jsonl"): OpenApiTypes.BINARY},
    )
    @action(detail=True)
    def export(self, request: Request, name: str) -> StreamingHttpResponse:
        return study_download(
            self.get_object(), **validated(shapes.StudyExportSerializer(data=request.query_params))
        )


class StudyImportViewSet(viewsets.ViewSet):
    parser_classes = [MultiPartParser]

    @_takes_file(shapes.StudyImportSerializer, 201)
    def create(self, request: Request) -> Response:
        """Make a study from a file of items, and of judgments if it has any."""
        data = validated(shapes.StudyImportSerializer(data=request.data))
        chosen = StudyOptions.given(data)
        return import_file(JUDGMENTS, data, chosen, lambda job: _imported(job, status.HTTP_201_CREATED))


class StudyPreviewViewSet(viewsets.ViewSet):
    @extend_schema(request=shapes.NewStudySerializer, responses={200: shapes.StudyPreviewSerializer})
    def create(self, request: Request) -> Response:
        """The items that creating this study would draw. Nothing is stored."""
        return Response(shapes.StudyPreviewSerializer(_plan(request)).data)


router = routers.SimpleRouter()
router.register("studies", StudyViewSet)
router.register("study-imports", StudyImportViewSet, "study-import")
router.register("study-previews", StudyPreviewViewSet, "study-preview")
urlpatterns = [
    *router.urls,
    path("", include("annotate.crowd.api")),
    path("", include("annotate.answers.api")),
]
