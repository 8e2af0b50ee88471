from django.urls import include, path

from reader import views

topic = [
    path("", views.read, name="reader-topic"),
    path("summary.<slug:form>", views.export, name="reader-export"),
    path("documents/", views.documents, name="reader-documents"),
    path("documents/<int:document>/", views.sentences, name="reader-sentences"),
    path("paste/", views.paste, name="reader-paste"),
]
urlpatterns = [
    path("reader/", views.datasets, name="reader"),
    path("reader/<str:dataset>/", views.topics, name="reader-dataset"),
    path("reader/<str:dataset>/access/", views.share, name="reader-access"),
    path("reader/<str:dataset>/<int:topic>/", include(topic)),
]
