"""The admin site, whose first page walks a coordinator along the whole path."""

from typing import Any

from django.contrib.admin import AdminSite
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.urls import reverse


class Desk(AdminSite):
    site_header = site_title = "Wherefrom"
    index_title = "Desk"
    enable_nav_sidebar = False

    def login(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> HttpResponse:
        if request.user.is_authenticated and not self.has_permission(request):
            raise PermissionDenied("This page is for coordinators.")
        return redirect_to_login(request.GET.get("next", reverse("admin:index")))
