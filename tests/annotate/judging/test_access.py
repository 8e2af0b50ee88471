"""Who reaches what, and what never reaches an analyst."""

import pytest
from django.test import Client

from accounts.actions import issue_token
from annotate.actions.studies import change_state
from annotate.judging import api, urls
from tests.annotate.factories import judge, make_people, make_study
from tests.annotate.judging.support import JUDGE, form_of, stored

ROLES = ("owner", "colleague", "coordinator", "outsider", "stranger")
# The colleague works in the same study, the outsider does not, and the stranger is not logged in.
STATUSES = {
    "GET /studies/": (200, 200, 200, 200, 302),
    "GET /studies/pilot/judge/": (200, 200, 404, 404, 302),
    "GET /studies/pilot/judge/?item=TOKEN": (200, 404, 404, 404, 302),
    "GET /studies/pilot/judge/?before=TOKEN": (200, 404, 404, 404, 302),
    "GET /studies/pilot/judge/?after=TOKEN": (200, 404, 404, 404, 302),
    "POST /studies/pilot/judge/": (302, 404, 404, 404, 302),
    "GET /studies/pilot/items/": (200, 200, 404, 404, 302),
    "GET /studies/pilot/items/?before=TOKEN": (200, 404, 404, 404, 302),
    "GET /studies/pilot/answers/": (200, 200, 404, 404, 302),
    "GET /studies/pilot/guidelines/": (200, 200, 200, 404, 302),
    "GET /studies/pilot/practice/": (302, 302, 404, 404, 302),
    "POST /studies/outbox/": (200, 409, 409, 409, 302),
    "GET /api/my/studies/": (200, 200, 200, 200, 401),
    "GET /api/my/studies/pilot/guidelines/": (200, 200, 404, 404, 401),
    "GET /api/my/studies/pilot/assignments/": (200, 200, 404, 404, 401),
    "GET /api/my/assignments/TOKEN/": (200, 404, 404, 404, 401),
    "POST /api/my/assignments/TOKEN/answer/": (200, 404, 404, 404, 401),
    "POST /api/my/assignments/TOKEN/skip/": (204, 404, 404, 404, 401),
    "GET /api/guidelines/": (403, 403, 200, 403, 401),
}


@pytest.mark.parametrize("role", ROLES)
def test_every_address_for_every_role(role, client_of, analyst, colleague, coordinator, mine):
    people = {"owner": analyst, "colleague": colleague, "coordinator": coordinator}
    client = Client() if role == "stranger" else client_of(people.get(role) or make_people("outsider")[0])
    token = mine[0].token
    answer = {"item": token, "owner": analyst.browser_key, "support": "unclear", "refute": "no"}
    for line, statuses in STATUSES.items():
        method, address = line.replace("TOKEN", token).split()
        response = client.post(address, answer) if method == "POST" else client.get(address)
        assert response.status_code == statuses[ROLES.index(role)], line
        assert role == "owner" or token not in response.text, line
    assert len(stored()) == (role == "owner")


def test_that_table_misses_no_address():
    addresses = {line.split()[1] for line in STATUSES}
    for prefix, patterns in (("/", urls.urlpatterns), ("/api/", api.urlpatterns)):
        for route in filter(None, (str(pattern.pattern) for pattern in patterns)):
            assert prefix + route.replace("<str:name>", "pilot").replace("<str:token>", "TOKEN") in addresses


def test_the_outbox_refuses_a_colleagues_item_for_good(client_of, colleague, mine):
    answer = {"item": mine[0].token, "owner": colleague.browser_key, "support": "unclear", "refute": "no"}
    assert client_of(colleague).post("/studies/outbox/", answer).json()["refused"]
    assert not stored()


def test_analysts_are_blind(me, analyst):
    study = make_study(arms=("secret-one", "secret-two"), people=[analyst, "colleague"], check_items=2)
    for theirs in study.assignments.exclude(annotator=analyst):
        judge(theirs, comment="secret opinion")
    study.items.update(key="secret key", topic="secret topic")
    said = ""
    for assignment in study.assignments.filter(annotator=analyst):
        for line in STATUSES:
            if line.startswith("GET") and "guidelines" not in line:
                said += me.get(line.split()[1].replace("TOKEN", assignment.token)).text
        said += me.post(JUDGE, form_of(me.get(JUDGE)) | {"support": "unclear"}, follow=True).text
    assert study.items.exclude(expected_support="").first().summary in said
    for word in ("secret", "colleague", "expected", "check-", "check_"):
        assert word not in said


def test_the_api_takes_an_analyst_through_a_study(analyst, study, mine):
    client = Client(headers={"Authorization": f"Token {issue_token(analyst)}"})

    def send(verb, **body):
        return client.post(f"/api/my/assignments/{mine[0].token}/{verb}/", body, "application/json")

    def tokens(state):
        listed = client.get(f"/api/my/studies/pilot/assignments/?state={state}").json()["results"]
        return [row["token"] for row in listed]

    send("skip")
    assert tokens("skipped") == [mine[0].token]
    assert send("answer", support="support", refute="no").status_code == 400
    assert send("answer", support="unclear", refute="yes", refuting=[2]).json()["refuting"] == [2]
    assert send("answer", support="no_support", refute="no").json()["revision"] == 2
    assert tokens("pending") == [mine[1].token, mine[2].token]
    assert client.get("/api/my/studies/").json()["results"][0]["batches"] == [
        {"due": None, "done": 1, "total": 3}
    ]
    change_state(study, "close")
    assert client.get("/api/my/studies/pilot/assignments/").status_code == 403
    assert send("answer", support="unclear", refute="no").json()["status"] == "late"
