from drf_spectacular.utils import extend_schema
from rest_framework import routers, serializers, status, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from jobs.actions import cancel_job, retry_job
from jobs.models import Job


class JobSerializer(serializers.ModelSerializer):
    state = serializers.CharField(read_only=True, help_text="queued, running, done, failed or cancelled")

    class Meta:
        model = Job
        fields = [
            *("id", "title", "state", "percent", "message", "error"),
            *("result", "holdup", "created_at", "ended_at"),
        ]


def accepted(job: Job) -> Response:
    """The answer of every call that starts a job."""
    return Response(JobSerializer(job).data, status=status.HTTP_202_ACCEPTED)


class JobViewSet(viewsets.ReadOnlyModelViewSet):
    queryset = Job.objects.all()
    serializer_class = JobSerializer

    @extend_schema(request=None, responses={202: JobSerializer})
    @action(detail=True, methods=["post"])
    def cancel(self, request: Request, pk: str) -> Response:
        cancel_job(job := self.get_object())
        return accepted(job)

    @extend_schema(request=None, responses={202: JobSerializer})
    @action(detail=True, methods=["post"])
    def retry(self, request: Request, pk: str) -> Response:
        retry_job(job := self.get_object())
        return accepted(job)


router = routers.SimpleRouter()
router.register("jobs", JobViewSet)
urlpatterns = router.urls
