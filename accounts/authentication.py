"""Who is calling the API, and whether they may."""

from typing import Any

from django.conf import settings
from django.utils import timezone
from rest_framework import authentication, exceptions, permissions
from rest_framework.request import Request

from accounts.actions import digest
from accounts.models import User


class TokenAuthentication(authentication.TokenAuthentication):
    def authenticate_credentials(self, key: str) -> tuple[User, None]:
        user = User.objects.filter(apitoken__digest=digest(key), is_active=True).first()
        if not user:
            raise exceptions.AuthenticationFailed(
                "This token is not valid. Make a new one on your account page."
            )
        # Otherwise a token would outlive its owner's removal at the provider.
        identity = None if user.has_working_password else user.sign_on
        if identity and identity.seen_at + settings.SIGN_ON.login_life < timezone.now():
            raise exceptions.AuthenticationFailed("Log in with single sign-on, and this token works again.")
        return user, None


class IsCoordinator(permissions.BasePermission):
    message = "This is for coordinators."

    def has_permission(self, request: Request, view: Any) -> bool:
        return request.user.is_staff
