from collections.abc import Callable
from functools import wraps
from typing import Any

from django.conf import settings
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from django.http.response import HttpResponseBase

from accounts.models import User
from accounts.sso.configuration import SignOn


def person(request: Any) -> User:
    """The logged-in user of a Django or REST request."""
    if not isinstance(request.user, User):
        raise PermissionDenied("Log in first.")
    return request.user


def sign_on_in_use() -> SignOn:
    if not settings.SIGN_ON:
        raise PermissionDenied("Single sign-on is not set up here.")
    return settings.SIGN_ON


def coordinator_required(view: Callable[..., HttpResponseBase]) -> Callable[..., HttpResponseBase]:
    @wraps(view)
    def checked(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        if not person(request).is_coordinator:
            raise PermissionDenied("This page is for coordinators.")
        return view(request, *args, **kwargs)

    return login_required(checked)
