"""Who gets in, as whom, and for how long."""

from dataclasses import replace
from datetime import timedelta
from unittest import mock

import pytest
from django.contrib import auth
from django.core.management import call_command
from django.test import Client
from django.utils import timezone

from accounts import actions
from accounts.models import Identity, Invitation, User
from tests.annotate.crowd.visitors import CODE, Visitor, make_crowd
from tests.support.site import PASSWORD
from wherefrom.errors import Refusal


def who(response):
    user = auth.get_user(response.client)
    return (user.username, user.role) if user.is_authenticated else None


def later(hours):
    return mock.patch("django.utils.timezone.now", return_value=timezone.now() + timedelta(hours=hours))


def test_by_default_only_the_invited_get_in(arrive, configure, client):
    configure()
    refused = arrive("ana", groups=["", "leads"])
    assert (refused.status_code, who(refused), User.objects.count()) == (403, None, 0)
    assert "Ask a coordinator for an invitation" in refused.text

    link = f"/invitation/{actions.invite(actions.add_user('Ana P', 'coordinator'))}/"
    assert f'action="{link}sso/"' in client.get(link).text
    first, second = client.post(f"{link}sso/"), client.post(f"{link}sso/")
    assert first.status_code == 200 and "prompt=login" in first.text
    assert who(arrive("ana", client, first)) == who(arrive("ana")) == ("Ana P", "coordinator")
    assert "has been used" in arrive("bo", client, second).text


@pytest.mark.parametrize(
    ("email", "verified", "admitted"),
    [
        ("ana@Example.ORG", True, True),
        ("ana@example.org", "true", True),
        ("ana@example.org", False, False),
        ("ana@example.org", "false", False),
        ("ana@example.org", None, False),
        ("ana@mail.example.org", True, False),
        ("ana@myexample.org", True, False),
        ("ana@example.org.uk", True, False),
        ("example.org", True, False),
        (["ana@example.org"], True, False),
    ],
)
def test_a_domain_admits_verified_addresses_that_match_it_exactly(arrive, email, verified, admitted):
    assert who(arrive("ana", email=email, email_verified=verified)) == (
        ("ana", "analyst") if admitted else None
    )


def test_a_person_is_their_issuer_and_subject(arrive, coordinator):
    same = {"preferred_username": "Coordinator", "email": "boss@example.org"}
    assert who(arrive("one", **same)) == ("Coordinator-2", "analyst")
    assert who(arrive("two", **same)) == ("Coordinator-3", "analyst")
    assert who(arrive("one", preferred_username="new", email="new@elsewhere.org"))[0] == "Coordinator-2"
    Identity.objects.update(issuer="https://former.example.org")
    assert who(arrive("one", **same))[0] == "Coordinator-4"


@pytest.mark.parametrize(
    ("given", "name"), [("Ng, Li/HQ", "Ng Li HQ"), ("..", "person"), ("x" * 300, "x" * 100), ("a\0", "ana")]
)
def test_any_name_becomes_one_that_commands_and_addresses_can_hold(arrive, given, name):
    assert who(arrive("ana", preferred_username=given))[0] == name


def test_the_group_is_checked_at_each_login(arrive):
    assert who(first := arrive("ana", groups=["leads"], email_verified=False)) == ("ana", "coordinator")
    assert who(arrive("ana", groups=["leads-2", "Leads"])) == who(first) == ("ana", "analyst")
    assert who(arrive("ana", groups="leads")) == ("ana", "coordinator")


def test_a_group_can_lie_in_a_nested_claim(arrive, configure):
    configure(coordinator_group="leads", groups_claim="realm_access.roles")
    assert who(arrive("bo", groups=["leads"])) is None
    assert who(arrive("ana", realm_access={"roles": ["leads"]})) == ("ana", "coordinator")


def test_a_coordinator_made_here_does_not_depend_on_the_group(arrive):
    arrive("ana")
    actions.change_user(User.objects.get(), role="coordinator", group="", is_active=True)
    arrive("ana", groups=["leads"])
    assert who(arrive("ana")) == ("ana", "coordinator")


def test_no_password_keeps_a_role_that_the_group_gave(arrive, analyst, client_of):
    here, elsewhere = client_of(analyst), client_of(analyst)
    assert who(arrive("ana", here, here.post("/account/sso/"), groups=["leads"]))[1] == "coordinator"
    assert elsewhere.get("/account/").status_code == 302
    assert who(Client().post("/login/", {"username": "analyst", "password": PASSWORD})) is None
    with pytest.raises(Refusal, match="must use single sign-on"):
        actions.set_password(User.objects.get(), PASSWORD)


def test_a_login_and_its_token_run_out_however_much_they_are_used(arrive):
    client = arrive("ana").client
    token = {"Authorization": f"Token {actions.issue_token(User.objects.get())}"}

    def statuses():
        return client.get("/account/").status_code, Client().get(
            "/api/my/studies/", headers=token
        ).status_code

    with later(11):
        assert statuses() == (200, 200)
        session = client.session
        session["touched"] = True
        session.save()
    with later(12.1):
        assert statuses() == (302, 401)
        arrive("ana", client)
        assert statuses() == (200, 200)


@pytest.mark.parametrize("issuer", ["https://new.example.org", None])
def test_a_token_ends_with_its_provider(arrive, settings, client, issuer):
    arrive("ana", groups=["leads"])
    token = {"Authorization": f"Token {actions.issue_token(User.objects.get())}"}
    assert client.get("/api/users/", headers=token).status_code == 200
    settings.SIGN_ON = issuer and replace(settings.SIGN_ON, issuer=issuer)
    assert client.get("/api/users/", headers=token).status_code == 401


def test_only_an_invitation_moves_a_person_to_another_login(arrive):
    client = arrive("ana").client
    refused = arrive("private", client, client.post("/account/sso/"), email="ana@elsewhere.org")
    assert (refused.status_code, Identity.objects.get().subject) == (403, "ana")
    link = f"/invitation/{actions.invite(User.objects.get())}/sso/"
    assert who(arrive("renewed", client, client.post(link))) == ("ana", "analyst")
    assert Identity.objects.get().subject == "renewed"


def test_a_deactivated_person_stays_out(arrive):
    arrive("ana")
    User.objects.update(is_active=False)
    refused = arrive("ana", groups=["leads"])
    assert (who(refused), "deactivated" in refused.text, User.objects.get().role) == (None, True, "analyst")


def test_a_person_links_and_unlinks_while_logged_in(arrive, analyst, client_of):
    client = client_of(analyst)
    assert who(arrive("ana", client, client.post("/account/sso/"), email="a@other.org"))[0] == "analyst"
    assert "a@other.org" in client.get("/account/").text
    assert who(arrive("ana"))[0] == "analyst"
    client.post("/account/sso/", {"unlink": ""})
    assert who(newcomer := arrive("ana"))[0] == "ana"
    assert newcomer.client.post("/account/sso/", {"unlink": ""}).status_code == 400


def test_only_asking_to_link_links(arrive, analyst, coordinator, client_of):
    assert who(arrive("ana", client_of(analyst)))[0] == "ana"
    client = client_of(analyst)
    begun = client.post("/account/sso/")
    client.force_login(coordinator, "django.contrib.auth.backends.ModelBackend")
    assert "nothing was linked" in arrive("bo", client, begun).text
    assert list(Identity.objects.values_list("user__username", flat=True)) == ["ana"]


def test_a_login_that_is_anothers_is_refused_and_nothing_changes(arrive, analyst, client):
    arrive("ana")
    refused = arrive("ana", client, client.post(f"/invitation/{actions.invite(analyst)}/sso/"))
    assert "already belongs to another person" in refused.text
    assert Invitation.objects.get().user.check_password(PASSWORD)


def test_with_passwords_off_none_works_or_can_be_set(arrive, settings, analyst, client_of, capsys):
    earlier, client = client_of(analyst), Client()
    settings.PASSWORDS = False
    assert earlier.get("/account/").status_code == 302
    assert client.post("/login/", {"username": "analyst", "password": PASSWORD}).status_code == 403
    with pytest.raises(Refusal, match="turned off"):
        call_command("user", "password", "analyst")

    call_command("user", "add", "boss", "--role", "coordinator")
    link = capsys.readouterr().out.strip().removeprefix("http://127.0.0.1:8000")
    assert client.post(link, {"new_password1": PASSWORD, "new_password2": PASSWORD}).status_code == 400
    pages = [client.get("/login/"), client.get(link)]
    assert who(arrive("b", client, client.post(f"{link}sso/"))) == ("boss", "coordinator")
    for page in [*pages, client.get("/account/")]:
        assert "ingle sign-on" in page.text and 'type="password"' not in page.text
    people = client.get("/admin/accounts/user/").text
    assert "Not linked yet" in people and "Single sign-on" in people


def test_a_crowd_needs_neither_a_password_nor_the_provider(arrive, settings):
    crowd = make_crowd()
    early = Visitor(crowd, "early").join().judge(1)
    settings.PASSWORDS = False
    assert CODE in early.judge().text
    assert CODE in Visitor(crowd, "late").join().judge().text
    assert early.client.post("/account/sso/").status_code == 403
    assert who(arrive("ana", early.client)) == ("ana", "analyst")
