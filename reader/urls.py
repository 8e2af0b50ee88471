from django.urls import path

from reader import views

urlpatterns = [
    path("reader/", views.datasets, name="reader"),
    path("reader/<str:dataset>/", views.datasets, name="reader-dataset"),
]
