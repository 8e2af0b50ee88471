import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from annotate import review
from annotate.actions.assigning import assign
from annotate.actions.crowds import open_crowd
from annotate.actions.joining import join
from annotate.actions.studies import change_options
from annotate.admin.studies import STUDY_PAGES
from annotate.judging.work import obstacle
from annotate.models import Study
from tests.annotate.factories import judge, make_people, make_study


def url(page, *studies):
    return reverse(f"admin:annotate_study_{page}", args=[study.pk for study in studies])


def every_url(study):
    crowd = open_crowd(study, items_each=1)
    for number in range(study.arms.count()):
        join(crowd, f"id{number}", f"browser {number}")
    pages = (url(page, study) + "?name=id0" * (page == "participant") for page in STUDY_PAGES)
    return [*map(url, ("changelist", "create", "import")), *pages]


def test_only_coordinators_get_in(analyst, client_of, desk):
    study, outsiders = make_study(people=[analyst]), (Client(), client_of(analyst))
    for address in every_url(study):
        assert desk.get(address).status_code in (200, 405)
        for client in outsiders:
            assert "login" in client.get(address).url and "login" in client.post(address, {"post": "yes"}).url
    assert desk.get(url("change", Study(pk=10**30))).status_code == 404


def test_query_counts_do_not_grow_with_the_study(desk):
    def counts(name, items, people):
        study = make_study(name, items=items, arms=people, people=people, judged=True)
        assign(study, make_people(*(f"late-{person}" for person in people)), 1)
        api = [
            f"/api/studies/{path}"
            for path in ("", *(f"{name}/{p}/" for p in ("items", "progress", "export")))
        ]
        found = []
        for address in (*every_url(study), *api) * 2:
            with CaptureQueriesContext(connection) as queries:
                desk.get(address).getvalue()
            found.append(len(queries))
        return found[len(found) // 2 :]

    small = counts("small", 11, "ab")
    assert small == counts("large", 30, "abcde") and max(small) <= 32


def test_superseded_and_late_answers_are_shown_as_such(desk):
    study = make_study(people=["ann"])
    assignment = study.assignments.get(item__key="i1")
    for revision, status in enumerate(["superseded", "current", "late"], 1):
        judge(assignment, revision=revision, status=status, comment="<b>so</b>")
    for query in ("kind=late", "kind=revised&person=ann&arm=alpha"):
        text = desk.get(f"{url('items', study)}?{query}").text
        assert text.count("Superseded") == text.count("Late, not counted") == text.count("<article") == 1
        assert "<b>so" not in text
    assert "No item fits" in desk.get(f"{url('items', study)}?kind=refuted").text


@pytest.mark.parametrize("near", [1, 10, 1000])
def test_paging_reaches_every_item_once(desk, monkeypatch, near):
    monkeypatch.setattr(review, "NEAR_ITEMS", near)
    study = make_study(items=60, people=["ann"], judged=lambda work: {"refute": "1" not in work.item.key})
    seen, after = [], ""
    while after is not None:
        page = desk.get(url("items", study), {"after": after, "kind": "refuted"}).context
        seen, after = seen + page["items"], page["last"]
    assert seen == list(study.items.exclude(key__contains="1").order_by("pk"))


def test_the_coordinator_sees_who_is_stuck_in_practice(desk):
    study = make_study(people=["ann", "bob"], practice=True)
    ann, bob = make_people("ann", "bob")
    for number, (person, score) in enumerate([(ann, 40), (ann, 60), (bob, 50), (bob, 90)]):
        study.practice_rounds.create(
            annotator=person, number=number, score=score, passed=score > 80, guideline=study.guideline
        )
    text = desk.get(url("change", study)).text
    assert text.count("Practice not passed") == text.count("Practice not passed: 60%") == 1


def test_lowering_the_pass_mark_admits_those_who_reached_it_and_raising_it_shuts_nobody_out(db):
    study = make_study(people="ab", practice=True)
    people = make_people(*"ab")
    for person, score in zip(people, (60, 59), strict=True):
        study.practice_rounds.create(annotator=person, number=1, score=score, guideline=study.guideline)
    for mark in (60, 90):
        change_options(study, pass_mark=mark)
        assert [obstacle(person, study) for person in people] == ["", "practice"]


def test_the_page_is_not_at_100_percent_while_items_lack_judgments_and_closing_asks_first(desk):
    study = make_study(items=4)
    assign(study, make_people("a"), 1, items=2)
    for percent, assignment in zip((25, 50), study.assignments.all(), strict=True):
        judge(assignment)
        assert f"<strong>{percent}%" in (text := desk.get(url("change", study)).text)
    assert "Assign people to the 2 items left" in text
    assert "2 of 4 items" in desk.post(url("state", study), {"verb": "close"}).text
    assert Study.objects.get().state == "open"
    desk.post(url("state", study), {"verb": "close", "despite": ""})
    assert Study.objects.get().state == "closed"


def test_a_simulated_study_says_so(desk):
    study = make_study(people=["ann"], judged=True, simulated=True)
    for address in (url("changelist"), url("change", study), url("items", study)):
        assert "Simulated" in desk.get(address).text
    assert "simulated" in desk.get(url("export", study))["Content-Disposition"]


def test_archived_studies_leave_the_list(desk):
    study = make_study()
    desk.post(url("changelist"), {"action": "archive", "_selected_action": study.pk}, follow=True)
    assert "pilot" not in desk.get(url("changelist")).text
    assert "pilot" in desk.get(url("changelist"), {"state": "archived"}).text


@pytest.mark.parametrize(
    ("page", "data", "message"),
    [
        ("assign", {"overlap": 3}, "Choose at least one person."),
        ("top_up", {}, "nothing to top up"),
        ("state", {"verb": "pause"}, "cannot pause"),
    ],
)
def test_a_refusal_is_shown_on_the_page(desk, page, data, message):
    response = desk.post(url(page, make_study()), data, follow=True)
    assert response.status_code == 200 and message in response.text
