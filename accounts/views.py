from typing import Any

from django.conf import settings
from django.contrib import auth, messages
from django.contrib.auth import views as auth_views
from django.contrib.auth.decorators import login_required
from django.contrib.auth.forms import AuthenticationForm, PasswordChangeForm, SetPasswordForm
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.middleware.csrf import rotate_token
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.decorators import method_decorator
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST
from django.views.generic import FormView

from accounts import actions
from accounts.access import person
from accounts.lockouts import remember_device
from accounts.middleware import clear_tabs, mark_left
from accounts.models import ApiToken, User


def is_from_here(request: HttpRequest) -> bool:
    """Browsers name the site that a post comes from, which says as much as a CSRF token and never expires."""
    own = [f"{request.scheme}://{request.get_host()}", *settings.CSRF_TRUSTED_ORIGINS]
    return request.headers.get("Origin") in own


def _ways_in() -> dict[str, bool]:
    return {"takes_passwords": settings.PASSWORDS, "takes_sign_on": bool(settings.SIGN_ON)}


class LoginView(auth_views.LoginView):
    template_name = "accounts/login.html"

    @method_decorator([csrf_exempt, never_cache])
    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        # Each login and logout ends the tokens of other tabs, and of a second click.
        if is_from_here(request):
            return FormView.dispatch(self, request, *args, **kwargs)
        return super().dispatch(request, *args, **kwargs)

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        return super().get_context_data(has_people=User.objects.exists, **_ways_in(), **context)

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if not settings.PASSWORDS:
            raise PermissionDenied("Passwords are turned off here. Log in with single sign-on.")
        return super().post(request, *args, **kwargs)

    def form_valid(self, form: AuthenticationForm) -> HttpResponse:
        response = super().form_valid(form)
        remember_device(response, form.get_user().get_username())
        return response


@csrf_exempt
@require_POST
def log_out(request: HttpRequest) -> HttpResponse:
    """Works from a tab of any age, since whoever presses the button walks away."""
    if "Origin" in request.headers and not is_from_here(request):
        raise PermissionDenied("Another site cannot log you out. Behind a proxy, set WHEREFROM_URL.")
    auth.logout(request)
    # Without JavaScript, other tabs stay as they are. This ends their forms.
    rotate_token(request)
    response = redirect("login")
    clear_tabs(response)
    if settings.SIGN_ON:
        mark_left(response)
    return response


def invitation_url(request: HttpRequest, user: User) -> str:
    return request.build_absolute_uri(reverse("invitation", args=[actions.invite(user)]))


@never_cache
def invitation(request: HttpRequest, secret: str) -> HttpResponse:
    invited = actions.open_invitation(secret).user
    form = SetPasswordForm(invited, request.POST or None)
    if not form.is_valid():
        context = {"form": form, "invited": invited, "secret": secret, **_ways_in()}
        return render(request, "accounts/invitation.html", context)
    user = actions.accept_invitation(secret, form.cleaned_data["new_password1"])
    auth.login(request, user, backend="django.contrib.auth.backends.ModelBackend")
    response = redirect("home")
    remember_device(response, user.username)
    return response


@never_cache
@login_required
def account(request: HttpRequest) -> HttpResponse:
    user = person(request)
    token = actions.issue_token(user) if "token" in request.POST else None
    form = PasswordChangeForm(user, request.POST if "old_password" in request.POST else None)
    if form.is_valid():
        actions.set_password(user, form.cleaned_data["new_password1"])
        auth.update_session_auth_hash(request, user)
        messages.success(request, "Your password is changed. Any other login, API token or link has ended.")
        return redirect("account")
    context = {"form": form, "token": token, "issued": ApiToken.objects.filter(user=user).first()}
    return render(request, "accounts/account.html", context | _ways_in())
