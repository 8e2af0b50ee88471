from django.urls import path

from accounts import views
from accounts.sso import views as sso

urlpatterns = [
    path("login/", views.LoginView.as_view(), name="login"),
    path("logout/", views.log_out, name="logout"),
    path("account/", views.account, name="account"),
    path("invitation/<slug:secret>/", views.invitation, name="invitation"),
    path("login/sso/", sso.log_in, name="sso-login"),
    path("login/sso/callback/", sso.callback, name="sso-callback"),
    path("account/sso/", sso.link, name="sso-link"),
    path("invitation/<slug:secret>/sso/", sso.accept_invitation, name="sso-invitation"),
]
