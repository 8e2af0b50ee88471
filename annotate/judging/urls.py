from django.urls import path

from annotate.judging import views

urlpatterns = [
    path("studies/", views.my_work, name="my-work"),
    path("studies/<str:name>/judge/", views.my_work, name="judge"),
]
