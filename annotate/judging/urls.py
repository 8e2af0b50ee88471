from django.urls import include, path

from annotate.judging import feed, practice, views

urlpatterns = [
    path("studies/outbox/", feed.outbox, name="outbox"),
    path("studies/<str:name>/judge/", views.judge, name="judge"),
    path("studies/<str:name>/items/", feed.items, name="judge-items"),
    path("studies/<str:name>/answers/", views.my_answers, name="my-answers"),
    path("studies/<str:name>/guidelines/", views.guidelines, name="study-guidelines"),
    path("studies/<str:name>/practice/", practice.practise, name="practice"),
    path("studies/", views.my_work, name="my-work"),
    path("", include("annotate.crowd.urls")),
]
