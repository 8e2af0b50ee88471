from collections.abc import Callable

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import parsers, serializers, views
from rest_framework.request import Request
from rest_framework.response import Response

from common.options import serializer_of
from corpus.importing.documents import DOCUMENTS, DocumentOptions
from corpus.importing.kinds import Chosen, ImportKind
from corpus.importing.tasks import start_import
from corpus.importing.uploads import Upload
from jobs.api import JobSerializer, accepted
from jobs.following import run_here
from jobs.models import Job


class PreviewSerializer(serializers.Serializer):
    preview = serializers.BooleanField(
        default=False, help_text="Store nothing. Answer with a job whose `result` tells what would be stored."
    )


class OneFileSerializer(PreviewSerializer):
    file = serializers.FileField()
    background = serializers.BooleanField(
        default=False, help_text="Answer at once with a job, and do not wait."
    )


def import_file(
    kind: ImportKind, data: Chosen, chosen: Chosen, answer: Callable[[Job], Response]
) -> Response:
    """For a route that answers with what was made: the request runs its own job, then calls `answer(job)`."""
    upload = Upload([data["file"]])
    if data["preview"] or data["background"]:
        return accepted(start_import(kind, upload, chosen, preview=data["preview"]))
    return answer(run_here(lambda: start_import(kind, upload, chosen)))


class ImportSerializer(serializer_of(DocumentOptions), PreviewSerializer):  # type: ignore[misc]
    files = serializers.ListField(child=serializers.FileField(allow_empty_file=True), allow_empty=False)
    paths = serializers.ListField(
        child=serializers.CharField(max_length=1000),
        required=False,
        help_text="Each file's path within a folder, in order. A subfolder is a topic.",
    )


class ImportView(views.APIView):
    parser_classes = [parsers.MultiPartParser]

    @extend_schema(request=ImportSerializer, responses={202: JobSerializer}, tags=["datasets"])
    def post(self, request: Request) -> Response:
        """Upload files and import them in the background. The job tells what was added, or what is wrong."""
        form = ImportSerializer(data=request.data)
        form.is_valid(raise_exception=True)
        data = form.validated_data
        upload = Upload(data["files"], data.get("paths", ()))
        return accepted(start_import(DOCUMENTS, upload, DocumentOptions.given(data), preview=data["preview"]))


urlpatterns = [path("imports/", ImportView.as_view(), name="imports")]
