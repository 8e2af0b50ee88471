import re
from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.auth.models import Group
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern

from accounts import actions
from accounts.models import Role, User
from accounts.views import invitation_url
from common.admin import DeskAdmin, admin_page, form_page

admin.site.unregister(Group)


class InviteForm(forms.Form):
    names = forms.CharField(widget=forms.Textarea({"rows": 4}), help_text="One login name a line.")
    role = forms.ChoiceField(choices=Role, initial=Role.ANALYST, widget=forms.RadioSelect)
    group = User._meta.get_field("group").formfield()


@admin.register(User)
class UserAdmin(DeskAdmin):
    list_display = ["username", "role", "group", "status", "last_login"]
    list_filter = ["role", "group", "is_active"]
    search_fields = ["username"]
    fields = ["username", "role", "group", "is_active"]
    readonly_fields = ["username"]
    actions = ["make_links", "deactivate"]
    list_buttons = (("Invite people", "admin:accounts_user_invite"),)

    def get_urls(self) -> list[URLPattern]:
        return [self.page("invite/", self.invite_view, "accounts_user_invite"), *super().get_urls()]

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return True

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return obj != request.user

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Refuse before Django collects every assignment to list it."""
        actions.refuse_deleting_workers(objs)
        return super().get_deleted_objects(objs, request)

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        actions.change_user(obj, role=obj.role, group=obj.group, is_active=obj.is_active)

    @admin.display(description="Status")
    def status(self, user: User) -> str:
        if not user.is_active:
            return "Inactive"
        return "Active" if user.has_usable_password() else "No password yet"

    def invite_view(self, request: HttpRequest) -> HttpResponse:
        @transaction.atomic
        def act(data: dict[str, Any]) -> HttpResponse:
            names = [name for name in re.split(r"[\r\n,]+", data["names"]) if name.strip()]
            return links_page(request, [actions.add_user(n, data["role"], data["group"]) for n in names])

        intro = "Each person gets a single-use link with which they choose a password. No mail is sent."
        return form_page(request, InviteForm, act, title="Invite people", button="Make links", intro=intro)

    @admin.action(description="Make new password links")
    def make_links(self, request: HttpRequest, people: QuerySet[User]) -> HttpResponse:
        with transaction.atomic():
            return links_page(request, list(people))

    @admin.action(description="Deactivate")
    def deactivate(self, request: HttpRequest, people: QuerySet[User]) -> None:
        with transaction.atomic():
            for user in people:
                actions.change_user(user, role=user.role, group=user.group, is_active=False)
        self.message_user(request, "They can no longer log in. Their judgments stay.")


def links_page(request: HttpRequest, people: list[User]) -> HttpResponse:
    links = [(user, invitation_url(request, user)) for user in people]
    days = actions.INVITATION_LIFE.days
    return admin_page(request, "admin/accounts/links.html", "Send these links", links=links, days=days)
