from typing import Any

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.loader import render_to_string
from django.urls import URLPattern
from django.views.decorators.http import require_POST

from common.admin import DeskAdmin, admin_page
from jobs.actions import cancel_job, retry_job
from jobs.models import Job, Worker


@admin.register(Job)
class JobAdmin(DeskAdmin):
    list_display = ["title", "status", "created_at", "ended_at"]
    list_filter = ["state"]
    actions = None
    change_list_template = "admin/jobs/list.html"
    empty_hint = "Imports, summaries and attribution run here. Start by uploading documents."
    list_buttons = (("Upload documents", "admin:corpus_upload"),)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def get_urls(self) -> list[URLPattern]:
        return [
            self.page("<int:pk>/control/", require_POST(control), "jobs_job_control"),
            *super().get_urls(),
        ]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return super().changelist_view(request, {"workers": Worker.objects.alive().exclude(queues="")})

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        job = get_object_or_404(Job, pk=object_id if object_id.isdecimal() else None)
        return admin_page(request, "admin/jobs/job.html", job.title, job=job, next_url=job.next_url)

    @admin.display(description="Status")
    def status(self, job: Job) -> str:
        return render_to_string("jobs/status.html", {"job": job})


def control(request: HttpRequest, pk: int) -> HttpResponse:
    job = get_object_or_404(Job, pk=pk)
    (retry_job if "retry" in request.POST else cancel_job)(job)
    return redirect(job)
