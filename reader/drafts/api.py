from typing import Any

from django.db.models import QuerySet
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import include, path
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import generics, permissions, status
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import Serializer

from accounts.access import person
from corpus.importing.uploads import Upload
from reader.drafts import access, actions, checking, editing, serializers, sources, versions
from reader.drafts.access import Right
from reader.drafts.changes import Overtaken
from reader.drafts.exports import FORMS, download_draft
from reader.drafts.listings import draft_list
from reader.drafts.models import Draft, DraftSentence
from reader.drafts.searching import search_sources
from wherefrom.errors import Refusal


class DraftView(generics.GenericAPIView):
    """Open to any account, since `access.open_draft` decides."""

    permission_classes = [permissions.IsAuthenticated]
    # Tells the schema what kind of thing `pk` is.
    queryset = Draft.objects.none()

    def handle_exception(self, error: Exception) -> Response:
        if isinstance(error, Overtaken):
            return Response({"detail": str(error)}, status.HTTP_409_CONFLICT)
        return super().handle_exception(error)

    def open(self, needed: Right = Right.READ) -> Draft:
        return access.open_draft(person(self.request), self.kwargs["pk"], needed).draft

    def open_sentence(self, needed: Right) -> tuple[Draft, DraftSentence]:
        draft = self.open(needed)
        return draft, get_object_or_404(draft.sentences, pk=self.kwargs["sentence"])

    def given(self, kind: type[Serializer], *, in_query: bool = False) -> Any:
        form = kind(data=self.request.query_params if in_query else self.request.data)
        form.is_valid(raise_exception=True)
        return form.validated_data

    def listing(self, rows: Any) -> Response:
        return self.get_paginated_response(self.get_serializer(self.paginate_queryset(rows), many=True).data)

    def whole(self, pk: int, code: int = status.HTTP_200_OK) -> Response:
        opened = access.open_draft(person(self.request), pk)
        checking.catch_up(opened.draft)
        # Read before the counts, so that "ready" never comes with those of an unfinished check.
        state = checking.draft_status(opened.draft).state
        draft: Any = get_object_or_404(draft_list(opened.user, everyones=True), pk=pk)
        draft.you_may, draft.state = opened.role, state
        return Response(serializers.DraftSerializer(draft).data, code)


def _entry(sentence: DraftSentence) -> Response:
    sentence.refresh_from_db()
    return Response(serializers.EntrySerializer(sentence.entry).data)


class DraftList(DraftView):
    serializer_class = serializers.DraftRowSerializer

    @extend_schema(
        parameters=[OpenApiParameter("all", bool, description="Everyone's, for a coordinator.")],
        responses=serializers.DraftRowSerializer(many=True),
    )
    def get(self, request: Request) -> Response:
        """Your drafts, and those shared with you."""
        return self.listing(draft_list(person(request), everyones=request.query_params.get("all") == "true"))

    @extend_schema(request=serializers.NewDraftSerializer, responses={202: serializers.DraftSerializer})
    def post(self, request: Request) -> Response:
        """Start a draft. Read it until its `state` is `ready`."""
        user, data = person(request), self.given(serializers.NewDraftSerializer)
        dataset, topic = actions.chosen_dataset(user, data["dataset"], data.get("topic"))
        new = actions.NewDraft(
            title=data["title"],
            file=data.get("file"),
            text=data["text"],
            sources=Upload(data["sources"], data["paths"]),
            dataset=dataset,
            topic=topic,
            checker=data["checker"],
        )
        return self.whole(actions.create_draft(user, new).pk, status.HTTP_202_ACCEPTED)


class DraftDetail(DraftView):
    serializer_class = serializers.DraftSerializer

    def get(self, request: Request, pk: int) -> Response:
        """How far the check has come, and how many statements are open."""
        return self.whole(pk)

    @extend_schema(request=serializers.DraftChangeSerializer)
    def patch(self, request: Request, pk: int) -> Response:
        """Rename it, or change its checker."""
        draft, data = self.open(Right.OWN), self.given(serializers.DraftChangeSerializer)
        actions.rename_draft(draft, data["title"])
        if data["checker"]:
            actions.change_checker(draft, data["checker"])
        return self.whole(pk)

    def delete(self, request: Request, pk: int) -> Response:
        """Delete it, with its versions and the sources that were uploaded with it."""
        actions.delete_draft(access.open_to_delete(person(request), pk))
        return Response(status=status.HTTP_204_NO_CONTENT)


class DraftCheck(DraftView):
    @extend_schema(request=None, responses={202: serializers.DraftSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Resume a check that has stopped. Otherwise have a worker get ready, so that an edit is quick."""
        checking.resume(self.open(Right.REVIEW))
        return self.whole(pk, status.HTTP_202_ACCEPTED)


class SentenceList(DraftView):
    serializer_class = serializers.EntrySerializer

    @extend_schema(parameters=[serializers.SinceSerializer], responses=serializers.EntrySerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        """The sentences in order, with verdicts, citations, conflicts and decisions."""
        rows: QuerySet[Any] = self.open().sentences.all()
        since = self.given(serializers.SinceSerializer, in_query=True).get("since")
        page = self.paginate_queryset(
            rows.exclude(text="") if since is None else rows.filter(changed__gt=since)
        )
        return self.get_paginated_response(
            self.get_serializer([row.entry for row in page or ()], many=True).data
        )


class SentenceDetail(DraftView):
    serializer_class = serializers.EntrySerializer

    def get(self, request: Request, pk: int, sentence: int) -> Response:
        """One sentence."""
        return _entry(self.open_sentence(Right.READ)[1])

    @extend_schema(request=serializers.EditSerializer)
    def patch(self, request: Request, pk: int, sentence: int) -> Response:
        """Reword it. Only what changed is checked again."""
        (draft, row), data = self.open_sentence(Right.OWN), self.given(serializers.EditSerializer)
        editing.edit_sentence(draft, person(request), row, data["revision"], data["text"])
        return _entry(row)


class SentenceDecision(DraftView):
    serializer_class = serializers.EntrySerializer

    @extend_schema(request=serializers.NewDecisionSerializer)
    def put(self, request: Request, pk: int, sentence: int) -> Response:
        """Overrule the verdict with a reason, or mark the sentence as an own `assessment`."""
        draft, row = self.open_sentence(Right.REVIEW)
        editing.decide(draft, person(request), row, **self.given(serializers.NewDecisionSerializer))
        return _entry(row)

    @extend_schema(parameters=[serializers.RevisionSerializer], responses={200: serializers.EntrySerializer})
    def delete(self, request: Request, pk: int, sentence: int) -> Response:
        """Withdraw the decision."""
        draft, row = self.open_sentence(Right.REVIEW)
        revision = self.given(serializers.RevisionSerializer, in_query=True)["revision"]
        editing.decide(draft, person(request), row, revision, "", "")
        return _entry(row)


class SentenceCitations(DraftView):
    @extend_schema(request=serializers.NewCitationSerializer, responses=serializers.EntrySerializer)
    def post(self, request: Request, pk: int, sentence: int) -> Response:
        """Cite a sentence of a source."""
        (draft, row), data = self.open_sentence(Right.REVIEW), self.given(serializers.NewCitationSerializer)
        editing.add_citation(draft, person(request), row, data["source"], data["sentence"])
        return _entry(row)


class SentenceCitation(DraftView):
    @extend_schema(responses={200: serializers.EntrySerializer})
    def delete(self, request: Request, pk: int, sentence: int, citation: str) -> Response:
        """Remove a citation."""
        draft, row = self.open_sentence(Right.REVIEW)
        editing.remove_citation(draft, row, citation)
        return _entry(row)


class SourceSearch(DraftView):
    pagination_class = None

    @extend_schema(
        parameters=[serializers.SourceSearchSerializer], responses=serializers.QuoteSerializer(many=True)
    )
    def get(self, request: Request, pk: int) -> Response:
        """The source sentences that hold most of these words."""
        found = search_sources(
            self.open(), self.given(serializers.SourceSearchSerializer, in_query=True)["q"]
        )
        return Response(serializers.QuoteSerializer(found, many=True).data)


class SourceList(DraftView):
    serializer_class = serializers.SourceFactsSerializer

    @extend_schema(responses=serializers.SourceFactsSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        """The sources, oldest first."""
        return self.listing(sources.list_sources(self.open()))

    @extend_schema(request=serializers.SourceFilesSerializer, responses={202: serializers.DraftSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Add sources and check again. Each sentence then has its `earlier` verdict."""
        draft, data = self.open(Right.OWN), self.given(serializers.SourceFilesSerializer)
        actions.add_sources(draft, person(request), Upload(data["sources"], data["paths"]))
        return self.whole(pk, status.HTTP_202_ACCEPTED)


class SourceDetail(DraftView):
    serializer_class = serializers.SourceTextSerializer

    def get(self, request: Request, pk: int, source: str) -> Response:
        """A source with its sentences."""
        if (document := sources.load_sources(self.open(), [source]).get(source)) is None:
            raise Http404
        texts = [document.text[start:end] for start, end, _ in document.sentences]
        return Response(self.get_serializer({**vars(document), "id": source, "sentences": texts}).data)

    @extend_schema(request=serializers.SourceDateSerializer)
    def patch(self, request: Request, pk: int, source: str) -> Response:
        """Correct an uploaded source's date, and check again."""
        draft = self.open(Right.OWN)
        actions.date_source(draft, _uploaded(source), self.given(serializers.SourceDateSerializer)["date"])
        return self.get(request, pk, source)

    def delete(self, request: Request, pk: int, source: str) -> Response:
        """Remove an uploaded source, and check again."""
        actions.remove_source(self.open(Right.OWN), _uploaded(source))
        return Response(status=status.HTTP_204_NO_CONTENT)


def _uploaded(source: str) -> int:
    if sources.is_source_id(source, sources.IN_DATASET):
        raise Refusal("This document belongs to a dataset, which only a coordinator can change.")
    if not sources.is_source_id(source, sources.UPLOADED):
        raise Http404
    return int(source[1:])


class ColleagueList(DraftView):
    serializer_class = serializers.ColleagueSerializer

    @extend_schema(responses=serializers.ColleagueSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        """Who it is shared with."""
        return self.listing(self.open().colleagues.select_related("user"))

    def post(self, request: Request, pk: int) -> Response:
        """Let a colleague read or review it."""
        draft, data = self.open(Right.OWN), self.given(serializers.ColleagueSerializer)
        return Response(self.get_serializer(actions.share_draft(draft, data["user"], data["may"])).data)


class ColleagueDetail(DraftView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int, name: str) -> Response:
        """Stop sharing it with someone."""
        actions.unshare_draft(self.open(Right.OWN), name)
        return Response(status=status.HTTP_204_NO_CONTENT)


class VersionList(DraftView):
    serializer_class = serializers.VersionRowSerializer

    @extend_schema(responses=serializers.VersionRowSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        """The versions, newest first."""
        return self.listing(self.open().versions.defer("entries", "sources"))

    @extend_schema(
        request=serializers.VersionNoteSerializer, responses={201: serializers.VersionRowSerializer}
    )
    def post(self, request: Request, pk: int) -> Response:
        """Keep the draft as it stands, without signing."""
        draft, note = self.open(Right.REVIEW), self.given(serializers.VersionNoteSerializer)["note"]
        version = versions.save_version(draft, person(request), note)
        return Response(self.get_serializer(version).data, status.HTTP_201_CREATED)


class DraftSigning(DraftView):
    @extend_schema(request=serializers.SignatureSerializer, responses={201: serializers.VersionSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Sign off. This freezes a version with who, when, the sources, the models and what is open."""
        draft = self.open(Right.REVIEW)
        version = versions.sign_draft(draft, person(request), **self.given(serializers.SignatureSerializer))
        return Response(serializers.VersionSerializer(version).data, status.HTTP_201_CREATED)


class VersionDetail(DraftView):
    serializer_class = serializers.VersionSerializer

    def get(self, request: Request, pk: int, number: int) -> Response:
        """A version with its sentences and sources."""
        version = access.open_version(access.open_draft(person(request), pk), number)
        return Response(self.get_serializer(version).data)


class VersionRestoring(DraftView):
    @extend_schema(request=None, responses=serializers.DraftSerializer)
    def post(self, request: Request, pk: int, number: int) -> Response:
        """Go back to a version. The draft as it stands is kept as a version first."""
        opened = access.open_draft(person(request), pk, Right.OWN)
        versions.restore_version(opened.draft, opened.user, access.open_version(opened, number))
        return self.whole(pk)


class DraftDownload(DraftView):
    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        # The address names the format, whatever the Accept header says.
        return super().perform_content_negotiation(request, force=True)

    @extend_schema(
        operation_id="drafts_download",
        parameters=[serializers.DownloadSerializer, OpenApiParameter("form", str, "path", enum=FORMS)],
        responses={(200, "application/octet-stream"): bytes},
    )
    def get(self, request: Request, pk: int, form: str) -> HttpResponse:
        """The draft with its edits, footnotes and comments."""
        opened = access.open_draft(person(request), pk)
        data = self.given(serializers.DownloadSerializer, in_query=True)
        version = access.open_version(opened, data["version"]) if "version" in data else None
        return download_draft(opened.draft, version, form, data["clean"])


sentence = [
    path("", SentenceDetail.as_view(), name="draft-sentence"),
    path("decision/", SentenceDecision.as_view(), name="draft-decision"),
    path("citations/", SentenceCitations.as_view(), name="draft-citations"),
    path("citations/<slug:citation>/", SentenceCitation.as_view(), name="draft-citation"),
]
draft = [
    path("", DraftDetail.as_view(), name="draft"),
    path("check/", DraftCheck.as_view(), name="draft-check"),
    path("sentences/", SentenceList.as_view(), name="draft-sentences"),
    path("sentences/<int:sentence>/", include(sentence)),
    path("search/", SourceSearch.as_view(), name="draft-search"),
    path("sources/", SourceList.as_view(), name="draft-sources"),
    path("sources/<slug:source>/", SourceDetail.as_view(), name="draft-source"),
    path("colleagues/", ColleagueList.as_view(), name="draft-colleagues"),
    path("colleagues/<path:name>/", ColleagueDetail.as_view(), name="draft-colleague"),
    path("sign/", DraftSigning.as_view(), name="draft-sign"),
    path("versions/", VersionList.as_view(), name="draft-versions"),
    path("versions/<int:number>/", VersionDetail.as_view(), name="draft-version"),
    path("versions/<int:number>/restore/", VersionRestoring.as_view(), name="draft-restore"),
    path("download.<slug:form>", DraftDownload.as_view(), name="draft-download"),
]
urlpatterns = [
    path("drafts/", DraftList.as_view(), name="drafts"),
    path("drafts/<int:pk>/", include(draft)),
]
