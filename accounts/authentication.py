"""Who is calling the API, and whether they may."""

from typing import Any

from rest_framework import authentication, exceptions, permissions
from rest_framework.request import Request

from accounts.actions import digest
from accounts.models import User


class TokenAuthentication(authentication.TokenAuthentication):
    def authenticate_credentials(self, key: str) -> tuple[User, None]:
        if user := User.objects.filter(apitoken__digest=digest(key), is_active=True).first():
            return user, None
        raise exceptions.AuthenticationFailed("This token is not valid. Make a new one on your account page.")


class IsCoordinator(permissions.BasePermission):
    message = "This is for coordinators."

    def has_permission(self, request: Request, view: Any) -> bool:
        return request.user.is_staff
