from django.contrib import admin
from django.urls import URLPattern, URLResolver, include, path
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView

from server import views

api: list[URLPattern | URLResolver] = [
    path(
        "", SpectacularSwaggerSplitView.as_view(url_name="api:schema", template_name="api.html"), name="docs"
    ),
    path("schema/", SpectacularAPIView.as_view(), name="schema"),
    path("", include("accounts.api")),
    path("", include("jobs.api")),
    path("", include("corpus.api")),
    path("", include("corpus.importing.api")),
    path("", include("summaries.api")),
    path("", include("attribution.api")),
    path("", include("annotate.api")),
    path("", include("annotate.judging.api")),
    path("", include("results.api")),
    path("", include("results.comparisons.api")),
    path("", include("reader.api")),
    path("", include("reader.drafts.api")),
]
urlpatterns = [
    path("", include("annotate.judging.urls")),
    path("", views.home, name="home"),
    path("healthz", views.healthz),
    path("", include("accounts.urls")),
    path("", include("results.urls")),
    path("", include("reader.urls")),
    path("", include("reader.drafts.urls")),
    path("admin/", admin.site.urls),
    path("api/", include((api, "api"))),
]
handler400 = views.bad_request
handler403 = views.forbidden
handler404 = views.not_found
handler500 = views.server_error
