from django.urls import path, re_path

from results.views import pages, queues

FILE = r"(?P<file>[a-z-]+\.(?:csv|jsonl|tex|svg|png|html))$"

urlpatterns = [
    path("results/", pages.studies, name="results"),
    re_path(rf"^results/{FILE}", pages.download, name="comparison-file"),
    path("results/<str:name>/", pages.findings, name="study-results"),
    path("results/<str:name>/annotators/", pages.annotators, name="study-annotators"),
    path("results/<str:name>/exclusions/", pages.exclusions, name="study-exclusions"),
    path("results/<str:name>/methods/", pages.methods_and_downloads, name="study-methods"),
    path("results/<str:name>/refutations/", queues.refutations, name="study-refutations"),
    path("results/<str:name>/refutations/<int:pk>/", queues.code, name="study-refutation"),
    path("results/<str:name>/disagreements/", queues.disagreements, name="study-disagreements"),
    path("results/<str:name>/disagreements/<int:pk>/", queues.decide, name="study-disagreement"),
    re_path(rf"^results/(?P<name>[^/]+)/{FILE}", pages.download, name="study-file"),
]
