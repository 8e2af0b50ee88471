import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import reverse

from annotate.api import router
from annotate.models import Study
from tests.annotate.factories import csv_of, item_rows, judge, make_people, make_study

DESIGN = {"name": "v1.2", "dataset": "news", "task": 2, "arms": ["human:best", "human:twin"], "sample": 4}


def post(client, path, **data):
    response = client.post(f"/api/{path}/", data, content_type="application/json")
    assert response.status_code in (200, 201), response.text
    return response.json()


@pytest.mark.parametrize("route", router.urls, ids=lambda route: route.name)
def test_only_coordinators_get_in(route, analyst, client_of, desk):
    make_study(people=[analyst], judged=True)
    url = reverse(f"api:{route.name}", kwargs=dict.fromkeys(route.pattern.regex.groupindex, "pilot"))
    for method in list(route.callback.actions):
        assert getattr(Client(), method)(url).status_code == 401
        assert getattr(client_of(analyst), method)(url).status_code == 403
        assert getattr(desk, method)(url).status_code in (200, 202, 400)


def test_a_whole_study(desk, dataset):
    make_people("ann", "bob", group="analysts")
    make_people("cy")
    preview = post(desk, "study-previews", **DESIGN)
    assert (len(preview["items"]), preview["shared_items"], Study.objects.count()) == (4, 4, 0)
    assert post(desk, "studies", **DESIGN)["study"]["arms"] == DESIGN["arms"]
    assert post(desk, "studies/v1.2/assign", groups=["analysts"], overlap=2)["study"]["state"] == "open"
    post(desk, "studies/v1.2/items", sample=1)
    assert post(desk, "studies/v1.2/top-up")["message"] == "Made 2 assignments for 2 people."
    judge(Study.objects.get().assignments.filter(annotator__username="bob").first(), comment="=odd")
    post(desk, "studies/v1.2/move", person="bob", to=["cy"])
    post(desk, "studies/v1.2/due", due="2001-01-01", to=["cy"])
    progress = desk.get("/api/studies/v1.2/progress/").json()
    assert (progress["done"], progress["total"], progress["withdrawn"]) == (1, 10, 4)
    assert [person["is_overdue"] for person in progress["people"]] == [False, False, True]
    assert progress["coverage"]["levels"] == [
        {"items": 1, "judgments": 1, "assigned": 2, "needed": 2},
        {"items": 4, "judgments": 0, "assigned": 2, "needed": 2},
    ]
    change = {"members": ["ann", "bob", "cy"], "overlap": 3, "dry_run": True}
    preview = desk.patch("/api/studies/v1.2/teams/Team 1/", change, "application/json").json()
    assert preview["message"].startswith("This makes 5 assignments")
    assert desk.get("/api/studies/v1.2/teams/").json() == [
        {
            "name": "Team 1",
            "overlap": 2,
            "extra": 0,
            "items": None,
            "members": ["ann", "cy"],
            "stand_ins": [],
            "former": ["bob"],
        }
    ]
    assert desk.delete("/api/studies/v1.2/teams/Team 1/").json()["message"].startswith("Removed Team 1.")
    (item,) = desk.get("/api/studies/v1.2/items/?kind=commented").json()["results"]
    assert item["arms"] == DESIGN["arms"] and item["assignments"][1]["judgments"][0]["status"] == "current"
    export = desk.get("/api/studies/v1.2/export/?format=jsonl&pseudonyms=true").getvalue().splitlines()
    assert [json.loads(line)["comment"] for line in export] == ["=odd"] * 2 and b"bob" not in export[0]
    assert post(desk, "studies/v1.2/state", verb="close")["study"]["state"] == "closed"
    refused = desk.delete("/api/studies/v1.2/")
    assert refused.status_code == 400 and "Archive" in refused.json()["detail"]


def test_import_change_and_delete(desk):
    def file(items):
        return SimpleUploadedFile("items.csv", csv_of(item_rows(items)))

    created = desk.post("/api/study-imports/", {"file": file(2), "name": "s", "task": 2, "highlight": "true"})
    assert created.status_code == 201
    assert desk.post("/api/studies/s/item-imports/", {"file": file(3)}).json()["message"] == "Added 1 item."
    study = desk.patch("/api/studies/s/", {"practice": True, "flavour": "social"}, "application/json").json()
    assert (study["highlight"], study["practice"], study["flavour"]) == (True, True, "social")
    assert desk.delete("/api/studies/s/").status_code == 204
    assert desk.get("/api/studies/").json()["count"] == 0
