from django.urls import path

from annotate.crowd import views

urlpatterns = [
    path("join/<str:token>", views.join, name="join"),
    path("join/<str:token>/", views.join, name="join-with-slash"),
    path("join/again/<str:token>", views.join_again, name="join-again"),
    path("studies/participation/", views.participation, name="participation"),
]
