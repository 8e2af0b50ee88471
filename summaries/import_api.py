from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import parsers, serializers, views
from rest_framework.request import Request
from rest_framework.response import Response

from common.options import serializer_of
from jobs.api import JobSerializer, accepted
from summaries.importing.task import start_upload
from summaries.importing.uploads import Upload
from wherefrom.reading.options import Options
from wherefrom.text.names import NAME_LENGTH


class Texts(serializers.ListField):
    child = serializers.CharField(max_length=1000)


class ImportSerializer(serializer_of(Options)):  # type: ignore[misc]
    dataset = serializers.CharField(max_length=NAME_LENGTH)
    files = serializers.ListField(child=serializers.FileField(allow_empty_file=True), allow_empty=False)
    paths = Texts(
        required=False, help_text="Each file's path within a folder, in order. A subfolder is a topic."
    )


class ImportView(views.APIView):
    parser_classes = [parsers.MultiPartParser]

    @extend_schema(request=ImportSerializer, responses={202: JobSerializer}, tags=["datasets"])
    def post(self, request: Request) -> Response:
        """Upload files and import them in the background. The job tells what was added, or what is wrong."""
        form = ImportSerializer(data=request.data)
        form.is_valid(raise_exception=True)
        chosen = form.validated_data
        upload = Upload(chosen["files"], chosen.get("paths", ()))
        return accepted(start_upload(upload, chosen["dataset"], Options.of(chosen)))


urlpatterns = [path("imports/", ImportView.as_view(), name="imports")]
