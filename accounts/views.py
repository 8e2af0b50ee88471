from django.contrib import auth, messages
from django.contrib.auth import views as auth_views
from django.contrib.auth.decorators import login_required
from django.contrib.auth.forms import AuthenticationForm, PasswordChangeForm, SetPasswordForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache

from accounts import actions
from accounts.access import person
from accounts.devices import remember_device
from accounts.models import ApiToken, User


class LoginView(auth_views.LoginView):
    template_name = "accounts/login.html"
    extra_context = {"has_people": lambda: User.objects.exists()}

    def form_valid(self, form: AuthenticationForm) -> HttpResponse:
        response = super().form_valid(form)
        remember_device(response, form.get_user().get_username())
        return response


def invitation_url(request: HttpRequest, user: User) -> str:
    return request.build_absolute_uri(reverse("invitation", args=[actions.invite(user)]))


@never_cache
def invitation(request: HttpRequest, secret: str) -> HttpResponse:
    invited = actions.open_invitation(secret).user
    form = SetPasswordForm(invited, request.POST or None)
    if not form.is_valid():
        return render(request, "accounts/invitation.html", {"form": form, "invited": invited})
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
        auth.update_session_auth_hash(request, form.save())
        messages.success(request, "Your password is changed.")
        return redirect("account")
    context = {"form": form, "token": token, "issued": ApiToken.objects.filter(user=user).first()}
    return render(request, "accounts/account.html", context)
