"""Who is calling the API, and whether they may."""

from typing import Any

from django.utils import timezone
from rest_framework import authentication, exceptions, permissions
from rest_framework.request import Request

from accounts.access import sign_on_in_use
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
        if not user.has_working_password and hasattr(user, "identity") and not _is_vouched_for(user):
            raise exceptions.AuthenticationFailed("Log in with single sign-on, and this token works again.")
        return user, None


def _is_vouched_for(user: User) -> bool:
    """By a recent login at the provider that is in use."""
    return user.sign_on is not None and timezone.now() < user.sign_on.seen_at + sign_on_in_use().login_life


class IsCoordinator(permissions.BasePermission):
    message = "This is for coordinators."

    def has_permission(self, request: Request, view: Any) -> bool:
        return request.user.is_staff
