import csv
import io

import lxml.html
import pytest
from django.core.management import call_command
from django.urls import reverse

from accounts.models import User
from annotate.actions import crowds
from annotate.actions.assigning import assign, move_work, top_up
from annotate.actions.checks import add_check, remove_check
from annotate.actions.studies import delete_studies
from annotate.coverage import coverage_of
from annotate.crowd.roster import roster_of
from annotate.crowd.seats import free_seats
from annotate.models import Assignment, Crowd, Judgment, Participant, Seat, Study
from annotate.options import CheckOptions
from annotate.teams import find_people
from common.staging import hidden_locks, sweep
from results.findings import find_results
from tests.annotate.crowd.test_joining import overlaps
from tests.annotate.crowd.visitors import ARMS, CODE, Visitor, let_time_pass, make_crowd
from tests.annotate.factories import make_people, make_study
from tests.annotate.test_assigning import add_items
from wherefrom.errors import Refusal

pytestmark = pytest.mark.django_db
ID = "5f3a9c77e1b2d4000a1b2c3d"


def page_of(study, name):
    return reverse(f"admin:annotate_study_{name}", args=[study.pk])


def rows_of(response):
    return list(csv.DictReader(io.StringIO(response.getvalue().decode("utf-8-sig"))))


def test_the_command(capsys, tmp_path, settings):
    def study(*words):
        call_command("study", *map(str, words))
        return capsys.readouterr()

    make_study(items=4, arms=ARMS)
    (consent := tmp_path / "consent.md").write_text("Dé **accord**?", "cp1252")
    said = study("crowd", "pilot", "--overlap", 2, "--items-each", 9, "--completion-code", CODE)
    crowd = Crowd.objects.get()
    assert said.out == f"http://127.0.0.1:8000/join/{crowd.token}\n" and crowd.study.state == "open"
    assert "16 judgments from the crowd: 4 people with up to 4 items each" in said.err
    assert study("crowd", "pilot", "--consent-file", consent).out == said.out == study("crowd", "pilot").out
    assert "<strong>accord</strong>" in Visitor(crowd, ID).open().page.text
    Visitor(crowd, ID).join().judge(1)
    assert "/join/again/" in study("participant", "pilot", ID, "--resume-link").out
    assert "3 unfinished items" in study("participant", "pilot", ID, "--take-back").err
    assert "1 item that" in study("participant", "pilot", ID.upper(), "--exclude", "Careless").err
    study("participants", "pilot", "--output", tmp_path / "list.csv")
    assert f"{ID},participant-" in (tmp_path / "list.csv").read_text()
    study("check", "pilot", "--item", "i1", "--arm", "beta", "--support", "no_support")
    assert study("checks", "pilot").out == "check-own-1\tno_support\t\tStatement 1.\n"
    study("checks", "pilot", "--remove", "check-own-1")
    study("crowd", "pilot", "--revoke")
    assert study("crowd", "pilot").out == ""
    assert study("crowd", "pilot", "--new-link").out not in ("", said.out)
    with pytest.raises(Refusal, match="can only go up"):
        study("crowd", "pilot", "--overlap", 1)


def test_the_api(desk):
    def post(path, **data):
        return desk.post(f"/api/studies/pilot/{path}", data, content_type="application/json")

    study = make_study(items=4, arms=ARMS)
    assert desk.get("/api/studies/pilot/crowd/").status_code == 404
    for wrong in ({"return_url": "javascript:alert(1)"}, {"id_parameter": "a b"}, {"consent": " "}):
        assert post("crowd/", **wrong).status_code == 400 and not study.teams.exists()
    made = post("crowd/", overlap=1, items_each=4).json()
    assert (made["unclaimed"], made["people_needed"], len(made["completion_code"])) == (8, 2, 8)
    assert post("crowd/", overlap=2).json()["link"] == made["link"]
    Visitor(Crowd.objects.get(), ID).join().judge(2)
    [row] = desk.get("/api/studies/pilot/crowd/participants/").json()["results"]
    assert (row["platform_id"], row["status"], row["answered"], row["unanswered"]) == (ID, "working", 2, 2)
    assert "/join/again/" in post(f"crowd/participants/{ID}/resume-link/").json()["url"]
    assert post(f"crowd/participants/{ID}/take-back/").status_code == 200
    assert post(f"crowd/participants/{row['name']}/exclude/", reason="Careless").status_code == 200
    assert [each["status"] for each in rows_of(desk.get("/api/studies/pilot/crowd/export/"))] == ["dismissed"]
    assert desk.delete("/api/studies/pilot/crowd/link/").json()["revoked"]
    assert post("crowd/link/").json()["link"] != made["link"]
    assert "2 versions" in post("checks/", item="i0", support="unclear").json()["detail"]
    assert post("checks/", item="i0", arm="alpha", support="unclear").status_code == 201
    assert [each["item"] for each in desk.get("/api/studies/pilot/checks/").json()] == ["check-own-1"]
    assert desk.delete("/api/studies/pilot/checks/check-own-1/").status_code == 200


def test_the_admin_makes_the_link_and_previews_it_without_a_trace(desk):
    study = make_study(items=4, arms=ARMS, practice=True)
    form = lxml.html.fromstring(desk.get(page_of(study, "crowd"), follow=True).text).xpath("//main//form")[0]
    page = desk.post(page_of(study, "crowd_options"), dict(form.form_values()), follow=True)
    crowd = Crowd.objects.get()
    assert (
        crowd.get_absolute_url() in page.text and "Put the link on" in desk.get(study.get_absolute_url()).text
    )
    assert "This is a preview" in desk.get(Visitor(crowd, "me").link, follow=True).text
    assert "This is a preview" in desk.post(Visitor(crowd, "me").link, {"consent": "yes"}, follow=True).text
    steps = [
        desk.get(page_of(study, "preview"), {"step": n}).text for n in (0, len(study.guideline.examples), 99)
    ]
    assert "Example 1 of" in steps[0] and "Item 1 of 4" in steps[1] and crowd.completion_code in steps[2]
    assert User.objects.count() == 1 and not Assignment.objects.exists()


def test_the_form_suggests_the_design_that_was_planned(desk):
    study = make_study()
    Study.objects.update(lean=True)
    initial = desk.get(page_of(study, "crowd_options")).context["form"].initial
    assert (initial["overlap"], initial["extra"]) == (1, 20)


def test_an_excluded_persons_items_are_judged_again(desk):
    crowd = make_crowd(arms=["alpha"], overlap=1, study={"check_items": 4})
    study, ann = (
        crowd.study,
        Visitor(crowd, ID).join().judge(support="unclear", comment=f"I am {ID.upper()}."),
    )
    [row] = rows_of(desk.get(page_of(study, "participants")))
    assert (row["platform_id"], row["status"], row["answered"], row["checks_answered"]) == (
        ID,
        "finished",
        "8",
        "4",
    )
    assert (
        "Missed 4 of 4 check items" in row["flags"] and row["flags"] in desk.get(page_of(study, "crowd")).text
    )
    assert find_results(study).answers.completion.is_complete
    desk.post(f"{page_of(study, 'participant')}?name={row['name']}", {"reason": f"{ID} was careless"})
    assert (
        coverage_of(study).missing == {"Crowd": 4} and not find_results(study).answers.completion.is_complete
    )
    assert CODE in ann.open().text
    assert CODE in Visitor(crowd, "bob").join().judge().text
    assert overlaps(crowd) == {1: 4} and Judgment.objects.count() == 16
    assert {each["support"] for each in rows_of(desk.get(page_of(study, "export")))} == {"full_support"}
    for address in (
        f"{page_of(study, 'export')}?rows=history&pseudonyms=on",
        "/results/pilot/report.html",
        "/api/studies/pilot/results/",
    ):
        response = desk.get(address)
        assert response.status_code == 200 and ID not in response.getvalue().decode().lower(), address


def test_the_list_tells_who_has_left_before_anyone_takes_their_items():
    crowd = make_crowd()
    Visitor(crowd, "done").join().judge()
    Visitor(crowd, "gone").join().judge(1)
    let_time_pass(31)
    assert [(row.status, row.is_clear) for row in roster_of(crowd)] == [
        ("finished", True),
        ("abandoned", False),
    ]


def test_a_crowd_grows_and_works_beside_a_team(desk):
    crowd = make_crowd(overlap=3)
    crowd = crowds.open_crowd(study := crowd.study, overlap=1, extra=25)
    assert Seat.objects.count() == 10
    participant = Visitor(crowd, "ann").join().row.user
    assign(study, make_people("expert", group="crowd"), 1)
    add_items(study, 2)
    assert top_up(study).assignments == 4
    assert coverage_of(study).missing == {"Crowd": 11} and free_seats(crowd).count() == 11
    assert [str(each) for each in find_people(groups=["crowd"])] == ["expert"]
    with pytest.raises(Refusal, match="crowd"):
        move_work(study, participant, make_people("expert"))
    for address in (page_of(study, "assign"), page_of(study, "move"), "/admin/accounts/user/", "/api/users/"):
        assert participant.username not in desk.get(address).text


def test_own_check_items_come_first_but_never_beside_their_sentence(desk):
    crowd = make_crowd(items_each=2)
    study = crowd.study
    desk.post(
        f"{page_of(study, 'checks')}?item=i0&arm=alpha", {"support": "full_support", "summary": "Source 1."}
    )
    add_check(study, CheckOptions(item="i1", arm="beta", support="no_support", refute="no"))
    assert "check-own-2" in desk.get(page_of(study, "checks")).text
    kinds = set()
    for number in range(4):
        items = [each.item for each in Visitor(crowd, f"p{number}").join().row.user.assignments.all()]
        assert len({item.summary for item in items}) == 4
        kinds.add(tuple(sorted(item.key for item in items if item.expected_support)))
    assert kinds == {("check-own-1", "check-own-2"), ("check-news-1", "check-own-1")}
    remove_check(study, "check-own-1")
    assert not Visitor(crowd, "next").join().row.user.assignments.filter(item__key="check-own-1").exists()
    assert coverage_of(study).items == 8


def test_deleting_an_unjudged_study_takes_its_participants_along():
    crowd = make_crowd()
    ann = Visitor(crowd, "ann").join()
    delete_studies([crowd.study])
    assert ann.open().page.status_code == 404
    sweep(*hidden_locks())
    assert not any(
        rows.exists() for rows in (Study.with_hidden, User.objects, Participant.objects, Seat.objects)
    )
