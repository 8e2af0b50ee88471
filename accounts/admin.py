import re
from collections.abc import Sequence
from functools import partial
from typing import Any

from django import forms
from django.conf import settings
from django.contrib import admin, messages
from django.contrib.auth.models import Group
from django.db import transaction
from django.db.models import QuerySet
from django.forms import model_to_dict
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern

from accounts import actions
from accounts.access import person
from accounts.models import Role, User
from accounts.views import invitation_url
from common.admin import DeletingAdmin, admin_page, form_page

admin.site.unregister(Group)


class InviteForm(forms.Form):
    names = forms.CharField(widget=forms.Textarea({"rows": 4}), help_text="One login name a line.")
    role = forms.ChoiceField(choices=Role, initial=Role.ANALYST, widget=forms.RadioSelect)
    group = User._meta.get_field("group").formfield()


class PersonForm(forms.Form):
    role = InviteForm.base_fields["role"]
    group = InviteForm.base_fields["group"]
    is_active = User._meta.get_field("is_active").formfield()


@admin.register(User)
class UserAdmin(DeletingAdmin):
    list_display = ["username", "role", "group", "status", "last_login"]
    list_filter = ["role", "group", "is_active"]
    search_fields = ["username"]
    actions = ["make_links", "deactivate", "delete_selected"]
    deletion_note = "This removes the login."
    instead_of_deleting = ("deactivate", "Deactivate instead")
    list_buttons = (("Invite people", "admin:accounts_user_invite"),)

    def get_queryset(self, request: HttpRequest) -> QuerySet[User]:
        return User.objects.colleagues().select_related("identity")

    def delete_rows(self, request: HttpRequest, rows: Sequence[Any]) -> None:
        actions.delete_people(rows, by=person(request))

    def get_urls(self) -> list[URLPattern]:
        return [
            self.page("", self.changelist_view, "accounts_user_changelist"),
            self.page("invite/", self.invite_view, "accounts_user_invite"),
            self.page("<int:pk>/change/", change, "accounts_user_change"),
            self.page("<str:object_id>/delete/", self.delete_view, "accounts_user_delete"),
        ]

    @admin.display(description="Status")
    def status(self, user: User) -> str:
        if not user.is_active:
            return "Inactive"
        if user.sign_on:
            return "Single sign-on or password" if user.has_working_password else "Single sign-on"
        if not settings.PASSWORDS:
            return "Not linked yet"
        return "Active" if user.has_usable_password() else "No password yet"

    def invite_view(self, request: HttpRequest) -> HttpResponse:
        @transaction.atomic
        def act(data: dict[str, Any]) -> HttpResponse:
            names = [name for name in re.split(r"[\r\n,]+", data["names"]) if name.strip()]
            return links_page(request, [actions.add_user(n, data["role"], data["group"]) for n in names])

        intro = "Each person gets a single-use link with which they set up their login. No mail is sent."
        return form_page(request, InviteForm, act, title="Invite people", button="Make links", intro=intro)

    @admin.action(description="Make new login links")
    def make_links(self, request: HttpRequest, people: QuerySet[User]) -> HttpResponse:
        with transaction.atomic():
            return links_page(request, list(people))

    @admin.action(description="Deactivate")
    def deactivate(self, request: HttpRequest, people: QuerySet[User]) -> None:
        with transaction.atomic():
            for user in people:
                actions.change_user(user, role=user.role, group=user.group, is_active=False)
        self.message_user(request, "They can no longer log in. Their judgments stay.")


def change(request: HttpRequest, pk: int) -> HttpResponse:
    member = get_object_or_404(User.objects.colleagues(), pk=pk)

    def act(data: dict[str, Any]) -> HttpResponse:
        actions.change_user(member, **data)
        messages.success(request, f"Saved {member}.")
        return redirect("admin:accounts_user_changelist")

    form = partial(PersonForm, initial=model_to_dict(member, list(PersonForm.base_fields)))
    template = "admin/accounts/person.html"
    return form_page(request, form, act, title=str(member), button="Save", template=template, member=member)


def links_page(request: HttpRequest, people: list[User]) -> HttpResponse:
    links = [(user, invitation_url(request, user)) for user in people]
    days = actions.INVITATION_LIFE.days
    return admin_page(request, "admin/accounts/links.html", "Send these links", links=links, days=days)
