import pytest
from django.urls import reverse

from accounts.actions import add_user
from annotate.actions.assigning import assign, move_work
from annotate.actions.studies import change_state, create_study
from reader import api, urls
from reader.actions import share_dataset
from tests.annotate.factories import judge
from tests.corpus.factories import make_dataset
from tests.reader.conftest import THAW
from tests.reader.support import texts, tree, url

SECRETS = (b"harbour", b"alpha", b"The storm")


def requests(topic):
    """Every route below the list of datasets, as (name, method, URL, data, status when it is allowed)."""
    name, document = topic.dataset.name, topic.documents.first().pk
    text = {"text": "Schools shut."}
    yield "reader-sentences", "get", url("reader-sentences", topic, document), {"start": 0, "stop": 9}, 200
    yield "reader-documents", "get", url("reader-documents", topic), {}, 200
    yield "reader-paste", "get", url("reader-paste", topic), {}, 200
    for space, sent, put in (("", 302, "post"), ("api:", 202, "put")):
        for route, method, arguments, data, status in [
            ("reader-dataset", "get", [], {}, 200),
            ("reader-topic", "get", [topic.pk], {}, 200),
            ("reader-export", "get", [topic.pk, "md"], {}, 200),
            ("reader-export", "get", [topic.pk, "html"], {}, 200),
            ("reader-paste", "post", [topic.pk], text, sent),
            ("reader-access", "get", [], {}, 200),
            ("reader-access", put, [], {"people": []}, 200 if space else 302),
        ]:
            yield space + route, method, reverse(space + route, args=[name, *arguments]), data, status
    yield "api:reader-change-paste", "delete", url("api:reader-change-paste", topic, 1), {}, 204


def send(client, name, method, address, data):
    as_json = name.startswith("api:") and method != "get"
    return getattr(client, method)(address, data, **({"content_type": "application/json"} if as_json else {}))


def study_for(user, dataset):
    study = create_study("pilot", dataset, 2, ["alpha:fused"], sample=2)
    assign(study, [user], 1)
    return study


def names(patterns):
    return {n for p in patterns for n in (names(p.url_patterns) if hasattr(p, "url_patterns") else [p.name])}


def test_no_route_escapes_these_tests(topic):
    routes = names(urls.urlpatterns) | {f"api:{name}" for name in names(api.urlpatterns)}
    assert routes == {name for name, *_ in requests(topic)} | {"reader", "api:reader"}


@pytest.mark.parametrize(
    ("role", "granted", "study", "refusal"),
    [
        ("coordinator", False, None, None),
        ("coordinator", False, "open", 403),
        ("coordinator", False, "close", None),
        ("analyst", False, None, 404),
        ("analyst", False, "open", 404),
        ("analyst", False, "close", 404),
        ("analyst", True, None, None),
        ("analyst", True, "open", 403),
        ("analyst", True, "pause", 403),
        ("analyst", True, "close", None),
        ("analyst", True, "close archive", None),
        ("analyst", True, "close reopen", 403),
    ],
)
def test_every_route_as_every_kind_of_person(topic, client_of, role, granted, study, refusal):
    user = add_user("someone", role)
    share_dataset(topic.dataset, [user] * granted)
    if study:
        pilot = study_for(user, topic.dataset)
        for verb in study.removeprefix("open").split():
            change_state(pilot, verb)
    client = client_of(user)
    for name, method, address, data, allowed in requests(topic):
        response = send(client, name, method, address, data)
        expected = refusal or (403 if role == "analyst" and name.endswith("access") else allowed)
        assert response.status_code == expected, (name, method)
        assert not refusal or not any(secret in response.content for secret in SECRETS)


def test_a_visitor_is_sent_to_log_in(topic, client):
    lists = [(name, "get", reverse(name), {}, 200) for name in ("reader", "api:reader")]
    for name, method, address, data, _ in [*lists, *requests(topic)]:
        response = send(client, name, method, address, data)
        assert response.status_code == 401 if name.startswith("api:") else "/login/" in response.url


def test_finishing_ones_items_opens_nothing_but_having_none_left_does(topic, analyst, guest):
    study = study_for(analyst, topic.dataset)
    move_work(study, analyst, [])
    assert guest.get(url("reader-topic", topic)).status_code == 200
    again = create_study("again", topic.dataset, 2, ["alpha:fused"], sample=1)
    assign(again, [analyst], 1)
    judge(again.assignments.get())
    assert "judging the study “again”" in guest.get(url("reader-topic", topic)).text


def test_a_grant_and_a_study_each_reach_one_dataset(topic, analyst, guest):
    elsewhere = make_dataset("elsewhere", [THAW])
    foreign = elsewhere.topics.get()
    assert guest.get(reverse("reader-topic", args=["news", foreign.pk])).status_code == 404
    gap = url("reader-sentences", topic, foreign.documents.get().pk)
    assert guest.get(gap, {"start": 0, "stop": 9}).status_code == 404
    assert "elsewhere" not in guest.get(reverse("reader")).text

    share_dataset(elsewhere, [analyst])
    study_for(analyst, topic.dataset)
    assert guest.get(url("reader-topic", foreign)).status_code == 200
    assert "Closed to you while you judge “pilot”" in texts(tree(guest.get(reverse("reader"))), "locked")[0]
    assert guest.get(reverse("api:reader")).json()["results"] == [
        {"name": "elsewhere", "topics": 1, "judging": None},
        {"name": "news", "topics": 2, "judging": "pilot"},
    ]


def test_a_coordinator_gives_and_takes_access(topic, desk, analyst, client_of):
    page, reader = reverse("reader-access", args=["news"]), client_of(analyst)
    desk.post(page, {"people": ["analyst"]})
    assert tree(desk.get(page)).xpath("//input[@checked]/@value") == ["analyst"]
    assert reader.get(url("reader-topic", topic)).status_code == 200
    assert "nothing was saved" in desk.post(page, {"people": ["nobody"]}).text
    desk.post(page)
    assert reader.get(url("reader-topic", topic)).status_code == 404


def test_the_access_page_says_whom_a_study_keeps_out(dataset, desk, analyst):
    add_user("free")
    study_for(analyst, dataset)
    rows = tree(desk.get(reverse("reader-access", args=["news"]))).xpath("//tbody/tr")
    assert [texts(row, "badge") for row in rows] == [["Kept out until pilot is closed"], []]


def test_access_by_api(dataset, desk, analyst):
    route = reverse("api:reader-access", args=["news"])
    assert desk.put(route, {"people": ["analyst"]}, "application/json").json() == {"people": ["analyst"]}
    assert "'nobody'" in desk.put(route, {"people": ["nobody"]}, "application/json").json()["detail"]
    assert desk.get(route).json() == {"people": ["analyst"]}
