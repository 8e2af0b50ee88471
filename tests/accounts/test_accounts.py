import pytest
from django.test import Client

from accounts import actions
from accounts.models import User
from results.actions import adjudicate
from tests.annotate.factories import make_study
from tests.support.site import PASSWORD
from wherefrom.errors import Refusal

pytestmark = pytest.mark.django_db


def logs_in(client, name, password=PASSWORD):
    return client.post("/login/", {"username": name, "password": password}).status_code == 302


@pytest.mark.parametrize("name", ["", "a,b", "a/b", "a\0", "x" * 151, "ANALYST"])
def test_unusable_and_taken_names_are_refused(analyst, name):
    with pytest.raises(Refusal):
        actions.add_user(name)


def test_a_weak_password_is_refused():
    with pytest.raises(Refusal, match="too common"):
        actions.add_user("ana", password="password")
    assert not User.objects.exists()


def test_guessing_locks_out_neither_colleagues_nor_the_persons_own_browser(analyst, coordinator):
    own, guesser = Client(), Client()
    assert logs_in(own, "analyst")
    for _ in range(8):
        assert not logs_in(guesser, "analyst", "a guess")
    assert not logs_in(guesser, "analyst")
    assert logs_in(Client(), "coordinator")
    assert logs_in(own, "analyst")


def test_the_last_coordinator_stays(desk, coordinator):
    response = desk.patch("/api/users/coordinator/", {"role": "analyst"}, "application/json")
    assert "only coordinator" in response.json()["detail"]
    desk.post("/admin/accounts/user/", {"action": "deactivate", "_selected_action": coordinator.pk})
    assert User.objects.get().is_coordinator


def test_a_token_works_until_it_is_replaced_or_its_owner_is_deactivated(client, coordinator):
    def status(token):
        return client.get("/api/users/", headers={"Authorization": f"Token {token}"}).status_code

    first = actions.issue_token(coordinator)
    assert status(first) == 200
    second = actions.issue_token(coordinator)
    assert (status(first), status(second)) == (401, 200)
    User.objects.update(is_active=False)
    assert status(second) == 401


def test_an_analyst_cannot_promote_themselves(client_of, analyst):
    client = client_of(analyst)
    assert client.patch("/api/users/analyst/", {"role": "coordinator"}, "application/json").status_code == 403
    change = f"/admin/accounts/user/{analyst.pk}/change/"
    assert client.post(change, {"role": "coordinator"}, follow=True).status_code == 403
    assert User.objects.get().role == "analyst"


def test_the_command_adds_a_person_to_an_empty_home_and_keeps_its_files_private(site):
    assert len(site.run("user", "add", "ana", "--role", "analyst").stdout.strip()) == 16
    again = site.run("user", "add", "Ana", "--role", "analyst", check=False)
    assert (again.returncode, again.stderr) == (1, "Error: There is already a person named 'ana'.\n")
    for path in (site.home, site.home / "secret-key", site.home / "wherefrom.sqlite3"):
        assert path.stat().st_mode & 0o077 == 0


def test_only_a_person_with_no_work_can_be_deleted(desk, analyst):
    make_study(people=["ana"], judged=True)
    ana = User.objects.get(username="ana")
    bulk = {"action": "delete_selected", "_selected_action": [analyst.pk, ana.pk], "post": "yes"}
    assert "Deactivate instead" in desk.post("/admin/accounts/user/", bulk).text
    assert "study “pilot”" in desk.post(f"/admin/accounts/user/{ana.pk}/delete/", {"post": "yes"}).text
    desk.post(f"/admin/accounts/user/{analyst.pk}/delete/", {"post": "yes"})
    assert [user.username for user in User.objects.all()] == ["ana", "coordinator"]


def test_coordinators_can_delete_neither_themselves_nor_one_who_adjudicated(desk, coordinator):
    judge = actions.add_user("judge", "coordinator")
    adjudicate(make_study(people=["ana"], judged=True).items.first(), judge, "unclear", False)
    for kept, reason in ((coordinator, "cannot delete yourself"), (judge, "cannot be deleted")):
        bulk = {"action": "delete_selected", "_selected_action": kept.pk, "post": "yes"}
        assert reason in desk.post("/admin/accounts/user/", bulk).text
    assert User.objects.count() == 3


def test_a_person_is_changed_on_their_page_which_explains_a_refusal(desk, coordinator, analyst):
    change = {"role": "analyst", "group": "experts", "is_active": "on"}
    desk.post(f"/admin/accounts/user/{analyst.pk}/change/", change)
    assert User.objects.get(group="experts", is_active=True) == analyst
    page = desk.post(f"/admin/accounts/user/{coordinator.pk}/change/", change)
    assert "only coordinator" in page.context["form"].non_field_errors()[0]
