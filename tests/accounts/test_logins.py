import json
import sqlite3
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psycopg
import pytest
from django.db import connection
from django.test import Client

from accounts import actions
from accounts.lockouts import FAILURES_A_NAME
from accounts.models import ApiToken, Invitation, User
from tests.release.test_release import DATABASE, FROZEN, unpack_home
from tests.support.site import PASSWORD
from wherefrom.errors import Refusal


def logs_in(name, password=PASSWORD, *, via="", peer="127.0.0.1", client=None):
    form = {"username": name, "password": password}
    reply = (client or Client()).post("/login/", form, headers={"X-Forwarded-For": via}, REMOTE_ADDR=peer)
    return reply.status_code == 302


def test_behind_a_proxy_a_guesser_locks_out_only_themselves(analyst, settings):
    settings.PROXIES = 1
    for number in range(FAILURES_A_NAME + 1):
        logs_in(("analyst", "ANALYST")[number % 2], "a guess", via=f"192.0.2.{number}, 2001:db8::{number}")
    assert not logs_in("analyst", via="2001:db8::ff")
    assert logs_in("analyst", via="192.0.2.1")


@pytest.mark.parametrize(("proxies", "peer"), [(0, "127.0.0.1"), (1, "1.2.3.4")])
def test_a_forwarded_address_counts_only_from_a_proxy(analyst, settings, proxies, peer):
    settings.PROXIES = proxies
    for number in range(8):
        logs_in("analyst", "a guess", via=f"192.0.2.{number}", peer=peer)
    assert not logs_in("analyst", via="192.0.2.99", peer=peer)


def test_guesses_from_many_addresses_are_bounded_and_spare_a_known_browser(analyst):
    own = Client()
    assert logs_in("analyst", client=own)
    for number in range(FAILURES_A_NAME):
        logs_in("analyst", "a guess", peer=f"192.0.2.{number}")
    assert not logs_in("analyst", peer="192.0.2.99")
    assert logs_in("Analyst", client=own)


@pytest.mark.parametrize("way", ["account page", "invitation", "command"])
def test_a_new_password_ends_the_token_and_the_link(client_of, analyst, way):
    actions.issue_token(analyst)
    secret, new, me = actions.invite(analyst), "another long password", client_of(analyst)
    if way == "account page":
        me.post("/account/", {"old_password": PASSWORD, "new_password1": new, "new_password2": new})
    elif way == "invitation":
        actions.accept_invitation(secret, new)
    else:
        actions.set_password(analyst, new)
    assert (ApiToken.objects.count(), Invitation.objects.count()) == (0, 0)
    assert (me.get("/account/").status_code == 200) == (way == "account page")
    assert logs_in("analyst", new)


@pytest.mark.django_db
@pytest.mark.parametrize(("name", "typed"), [("Émile", "éMILE"), ("Straße", "STRASSE"), ("zoë", "Zoe\u0308")])
def test_a_name_is_the_same_in_any_case(name, typed):
    actions.add_user(name, password=PASSWORD)
    assert logs_in(typed)
    with pytest.raises(Refusal, match=f"already a person named '{name}'"):
        actions.add_user(typed)


@pytest.mark.django_db(transaction=True)
def test_one_name_asked_for_at_the_same_moment_is_given_once(coordinator):
    headers = {"Authorization": f"Token {actions.issue_token(coordinator)}"}

    def add(name):
        with closing(connection):
            return Client().post("/api/users/", {"name": name}, headers=headers).status_code

    with ThreadPoolExecutor(4) as pool:
        assert sorted(pool.map(add, ["ana", "ana", "Ana", "ANA"])) == [201, 400, 400, 400]
    assert User.objects.count() == 2


@pytest.mark.parametrize("body", [r'{"name": "ana", "role": "\ud83d"}', '{"name": "ana", "group": 1e999}'])
def test_json_that_cannot_be_stored_is_refused(desk, body):
    assert desk.post("/api/users/", body, "application/json").status_code == 400


TWINS = """
from accounts.models import User
print(*(User.objects.named(name) for name in ("Émile", "émile", "ÉMILE")))
"""


@pytest.mark.slow
def test_released_names_that_differ_only_in_case_survive(new_site, postgres, tmp_path):
    upgraded = new_site()
    with closing(sqlite3.connect(unpack_home(upgraded.home) / DATABASE)) as database, database:
        database.executemany(
            "UPDATE accounts_user SET username = ? WHERE id = ?", [("Émile", 1), ("émile", 2)]
        )
    assert upgraded.python(TWINS) == "Émile émile Émile"
    upgraded.run("backup", tmp_path / "new.zip")

    with zipfile.ZipFile(FROZEN / "backup.zip") as frozen, zipfile.ZipFile(tmp_path / "old.zip", "w") as old:
        at = json.loads(frozen.read("manifest.json"))["tables"]["accounts.User"]["columns"].index("username")
        people = [json.loads(line) for line in frozen.read("accounts.User.jsonl").splitlines()]
        people[0][at], people[1][at] = "Émile", "émile"
        rows = "\n".join(map(json.dumps, people))
        for name in frozen.namelist():
            old.writestr(name, rows if name == "accounts.User.jsonl" else frozen.read(name))

    server = f"postgresql://test@127.0.0.1:{postgres.port}"
    for backup in ("old", "new"):
        with psycopg.connect(f"{server}/postgres", autocommit=True) as admin:
            # As in any real installation, and unlike in the C locale, LOWER knows accented letters here.
            admin.execute(f"CREATE DATABASE twins_{backup} TEMPLATE template0 LOCALE 'C.UTF-8'")
        restored = new_site(DATABASE_URL=f"{server}/twins_{backup}")
        restored.run("restore", tmp_path / f"{backup}.zip")
        assert restored.python(TWINS) == "Émile émile Émile"


def test_the_admin_has_no_ways_of_its_own_to_change_a_password_or_log_out(desk, coordinator):
    change = {"old_password": PASSWORD, "new_password1": PASSWORD[::-1], "new_password2": PASSWORD[::-1]}
    assert desk.post("/admin/password_change/", change).url == "/account/"
    assert User.objects.get().check_password(PASSWORD)
    assert desk.cookies["wherefrom_person"].value
    desk.post("/admin/logout/", follow=True)
    assert not desk.cookies["wherefrom_person"].value
    assert desk.get("/account/").status_code == 302
