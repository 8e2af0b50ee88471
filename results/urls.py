from django.urls import path

from results.views import pages

urlpatterns = [
    path("results/", pages.studies, name="results"),
    path("results/<str:name>/", pages.findings, name="study-results"),
]
