from django.urls import include, path

from reader.drafts import views

draft = [
    path("", views.draft, name="draft"),
    path("versions/<int:number>/", views.draft, name="draft-version"),
    path("changes/", views.changes, name="draft-changes"),
    path("panels/<slug:name>/", views.panel, name="draft-panel"),
    path("download.<slug:form>", views.download, name="draft-download"),
    path("picture/", views.picture, name="draft-picture"),
    path("delete/", views.delete, name="draft-delete"),
]
urlpatterns = [
    path("drafts/", views.drafts, name="drafts"),
    path("drafts/<int:pk>/", include(draft)),
]
