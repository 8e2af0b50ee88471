"""The admin site."""

from typing import Any

from django.contrib.admin import AdminSite
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse


class Desk(AdminSite):
    site_header = site_title = "Wherefrom"
    index_title = "Desk"
    enable_nav_sidebar = False

    def index(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> Any:
        # This module is imported before the models are.
        from server.overview import overview

        return overview(request)

    def app_index(self, request: HttpRequest, app_label: str, extra_context: Any = None) -> Any:
        return redirect("admin:index")

    def login(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> HttpResponse:
        if request.user.is_authenticated and not self.has_permission(request):
            raise PermissionDenied("This page is for coordinators.")
        return redirect_to_login(request.GET.get("next", reverse("admin:index")))

    # Django's own pages for these would leave the API token working, and other tabs as they are.

    def password_change(self, request: HttpRequest, extra_context: Any = None) -> Any:
        return redirect("account")

    password_change_done = password_change

    def logout(self, request: HttpRequest, extra_context: Any = None) -> Any:
        return redirect("logout", preserve_request=True)
