from django.urls import URLPattern, URLResolver, include, path

from reader.drafts.api import drafts, sentences, sources, versions

sentence = [
    path("", sentences.SentenceDetail.as_view(), name="draft-sentence"),
    path("decision/", sentences.SentenceDecision.as_view(), name="draft-decision"),
    path("citations/", sentences.SentenceCitations.as_view(), name="draft-citations"),
    path("citations/<slug:citation>/", sentences.SentenceCitation.as_view(), name="draft-citation"),
]
draft: list[URLPattern | URLResolver] = [
    path("", drafts.DraftDetail.as_view(), name="draft"),
    path("check/", drafts.DraftCheck.as_view(), name="draft-check"),
    path("sentences/", sentences.SentenceList.as_view(), name="draft-sentences"),
    path("sentences/<int:sentence>/", include(sentence)),
    path("search/", sources.SourceSearch.as_view(), name="draft-search"),
    path("sources/", sources.SourceList.as_view(), name="draft-sources"),
    path("sources/<slug:source>/", sources.SourceDetail.as_view(), name="draft-source"),
    path("colleagues/", drafts.ColleagueList.as_view(), name="draft-colleagues"),
    path("colleagues/<path:name>/", drafts.ColleagueDetail.as_view(), name="draft-colleague"),
    path("sign/", versions.DraftSigning.as_view(), name="draft-sign"),
    path("versions/", versions.VersionList.as_view(), name="draft-versions"),
    path("versions/<int:number>/", versions.VersionDetail.as_view(), name="draft-version"),
    path("versions/<int:number>/restore/", versions.VersionRestoring.as_view(), name="draft-restore"),
    path("download.<slug:form>", drafts.DraftDownload.as_view(), name="draft-download"),
]
urlpatterns = [
    path("drafts/", drafts.DraftList.as_view(), name="drafts"),
    path("drafts/<int:pk>/", include(draft)),
]
