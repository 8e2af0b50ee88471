import pytest
from django.urls import reverse

from accounts.actions import add_user
from annotate.actions.studies import change_state
from reader.actions import share_dataset
from reader.drafts import api, urls
from reader.drafts.panels import PANELS
from reader.drafts.sharing import share_draft
from reader.drafts.starting import NewDraft, create_draft
from reader.drafts.versions import save_version
from tests.reader.drafts.support import EARLY, DraftApi, file_of, upload_of, word_file
from tests.reader.test_access import names, send, study_for
from tests.support.jobs import run_jobs
from wherefrom.errors import Refusal

READ, REVIEW, OWN, DELETE = "read", "review", "own", "delete"
RIGHTS = {
    "owner": {READ, REVIEW, OWN, DELETE},
    "reviewer": {READ, REVIEW},
    "reader": {READ},
    "coordinator": {READ, DELETE},
}
SECRETS = (b"Secret", b"harbour", b"Nine people")


@pytest.fixture
def secret(dataset, analyst):
    share_dataset(dataset, [analyst])
    new = NewDraft(
        title="Secret",
        file=file_of("a.docx", word_file("Nine people died in the storm.")),
        dataset=dataset,
        sources=upload_of(EARLY),
    )
    draft = create_draft(analyst, new)
    run_jobs()
    save_version(draft, analyst, "")
    return draft


def requests(draft):
    """Every route of a draft, as (name, method, URL, data, the right that it takes)."""
    sentence, source = draft.sentences.get().pk, f"u{draft.sources.first().pk}"
    query = {"sentence": sentence, "source": source}
    for name, method, arguments, data, right in [
        ("draft", "get", [], {}, READ),
        ("draft-version", "get", [1], {}, READ),
        ("draft-changes", "get", [], {}, READ),
        *(("draft-panel", "get", [panel], query, READ) for panel in PANELS),
        ("draft-picture", "get", [], {"q": "word/media/image1.png"}, READ),
        ("draft-download", "get", ["md"], {}, READ),
        ("api:draft", "get", [], {}, READ),
        ("api:draft-sentences", "get", [], {}, READ),
        ("api:draft-sentence", "get", [sentence], {}, READ),
        ("api:draft-search", "get", [], {"q": "harbour"}, READ),
        ("api:draft-sources", "get", [], {}, READ),
        ("api:draft-source", "get", [source], {}, READ),
        ("api:draft-colleagues", "get", [], {}, READ),
        ("api:draft-versions", "get", [], {}, READ),
        ("api:draft-version", "get", [1], {}, READ),
        ("api:draft-download", "get", ["html"], {"version": 1}, READ),
        ("api:draft-sign", "post", [], {"clock": draft.clock}, REVIEW),
        ("api:draft-check", "post", [], {}, REVIEW),
        ("api:draft-versions", "post", [], {}, REVIEW),
        ("api:draft-decision", "put", [sentence], {"revision": 0, "verdict": "assessment"}, REVIEW),
        ("api:draft-citations", "post", [sentence], {"source": source, "sentence": 0}, REVIEW),
        ("api:draft-citation", "delete", [sentence, f"{source}-0"], {}, REVIEW),
        ("api:draft-sentence", "patch", [sentence], {"revision": 1, "text": "It rained."}, OWN),
        ("api:draft", "patch", [], {"title": "Secret too"}, OWN),
        ("api:draft-restore", "post", [1], {}, OWN),
        ("api:draft-source", "patch", [source], {"date": "2020-01-01"}, OWN),
        ("api:draft-source", "delete", [source], {}, OWN),
        ("api:draft-colleagues", "post", [], {"name": "boss", "may": "read"}, OWN),
        ("api:draft-colleague", "delete", ["boss"], {}, OWN),
        ("draft-delete", "post", [], {}, DELETE),
    ]:
        yield name, method, reverse(name, args=[draft.pk, *arguments]), data, right


def test_no_route_escapes_these_tests(secret):
    routes = names(urls.urlpatterns) | {f"api:{name}" for name in names(api.urlpatterns)}
    assert routes == {name for name, *_ in requests(secret)} | {"drafts", "api:drafts"}


@pytest.mark.parametrize("who", [*RIGHTS, "stranger", "barred reviewer", "judging reviewer", "visitor"])
def test_every_route_as_every_kind_of_person(secret, dataset, analyst, client, client_of, who):
    add_user("boss", "coordinator")
    user = (
        analyst
        if who == "owner"
        else add_user("someone", "coordinator" if who == "coordinator" else "analyst")
    )
    share_dataset(dataset, {analyst, user})
    if who.endswith(("reviewer", "reader")):
        share_draft(secret, "someone", "read" if who == "reader" else "review")
    if who == "barred reviewer":
        share_dataset(dataset, [analyst])
    if who == "judging reviewer":
        study_for(user, dataset)
    client = client if who == "visitor" else client_of(user)
    if who in ("stranger", "barred reviewer"):
        assert not any(
            b"Secret" in client.get(path).content for path in ("/drafts/?all", "/api/drafts/?all=true")
        )
    for name, method, address, data, right in list(requests(secret)):
        response = send(client, name, method, address, data)
        if who == "visitor":
            assert response.status_code == 401 if name.startswith("api:") else "/login/" in response.url
        elif right in RIGHTS.get(who, ()):
            assert response.status_code < 400, (name, method, response.content)
        else:
            assert response.status_code == (404 if who in ("stranger", "barred reviewer") else 403), (
                name,
                method,
            )
            assert not any(words in response.content for words in SECRETS)


def test_a_draft_is_not_shared_past_its_datasets_readers(secret, colleague):
    with pytest.raises(Refusal, match="may not read"):
        share_draft(secret, "Colleague", "read")


def test_the_owner_is_told_of_a_colleague_who_is_kept_out(secret, dataset, analyst, colleague, client_of):
    share_dataset(dataset, [analyst, colleague])
    share_draft(secret, "colleague", "read")
    client, dialog = client_of(analyst), reverse("draft-panel", args=[secret.pk, "sharing"])
    assert "cannot open it now" not in client.get(dialog).text
    study_for(colleague, dataset)
    assert "cannot open it now" in client.get(dialog).text


def test_no_draft_starts_on_a_closed_dataset_or_reaches_anothers_source(owner, dataset, colleague, client_of):
    client, new = client_of(colleague), {"text": "It rained.", "dataset": "news"}
    assert client.post("/api/drafts/", new).status_code == 404
    share_dataset(dataset, [colleague])
    theirs = DraftApi(client, client.post("/api/drafts/", new).json()["id"])
    private = owner.call("get", "sources/")["results"][0]["id"]
    assert theirs.send("get", f"sources/{private}/").status_code == 404
    assert theirs.send("get", f"sentences/{owner.sentence('450')['id']}/").status_code == 404
    citations = f"sentences/{theirs.sentence('rained')['id']}/citations/"
    assert theirs.send("post", citations, source=private, sentence=0).status_code == 400
    assert theirs.call("get", "search/", q="gymnasium") == []
    study_for(colleague, dataset)
    assert client.post("/api/drafts/", new).status_code == theirs.send("get").status_code == 403
    theirs.call("delete")


def test_an_item_copied_into_a_draft_gets_no_verdict_until_its_study_closes(dataset, analyst, client_of):
    study = study_for(analyst, dataset)
    item = study.items.first()
    new = NewDraft(text=item.summary.upper(), sources=upload_of({"copied.txt": item.eval_1}))
    copied = DraftApi(client_of(analyst), create_draft(analyst, new).pk)
    run_jobs()
    [sentence] = copied.sentences()
    assert (sentence["verdict"], sentence["score"], sentence["citations"]) == ("not_checked", None, [])
    change_state(study, "close")
    copied.call("get")
    run_jobs()
    assert copied.sentences()[0]["score"] is not None
